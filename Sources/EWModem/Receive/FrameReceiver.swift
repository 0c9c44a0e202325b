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

  private let profiles: ProfileSet
  private let scratch: Scratch
  private let scanner: Scanner
  /// Two, so that a false start or a frame cut short leaves one free.
  private let readers: Region<FrameReader>
  private var decoder: PayloadDecoder
  /// The reader whose payload the decoder has.
  private var decoding: Int?
  private var decodingEnd: Int64 = 0
  private var ticksToWindow = 0
  /// The last good frame, to recognise its echoes.
  private var delivered: (start: Int64, end: Int64, check: FrameCheck)?

  init(for profiles: ProfileSet, in arena: inout Arena) {
    self.profiles = profiles
    scratch = Scratch(bytes: profiles.most { Self.scratchBytes($0.layout) }, in: &arena)
    scanner = Scanner(for: profiles, in: &arena)
    readers = arena.take(2) { _, arena in FrameReader(for: profiles, in: &arena) }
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

  var isIdle: Bool { readers[0].isIdle && readers[1].isIdle }

  /// Whether a frame is arriving that began after `position`, and after the last good one. An
  /// earlier one was cut short, or the good one would not have got through.
  func isBusy(since position: Int64) -> Bool {
    for i in readers.indices where !readers[i].isIdle {
      let sighting = readers[i].sighting
      guard sighting.isCertain || readers[i].header != nil else { continue }
      let echoes = delivered.map { $0.end - sighting.family.layout.preamblePeriod.wide }
      if sighting.start > max(position, echoes ?? .min) { return true }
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
    scanner.scan(history, elapsed: Self.tick, resting: isFullyOccupied, scratch: scratch) {
      follow($0, report)
    }
    guard !isIdle else { return }
    for i in readers.indices where !readers[i].advance(history, scratch: scratch) {
      giveUp(i, report)
    }
    decode(report)
  }

  /// Whether one frame is still being decoded while the one right behind it arrives. No reader is
  /// free then, and no preamble is to be expected.
  private var isFullyOccupied: Bool {
    guard let i = decoding, case .payload(let header) = readers[1 - i].stage,
      header.profile.isPaced
    else { return false }
    // With any gap or overlap, both may have been cut short, and a third may begin at any moment.
    return abs(readers[1 - i].sighting.start - decodingEnd) < Self.tick.wide
  }

  private func follow(_ sighting: Sighting, _ report: (HeardFrame) -> Void) {
    // One preamble can peak more than once, and so can its first echoes. The best peak counts.
    let near = (sighting.family.layout.preambleSamples / 2).wide
    for i in readers.indices where !readers[i].isIdle {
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
    if readers[1 - lower].yields(to: sighting) { return 1 - lower }
    // All passes over a damaged frame take longer than a short frame lasts. When that has held up
    // the one behind it, the older loses its last passes so that a third is not missed.
    let isQueued = readers[0].isHeard && readers[1].isHeard
    return isQueued && sighting.isCertain && sighting.start > readers[1 - lower].sighting.start
      ? lower : nil
  }

  private mutating func decode(_ report: (HeardFrame) -> Void) {
    if let i = decoding, !readers[i].isHeard { decoding = nil }
    for i in readers.indices where decoding == nil && readers[i].isHeard {
      decoder.begin(readers[i].block.code)
      (decoding, decodingEnd, ticksToWindow) = (i, readers[i].end, 1)
    }
    guard let i = decoding, let header = readers[i].header else { return }
    ticksToWindow -= 1
    guard ticksToWindow == 0 else { return }
    ticksToWindow = pace(of: header, beside: readers[1 - i].stage)
    switch decoder.advance(over: readers[i].softBits, of: header, scratch: scratch) {
    case .undecided where decoder.passes < PayloadDecoder.maxPasses / 2 || !readers[1 - i].isHeard:
      return
    case .undecided, .damaged:
      // The last passes seldom help, and are not worth holding up the frame behind.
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

  /// Ticks from one window of the decoder to the next: the more else there is to do, the more.
  private func pace(of header: FrameHeader, beside other: FrameReader.Stage) -> Int {
    guard header.profile.isPaced else { return 1 }
    return switch other {
    case .idle: decoder.passes < 4 ? 2 : 1  // until then, a frame behind may not have been sighted
    case .header: 4
    case .payload, .heard: 2
    }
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
