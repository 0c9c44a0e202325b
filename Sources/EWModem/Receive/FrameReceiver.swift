import EWBase
import EWCoding

/// A frame that was heard, whole or not. Positions are in samples at the air's rate.
struct HeardFrame {
  var profile: Profile
  var start: Int64
  var end: Int64
  var quality: Quality
  /// Nil if even the header was damaged.
  var header: FrameHeader?
  /// Nil if the frame was damaged. Valid until the next tick.
  var payload: Region<UInt8>?
}

/// Finds, reads and decodes frames in the history.
///
/// All work happens at ticks, which fall on fixed samples. So the results do not depend on the sizes
/// of the caller's blocks, and the work in any stretch of sound is bounded.
struct FrameReceiver: ~Copyable {
  /// Samples from one tick to the next.
  static var tick: Int { 32 }
  /// In 10 ms.
  private static var ticksPerBlock: Int { 15 }

  private let profiles: ProfileSet
  private let scratch: Scratch
  private let scanner: Scanner
  /// Two that listen, so that a false start or a frame cut short leaves one free. Then any shelves,
  /// where short frames wait while a hard one is decoded, so that they take up no listener.
  private let readers: Region<FrameReader>
  private var listeners: Range<Int> { 0..<2 }
  private var shelves: Range<Int> { 2..<readers.count }
  private var headerDecoder: TurboDecoder
  private var decoder: PayloadDecoder
  /// The reader whose payload the decoder has.
  private var decoding: Int?
  /// What the decoder has saved towards its next window.
  private var credit = 0
  /// The last good frame, to recognise its echoes.
  private var delivered: (start: Int64, end: Int64, check: FrameCheck)?

  init(for profiles: ProfileSet, shelves: Int, in arena: inout Arena) {
    self.profiles = profiles
    scratch = Scratch(bytes: profiles.most { Self.scratchBytes($0.layout) }, in: &arena)
    scanner = Scanner(for: profiles, in: &arena)
    readers = arena.take(2 + shelves) { FrameReader(for: profiles, isShelf: $0 >= 2, in: &$1) }
    headerDecoder = TurboDecoder(maxBytes: FrameHeader.bytes, in: &arena)
    decoder = PayloadDecoder(in: &arena)
  }

  /// The samples of history that listening for `profiles` needs.
  static func history(for profiles: ProfileSet) -> Int {
    let reach = profiles.most {
      switch $0.layout {
      case .ofdm(let layout): PilotDetector.history(for: layout)
      case .fsk(let layout): max(2 * layout.grid.size, layout.chords.period)
      }
    }
    return reach + 2 * tick
  }

  private static func scratchBytes(_ layout: Layout) -> Int {
    let reading =
      switch layout {
      case .ofdm(let layout): OFDMDemodulator.scratchBytes(for: layout)
      case .fsk(let layout): FSKDemodulator.scratchBytes(for: layout)
      }
    return max(max(reading, Scanner.scratchBytes(for: layout)), TurboDecoder.scratchBytes)
  }

  var isIdle: Bool {
    for i in readers.indices where !readers[i].isIdle { return false }
    return true
  }

  /// Whether a frame that `matters` is arriving, beyond what chance would explain.
  func isHearing(where matters: (Profile, _ start: Int64, FrameHeader?) -> Bool) -> Bool {
    for i in readers.indices where !readers[i].isIdle {
      let (sighting, header) = (readers[i].sighting, readers[i].header)
      guard sighting.isCertain || header != nil,
        let profile = header?.profile ?? profiles.members(of: sighting.family).first
      else { continue }
      if matters(profile, sighting.start, header) { return true }
    }
    return false
  }

  /// The profiles whose headers have been read and whose payloads are not yet decided.
  var arriving: ProfileSet {
    var set = ProfileSet()
    for i in readers.indices {
      if let header = readers[i].header { set.insert(header.profile) }
    }
    return set
  }

  mutating func tick(_ history: borrowing History, report: (HeardFrame) -> Void) {
    scanner.scan(history, elapsed: Self.tick, scratch: scratch) { follow($0, report) }
    guard !isIdle else { return }
    for i in listeners {
      let isSound = readers[i].advance(history, headerDecoder: &headerDecoder, scratch: scratch)
      if !isSound { giveUp(i, report) }
      if let decoding, decoding != i, readers[i].isHeard { shelve(i) }
    }
    decode(report)
  }

  private func shelve(_ i: Int) {
    guard readers[i].block.distinctBits <= FrameReader.shelfBits else { return }
    for shelf in shelves where readers[shelf].isIdle {
      readers[shelf].takeOver(from: readers[i])
      return readers[i].stop()
    }
  }

