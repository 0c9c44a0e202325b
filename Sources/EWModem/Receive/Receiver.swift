import EWBase
import EWSignal

/// Turns samples, in blocks of any size, into events.
public struct Receiver: ~Copyable {
  private let rate: SampleRate
  private var resampler: Resampler
  private var history: History
  private var frames: FrameReceiver
  private var events: EventQueue
  public private(set) var meter: InputMeter
  private var untilTick = FrameReceiver.tick
  private var heardDamage = false
  /// The caller's samples' worth of silence that `finish` has added, which positions leave out.
  private var padding: Int64 = 0
  /// While finishing: the silence added so far, and the least that is needed.
  private var finishing: Int?
  private let leastPadding: Int

  /// The arena's memory must be zero.
  public init(_ profiles: ProfileSet, _ rate: SampleRate, in arena: inout Arena) {
    self.rate = rate
    resampler = Resampler(from: rate.hertz, to: SampleRate.air, bandLimited: false, in: &arena)
    leastPadding = FrameReceiver.history(for: profiles)
    history = History(capacity: leastPadding, in: &arena)
    frames = FrameReceiver(for: profiles, in: &arena)
    events = EventQueue(in: &arena)
    meter = InputMeter(rate)
  }

  /// The profiles of the frames that are now arriving.
  public var arriving: ProfileSet { frames.arriving }

  /// Why there has been no message since the last.
  public var trouble: Failure {
    meter.hasClipped ? .clipping : heardDamage ? .damaged : meter.wasSilent ? .silence : .noFrame
  }

  /// Takes samples until they run out or there is an event, and returns how many it took.
  public mutating func push(_ samples: Region<Int16>) -> Int {
    if samples.count > 0 { stopFinishing() }
    var used = 0
    while used < samples.count, events.isEmpty {
      if rate.isAir {
        let run = samples.dropFirst(used).prefix(untilTick)
        history.append(run)
        used += run.count
        advance(by: run.count)
      } else {
        resample(samples[used])
        used += 1
      }
    }
    meter.add(samples.prefix(used))
    return used
  }

  /// Says that the recording is over, so that `poll` decides every frame that has begun.
  public mutating func finish() { finishing = finishing ?? 0 }

  public mutating func poll() -> Event? {
    while events.isEmpty, let added = finishing {
      guard added < 2 * leastPadding || !frames.isIdle else {
        stopFinishing()
        break
      }
      finishing = added + 1
      if rate.isAir {
        history.append(0)
        advance(by: 1)
      } else {
        resample(0)
      }
    }
    guard let event = events.take() else { return nil }
    heardDamage = event.kind == .damaged
    if !heardDamage { meter.forget() }
    return event
  }

  /// The first message in a whole recording.
  public mutating func firstMessage(in recording: Region<Int16>) throws(Failure) -> Region<UInt8> {
    var rest = recording
    repeat {
      rest = rest.dropFirst(push(rest))
      if rest.count == 0 { finish() }
      while let event = poll() {
        if event.kind == .message { return event.payload }
      }
    } while rest.count > 0
    throw trouble
  }

  private mutating func stopFinishing() {
    padding += (finishing ?? 0).wide
    finishing = nil
  }

  private mutating func resample(_ sample: Int16) {
    resampler.put(sample)
    while let converted = resampler.take() {
      history.append(converted)
      advance(by: 1)
    }
  }

  @inline(__always)
  private mutating func advance(by count: Int) {
    untilTick -= count
    if untilTick == 0 { tick() }
  }

  private mutating func tick() {
    untilTick = FrameReceiver.tick
    let (rate, padding) = (rate, padding)
    let delay = rate.isAir ? 0 : resampler.delay.wide
    func position(_ air: Int64) -> Int64 { max(rate.samples(fromAir: air - delay) - padding, 0) }
    frames.tick(history) { frame in
      events.add(
        Event(
          kind: frame.payload == nil ? .damaged : .message, profile: frame.profile,
          start: position(frame.start), end: position(frame.end), quality: frame.quality,
          length: frame.header?.length ?? 0, payload: frame.payload ?? .empty))
    }
  }
}
