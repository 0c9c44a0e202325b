import EWBase
import EWCrypto

/// A client's request for offers, tried a few times. It is one byte in clear, so it names nobody.
struct Hail {
  static var bytes: Int { 1 }
  private static var tries: Int { 8 }
  /// The second try follows quickly, in case the first collided with an offer. Later gaps are
  /// longer, for services of version 0.1: those ignore hails, and delay their offer after hearing
  /// any frame.
  private static var quickTries: Int { 2 }
  /// Further tries, 20 s apart for five minutes, for a service that starts later.
  private static var reminders: Int { 15 }

  private var first = Rung.tap
  private var sent = 0
  private var limit = 0
  private var hasUnwantedOffer = false
  private var sinceLastTry = Age()

  /// An inactive hail.
  init() {}

  /// Starts on a fast rung that any service can hear. Nil if the device has no rung on that ladder.
  init?(silent: Bool, of ladder: Ladder) {
    guard let first = ladder.sturdiestShort(silent: silent) else { return nil }
    self.first = first
    limit = Self.tries + Self.reminders
  }

  /// A later version may add bytes.
  static func matches(_ message: Region<UInt8>) -> Bool {
    message.count > 0 && message[0] == MessageKind.hail.firstByte
  }

  var isActive: Bool { sent < limit }
  var isSilent: Bool { first.isSilent }
  var isRepeated: Bool { sent > 1 && sent <= Self.tries }
  /// Whether a frame that ends now may answer the last try. One that ends within a round trip of it
  /// cannot.
  var mayBeAnswered: Bool {
    let elapsed = sinceLastTry.milliseconds
    return isActive && elapsed >= Timing.usualRoundTrip && elapsed < Timing.lately
  }

  mutating func advance(by elapsed: UInt32, isPlaying: Bool) {
    if isPlaying { sinceLastTry.restart() } else { sinceLastTry.advance(by: elapsed) }
  }

  /// The milliseconds from the last try to the start of an offer that has just arrived.
  func roundTrip(to offer: Reception) -> UInt32? {
    guard isActive, sent > 0 else { return nil }
    return max(sinceLastTry.milliseconds, offer.milliseconds) - offer.milliseconds
  }

  /// Notes an offer that the client does not want. Further tries would make that service repeat it
  /// on ever slower rungs, so the hail skips from the quick tries to the reminders.
  mutating func noteUnwantedOffer() { hasUnwantedOffer = true }

  mutating func play(
    with pacer: inout Pacer, rateErrorPPM: Int32, on channel: inout some Channel & ~Copyable
  ) {
    if hasUnwantedOffer, sent >= Self.quickTries, sent < Self.tries {
      sent = Self.tries
      return pacer.holdBriefly(for: Timing.reminderGap)
    }
    sent += 1
    withBuffer(Bytes<1>.self) { buffer in
      buffer[0] = MessageKind.hail.firstByte
      channel.play(buffer, on: rung(of: channel.ladder), rateErrorPPM: rateErrorPPM)
    }
    let gap = sent < Self.tries ? Timing.hailGap : Timing.reminderGap
    pacer.holdBriefly(for: sent < Self.quickTries ? Timing.quickHailGap : gap)
  }

  /// Audibly, tries 3, 5 and 7 use `noisy`, try 8 uses `tones`, and the rest use `tap`. Inaudibly,
  /// tries 5 and 8 use `silent-far`.
  ///
  /// The tries keep returning to the first rung because a service that samples at 16 kHz cannot
  /// hear `noisy`. Only the last asks for an offer on `tones`, which takes 9 s.
  private func rung(of ladder: Ladder) -> Rung {
    if sent > Self.tries { return first }
    if sent == Self.tries { return ladder.below(first, steps: 2) }
    let slow = ladder.below(first, steps: 1)
    let isSlow = isSilent ? sent == 5 : sent > 1 && sent % 2 == 1
    return isSlow && slow != .tones ? slow : first
  }
}