  private func follow(_ sighting: Sighting, _ report: (HeardFrame) -> Void) {
    // One preamble can peak more than once, and so can its first echoes. The best peak counts.
    let near = (sighting.family.layout.preambleSamples / 2).wide
    for i in listeners where !readers[i].isIdle {
      let other = readers[i].sighting
      guard other.family == sighting.family, abs(sighting.start - other.start) < near else {
        continue
      }
      if sighting.score > other.score, readers[i].header == nil { readers[i].begin(sighting) }
      return
    }
    guard let spare = reader(for: sighting) else { return }
    if !readers[spare].isIdle { giveUp(spare, report) }
    readers[spare].begin(sighting)
  }

  private func reader(for sighting: Sighting) -> Int? {
    let lower = readers[0].rank < readers[1].rank ? 0 : 1
    if readers[lower].yields(to: sighting) { return lower }
    // Beacons come and go above an audible frame, so they share one reader and spare its own.
    let isSpared =
      sighting.family.isInaudible && readers[lower].sighting.family.isInaudible
      && !readers[1 - lower].sighting.family.isInaudible
    if !isSpared, readers[1 - lower].yields(to: sighting) { return 1 - lower }
    // When a hard frame has held up one that found no shelf, the lower loses its last passes so
    // that a third is not missed.
    let isQueued = readers[lower].isHeard && (isSpared || readers[1 - lower].isHeard)
    return isQueued && sighting.isCertain && sighting.start > readers[1 - lower].sighting.start
      ? lower : nil
  }

  private mutating func decode(_ report: (HeardFrame) -> Void) {
    if let i = decoding, !readers[i].isHeard { decoding = nil }
    if decoding == nil, let i = oldestHeard {
      decoder.begin(readers[i].block.code)
      (decoding, credit) = (i, 0)
    }
    guard let i = decoding, let header = readers[i].header else { return }
    credit += header.profile.isPaced ? allowance(beside: i) : Self.ticksPerBlock
    guard credit >= Self.ticksPerBlock else { return }
    credit -= Self.ticksPerBlock
    switch decoder.advance(over: readers[i].softBits, of: header, scratch: scratch) {
    case .undecided:
      return
    case .damaged:
      giveUp(i, report)
    case .intact(let payload, let check):
      var frame = describe(i)
      frame.payload = payload
      if check != delivered?.check || !overlapsDelivered(frame) {
        delivered = (frame.start, frame.end, check)
        report(frame)
      }
      readers[i].stop()
    }
    decoding = nil
  }

  private var oldestHeard: Int? {
    var (oldest, start): (Int?, Int64) = (nil, .max)
    for i in readers.indices where readers[i].isHeard && readers[i].sighting.start < start {
      (oldest, start) = (i, readers[i].sighting.start)
    }
    return oldest
  }

  /// The decoder's windows in a block: what reading and sending leave of a Cortex-M4's budget.
  private func allowance(beside decoding: Int) -> Int {
    // In the first passes, a frame behind may have begun and not have been sighted yet.
    var allowance = decoder.passes < 4 ? 6 : Self.ticksPerBlock
    for i in readers.indices where i != decoding {
      switch readers[i].stage {
      case .idle: break
      case .header: return 2
      case .payload: allowance = 9
      case .heard: allowance = 6  // the next may be beginning
      }
    }
    return allowance
  }

  /// Reports a damaged frame, unless it is likely to be chance or a shadow of another frame.
  private func giveUp(_ i: Int, _ report: (HeardFrame) -> Void) {
    defer { readers[i].stop() }
    guard
      readers[i].header != nil || (readers[i].sighting.isCertain && readers[1 - i].isIdle)
    else { return }
    let frame = describe(i)
    if !overlapsDelivered(frame) { report(frame) }
  }

  /// Whether `frame` began during the last good one, and not merely at its end.
  private func overlapsDelivered(_ frame: HeardFrame) -> Bool {
    guard let delivered else { return false }
    let layout = frame.profile.layout
    return frame.start > delivered.start - layout.preambleSamples.wide
      && frame.start < delivered.end - layout.preamblePeriod.wide
  }

  private func describe(_ i: Int) -> HeardFrame {
    let (sighting, header) = (readers[i].sighting, readers[i].header)
    let likeliest = profiles.members(of: sighting.family).first
    return HeardFrame(
      profile: header?.profile ?? likeliest ?? .tap, start: sighting.start, end: readers[i].end,
      quality: readers[i].quality, header: header)
  }
}

extension Profile {
  /// Whether a receiver spreads its work out. Frames of `desk` follow each other too fast for that.
  fileprivate var isPaced: Bool { self != .desk }
}
