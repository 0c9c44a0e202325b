import EWBase
import EWSignal

/// Turns samples, in blocks of any size, into events.
public struct Receiver: ~Copyable {
  private let rate: SampleRate
  /// The bit of the bulk profile whose frame is now arriving, or 0.
  public private(set) var arrivingBulk: UInt32 = 0
  private let converter: InputConverter
  private var history: History
  private var frames: FrameReceiver
  private var events: EventQueue
  private var collector: Collector
  private var long: LongInput?
  var bulk: BulkInput?
  public private(set) var meter: InputMeter
  /// While this is set, no frames are looked for, and a sender may use the `workspace`.
  public var isDeaf = false {
    didSet { if isDeaf { frames.stop() } }
  }
  private var heardDamage = false
  /// What last kept a long message from arriving, since the last message.
  private var longTrouble: Failure?
  /// The silence that `finish` has inserted, in the caller's samples. Reported positions leave it
  /// out.
  private var padding: Int64 = 0
  /// While finishing: the samples of silence that have been added.
  private var finishing: Int?

  /// `longest` is the most bytes in a message. The arena's memory must be zero.
  ///
  /// `workspace` is made `lentBytes` at least.
  public init(
    _ profiles: ProfileSet, _ rate: SampleRate, longest: Int,
    options: ListeningOptions, lentBytes: Int, in arena: inout Arena
  ) {
    self.rate = rate
    let plan = HistoryPlan(profiles, rate)
    converter = InputConverter(from: rate.hertz, to: plan.hertz, in: &arena)
    history = History(plan, in: &arena)
    // Only a link is limited to one frame, and its peer waits after each.
    frames = FrameReceiver(
      for: profiles, options: options, plan, peerWaits: longest <= FrameHeader.maxLength,
      lentBytes: lentBytes, in: &arena)
    events = EventQueue(in: &arena)
    collector = Collector(longest: longest, in: &arena)
    meter = InputMeter(rate)
  }

  /// Until this is called, every part of a long message is reported as `tooLong`.
  public mutating func addLongMessages() { long = LongInput() }

  /// Memory that a sender may use while the receiver `isDeaf`.
  public var workspace: Scratch { frames.workspace }

  /// The profiles of the frames that are now arriving.
  public var arriving: ProfileSet { frames.arriving }

  /// Whether a frame that `matters` seems to be arriving. `matters` gets the frame's profile, its
  /// first sample, and its length, which is nil until the header has been read.
  public func isHearing(where matters: (Profile, _ start: Int64, _ length: Int?) -> Bool) -> Bool {
    frames.isHearing { matters($0, position($1), $2?.length) }
  }

  /// Why there has been no message since the last.
  public var trouble: Failure {
    if let longTrouble { return longTrouble }
    if meter.hasClipped { return .clipping }
    return heardDamage ? .damaged : meter.wasSilent ? .silence : .noFrame
  }

  /// Borrows `buffer` to put long messages together in, and drops the parts so far.
  public mutating func setBuffer(_ buffer: Region<UInt8>) {
    collector.use(buffer)
    longTrouble = nil
  }

  /// Takes samples until they run out or `poll` has work, and returns how many it took.
  public mutating func push(_ samples: Region<Int16>) -> Int {
    if samples.count > 0, events.isEmpty { stopFinishing() }
    let used = feed(samples)
    meter.add(samples.prefix(used))
    return used
  }

  /// Marks the end of the recording. `poll` then pads it with silence until every frame is decided.
  public mutating func finish() { finishing = finishing ?? 0 }

  /// The next event. This is where a long message is repaired and checked.
  public mutating func poll() -> Event? {
    while var event = nextFrame() {
      if event.kind == .progress {
        event.kind = .tooLong
        if let long, !long.take(&event, into: &collector) { continue }
      }
      (event.start, event.end) = (position(event.start), position(event.end))
      note(event)
      return event
    }
    return nil
  }

  /// Puts the first message of a whole recording in `buffer`, and zeroes anything else that it
  /// wrote there. `length` is set to the message's length, even if it does not fit.
  public mutating func firstMessage(
    in recording: Region<Int16>, into buffer: Region<UInt8>, length: inout Int
  ) throws(Failure) {
    setBuffer(buffer)
    var rest = recording
    var (written, kept) = (0, 0)
    defer { buffer.prefix(written).dropFirst(kept).fill(with: 0) }
    repeat {
      rest = rest.dropFirst(push(rest))
      if rest.count == 0 { finish() }
      while let event = poll() {
        if event.parts > 0 { written = max(written, event.length) }
        guard event.kind == .message || event.kind == .tooLong else { continue }
        length = event.length
        guard length <= buffer.count else { throw .capacity }
        buffer.copy(from: event.payload)
        kept = length
        return
      }
    } while rest.count > 0
    throw trouble
  }

  private mutating func nextFrame() -> Event? {
    while events.isEmpty, let added = finishing {
      // A preamble is sighted within the history's length of its start.
      let least = rate.samples(fromAir: max(history.plan.audible, history.plan.inaudible).wide)
      guard added.wide < least || !frames.isIdle || arrivingBulk != 0 else {
        stopFinishing()
        break
      }
      withUnsafeTemporaryAllocation(of: Int16.self, capacity: 16) { buffer in
        let silence = Region(buffer.baseAddress.unsafelyUnwrapped, count: 16)
        silence.fill(with: 0)
        finishing = added + feed(silence)
      }
    }
    return events.take()
  }

  /// Converts a position at the air rate to one among the caller's samples.
  @inline(never)
  private func position(_ air: Int64) -> Int64 {
    max(rate.samples(fromAir: air &- converter.delay.wide) &- padding, 0)
  }

  private mutating func note(_ event: Event) {
    switch event.kind {
    case .message:
      (heardDamage, longTrouble) = (false, nil)
      meter.forget()
    case .damaged:
      heardDamage = true
      if event.parts > 0 { longTrouble = nil }
    case .progress: longTrouble = .incomplete
    case .tooLong: longTrouble = .capacity
    }
  }

  private mutating func stopFinishing() {
    guard let added = finishing?.wide else { return }
    padding &+= added
    collector.skip(added &* SampleRate.air.wide / rate.hertz.wide)
    finishing = nil
  }

  /// Takes samples until they run out or there is an event, and returns how many it took.
  @inline(never)
  private mutating func feed(_ samples: Region<Int16>) -> Int {
    var used = 0
    while used < samples.count, events.isEmpty {
      var vacancy = history.vacancy
      if bulk != nil { vacancy = vacancy.prefix((vacancy.count &- 1) % BulkHistory.tick &+ 1) }
      let (taken, made) = converter.convert(samples.dropFirst(used), into: vacancy)
      used &+= taken
      if history.commit(made), !isDeaf { frames.tick(history) { events.add(Event($0)) } }
      if let bulk { arrivingBulk = bulk.hear(vacancy.prefix(made), &events) }
    }
    return used
  }
}
