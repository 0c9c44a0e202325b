import EWBase
import EWExchange
import EWModem

/// Joins the modem to the exchange: samples on one side, messages on the other. It runs no
/// cryptography, and knows nothing of what the messages mean.
///
/// It is half-duplex: it does not listen while a message is being pulled, since its own speaker
/// would drown any other frame. That also lets the sender and the receiver share memory.
public struct Link: ~Copyable, Channel {
  public let ladder: Ladder
  public let capacity: Int
  /// Each holds one element. They are kept in the arena so that reading the link does not copy them
  /// to the stack.
  private let senders: Region<Sender>
  private let receivers: Region<Receiver>
  private var inbox: Inbox
  /// A long message is played from one of these and put together in the other.
  private let longOut: Region<UInt8>
  private let longIn: Region<UInt8>
  private var isPlayingLong = false
  /// The microphone's sample rate.
  private let rate: SampleRate
  /// The samples pushed so far.
  private var position: Int64 = 0
  /// The audible band's, then the inaudible one's.
  private let traffic: Region<Traffic>
  /// Whether the message that is playing is in the inaudible band.
  private var isPlayingSilently = false
  /// The length of a fade-out, which is 10 ms, and the samples left of one that is under way.
  private let fadeLength: Int32
  private var fading: Int32?

  /// The profiles that have a rung.
  public static var profiles: ProfileSet { ProfileSet.all.filter { Rung($0) != nil } }

  /// `rate` is the microphone's. `capacity` is the most bytes in a message. The arena's memory must
  /// be zero.
  public init(
    _ profiles: ProfileSet, _ rate: SampleRate, speakerRate: SampleRate, capacity: Int,
    options: ListeningOptions, in arena: inout Arena
  ) {
    var ladder = Ladder()
    profiles.visit { if let rung = Rung($0) { ladder.insert(rung) } }
    self.ladder = ladder
    let long = capacity > Inbox.messageBytes ? capacity : 0
    let longest = max(capacity, Inbox.messageBytes)
    self.capacity = longest
    var shared: Scratch?
    receivers = arena.take(1) {
      let lent = Sender.sharedBytes(for: profiles)
      let receiver = Receiver(
        profiles, rate, longest: longest, options: options, lentBytes: lent, in: &$1)
      shared = receiver.workspace
      return receiver
    }
    senders = arena.take(1) {
      Sender(profiles, speakerRate, longest: longest, shared: shared, in: &$1)
    }
    inbox = Inbox(in: &arena)
    (longOut, longIn) = (arena.take(long), arena.take(long))
    fadeLength = speakerRate.hertz / 100
    self.rate = rate
    traffic = arena.take(2) { _, _ in Traffic(rate) }
    if receivers.count > 0 { receivers[0].setBuffer(longIn) }  // not while measuring
  }

  /// Until this is called, it carries only messages of one frame, whatever its `capacity`.
  public mutating func addLongMessages() {
    senders[0].addLongMessages()
    receivers[0].addLongMessages()
  }

  public mutating func setVolume(_ percent: UInt32) throws(Failure) {
    try senders[0].setVolume(percent)
  }

  /// Runs `body` on the receiver, to ask what it hears.
  public func withReceiver<Result>(_ body: (borrowing Receiver) -> Result) -> Result {
    body(receivers[0])
  }

  /// Takes all of the microphone's samples.
  public mutating func push(_ samples: Region<Int16>) {
    var rest = samples
    while rest.count > 0 {
      let used = receivers[0].push(rest.prefix(1 << 30))
      rest = rest.dropFirst(used)
      position &+= used.wide
      while let event = receivers[0].poll() {
        // A new part has overwritten the buffer, and so any long message that was waiting in it.
        if event.parts > 0 { inbox.dropLong() }
        guard let profile = event.profile, let rung = Rung(profile) else { continue }
        traffic[rung.isSilent ? 1 : 0].note(event, at: position)
        if event.kind == .message { inbox.add(event.payload, reception(of: event, on: rung)) }
      }
    }
    for i in traffic.indices { traffic[i].follow(receivers[0], at: position) }
  }

  private mutating func reception(of event: Event, on rung: Rung) -> Reception {
    let samples = event.end &- event.start
    return Reception(
      on: rung, levelDB: event.quality.levelDB, snrDB: event.quality.snrDB,
      rateErrorPPM: event.quality.rateErrorPPM,
      milliseconds: ((samples &* 1000) / rate.hertz.wide).low.magnitude)
  }

  /// Writes the speaker's next samples, and returns how many there were.
  public mutating func pull(into samples: Region<Int16>) -> Int {
    guard samples.count > 0, isPlaying else { return 0 }
    receivers[0].isDeaf = true
    defer { receivers[0].isDeaf = isPlaying }
    guard let left = fading else { return senders[0].pull(into: samples) }
    let count = senders[0].pull(into: samples.prefix(Int(left)))
    for i in 0..<count { samples[i] = Int16(Int32(samples[i]) &* (left - Int32(i)) / fadeLength) }
    fading = left - Int32(count)
    if fading == 0 || senders[0].remaining == 0 {
      senders[0].stop()
      fading = nil
    }
    return count
  }

  public var isPlaying: Bool { senders[0].remaining > 0 }

  @inline(never)
  public func isHearing(silent: Bool) -> Bool {
    let band = traffic[silent ? 1 : 0]
    return band.hasLongMessage(at: position)
      || receivers[0].isHearing { Rung($0)?.isSilent == silent && band.awaits($0, $1, length: $2) }
  }

  public func isCarryingLongMessage(silent: Bool) -> Bool {
    (isPlaying && isPlayingLong) || traffic[silent ? 1 : 0].hasLongMessage(at: position)
  }

  public mutating func receive() -> (message: Region<UInt8>, reception: Reception)? { inbox.take() }

  public mutating func takeDamagedLength(silent: Bool) -> Int? {
    traffic[silent ? 1 : 0].takeDamagedLength()
  }

  public mutating func play(_ message: Region<UInt8>, on rung: Rung, rateErrorPPM: Int32) {
    isPlayingLong = message.count > Inbox.messageBytes
    isPlayingSilently = rung.isSilent
    traffic[rung.isSilent ? 1 : 0].noteOwn(length: message.count)
    if isPlayingLong { longOut.copy(from: message) }
    let profile = Self.profiles.filter { Rung($0) == rung }.first ?? .tap
    // This fails only for a rung that the ladder lacks. The exchange then sees a lost frame.
    try? senders[0].start(
      isPlayingLong ? longOut.prefix(message.count) : message, on: profile,
      rateErrorPPM: rateErrorPPM)
  }

  public mutating func stop() {
    guard isPlaying, fading == nil else { return }
    fading = fadeLength
    // The receiver may have heard this frame begin, and must not wait for it to end.
    traffic[isPlayingSilently ? 1 : 0].clear(at: position)
  }
}

extension Rung {
  init?(_ profile: Profile) {
    switch profile {
    case .counter: self = .counter
    case .tap: self = .tap
    case .noisy: self = .noisy
    case .tones: self = .tones
    case .silent: self = .silent
    case .silentFar: self = .silentFar
    case .desk, .room, .hall, .landline: return nil
    }
  }
}
