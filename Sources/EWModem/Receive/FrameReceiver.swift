import EWBase
import EWCoding

/// A frame that was heard, whole or not. Positions are in samples at the air rate.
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
/// All work happens at ticks, which fall on fixed samples. So the results do not depend on the
/// sizes of the caller's blocks, and the work in any stretch of sound is bounded.
struct FrameReceiver: ~Copyable {
  private let profiles: ProfileSet
  private let scratch: Scratch
  /// The scratch memory and the readers' memory. Others may use it from `stop` to the next `tick`.
  let workspace: Scratch
  private let scanner: Scanner
  private let readers: ReaderPool
  private let repeats: RepeatCombiner
  private var headerDecoder: TurboDecoder
  private var decoder: PayloadDecoder
  private var pacer = DecodePacer()
  private var echoes = EchoFilter()
  /// The reader whose payload is being decoded, and whether earlier repeats have been added to it.
  private var decoding: Int?
  private var isCombined = false

  /// `peerWaits` says that the peer sends one frame and then waits for a reply. `workspace` is made
  /// at least `lentBytes` long.
  init(
    for profiles: ProfileSet, options: ListeningOptions, _ plan: HistoryPlan, peerWaits: Bool,
    lentBytes: Int, in arena: inout Arena
  ) {
    self.profiles = profiles
    let scanning = Scanner.scratchBytes(for: profiles, options: options, plan)
    let reading = profiles.most { FrameReader.scratchBytes(for: $0.family, plan) }
    let mark = arena
    scratch = Scratch(bytes: max(max(scanning, reading), TurboDecoder.scratchBytes), in: &arena)
    // With such a peer, frames never queue up, and two arrive at once only in different bands. So
    // with one band, the readers can share the memory for a payload.
    let hasOneBand = plan.audible == 0 || plan.inaudible == 0
    let memory = ReaderPool.Memory(for: profiles, sharesBits: peerWaits && hasOneBand, in: &arena)
    workspace = arena.lend(since: mark, atLeast: lentBytes)
    scanner = Scanner(for: profiles, options: options, in: &arena)
    readers = ReaderPool(for: profiles, queueLength: peerWaits ? 0 : 2, memory, in: &arena)
    repeats = RepeatCombiner(for: profiles, options: options, in: &arena)
    headerDecoder = TurboDecoder(maxBytes: FrameHeader.bytes, in: &arena)
    decoder = PayloadDecoder(in: &arena)
  }

  var isIdle: Bool { readers.isIdle }

  /// Whether a frame that `matters` is arriving. A weak sighting counts only once its header is
  /// read.
  func isHearing(where matters: (Profile, _ start: Int64, FrameHeader?) -> Bool) -> Bool {
    for i in readers.indices where !readers[i].isIdle {
      let (sighting, header) = (readers[i].sighting, readers[i].header)
      guard sighting.isCertain || header != nil else { continue }
      if matters(likeliestProfile(i), sighting.start, header) { return true }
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

  /// Drops every frame that is being read, unreported.
  mutating func stop() {
    for i in readers.indices { readers[i].stop() }
    decoding = nil
  }

  mutating func tick(_ history: borrowing History, report: (HeardFrame) -> Void) {
    let (scanner, readers, scratch) = (scanner, readers, scratch)
    scanner.scan(history, scratch: scratch) { readers.follow($0) { giveUp($0, report) } }
    guard !readers.isIdle else { return }
    for i in ReaderPool.live {
      let hadHeader = readers[i].header != nil
      let isReadable = readers[i].advance(history, headerDecoder: &headerDecoder, scratch: scratch)
      if !isReadable { giveUp(i, report) }
      if readers.sharesBits, !hadHeader, readers[i].header != nil, readers[1 - i].header != nil {
        giveUp(1 - i, report)
      }
      if let index = decoding, !readers[index].isHeard { decoding = nil }
      if let decoding, decoding != i, readers[i].isHeard { readers.enqueue(i) }
    }
    for _ in 0..<DecodePacer.turnsPerTick {
      decode(report)
      // A payload that has been reported is in the decoder, and must last until the next tick.
      if decoding == nil { break }
    }
  }

  /// Gives the decoder one window of the oldest frame that has been heard, if the pace allows.
  @inline(never)
  private mutating func decode(_ report: (HeardFrame) -> Void) {
    if decoding == nil, let i = readers.oldestHeard {
      decoder.begin(readers[i].block.code)
      pacer.reset()
      decoding = i
      isCombined = false
    }
    guard let i = decoding, let header = readers[i].header,
      pacer.allowsWindow(of: i, in: readers, passes: decoder.passes)
    else { return }
    switch decoder.advance(over: readers[i].softBits, of: header, scratch: scratch) {
    case .undecided:
      return
    case .damaged:
      if !isCombined, combineWithRepeats(i, header) { return }
      giveUp(i, report)
    case .intact(let payload, let check):
      var frame = describe(i)
      frame.payload = payload
      if echoes.admits(frame, check: check) { report(frame) }
      repeats.forget(header)
      readers[i].stop()
    }
    decoding = nil
  }

  /// Adds a damaged frame to its earlier repeats, if there are any, and restarts the decoder on the
  /// sum.
  private mutating func combineWithRepeats(_ i: Int, _ header: FrameHeader) -> Bool {
    let (frame, bits) = (describe(i), readers[i].block.distinctBits)
    isCombined =
      !echoes.overlapsDelivered(frame)
      && repeats.combine(readers[i].softBits, count: bits, of: header, at: frame.end)
    if isCombined { decoder.begin(readers[i].block.code) }
    return isCombined
  }

  /// Stops a reader and reports its frame as damaged, unless that is probably a false alarm, an
  /// echo, or a side effect of another frame. It is `mutating` only so that the receiver is not
  /// copied to the stack.
  private mutating func giveUp(_ i: Int, _ report: (HeardFrame) -> Void) {
    defer { readers[i].stop() }
    guard
      readers[i].header != nil || (readers[i].sighting.isCertain && readers[1 - i].isIdle)
    else { return }
    let frame = describe(i)
    if !echoes.overlapsDelivered(frame) { report(frame) }
  }

  private func likeliestProfile(_ i: Int) -> Profile {
    readers[i].header?.profile ?? profiles.members(of: readers[i].sighting.family).first ?? .tap
  }

  @inline(never)
  private func describe(_ i: Int) -> HeardFrame {
    HeardFrame(
      profile: likeliestProfile(i), start: readers[i].sighting.start, end: readers[i].end,
      quality: readers[i].quality, header: readers[i].header)
  }
}
