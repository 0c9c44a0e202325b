import EWExchange

/// Detects when no wallet needs the till any more, after a sale has ended.
struct Lull {
  /// The milliseconds of quiet that are needed after an answer, and after an offer that took no
  /// card. A wallet repeats its reply within 3 s, and may begin one up to 5 s after it heard the
  /// offer.
  static var afterAnswer: UInt32 { 4000 }
  static var afterOffer: UInt32 { 6000 }
  /// After a slow frame, the wallet's next try is slow too. So the length of the till's last frame
  /// is added to the wait, up to this many milliseconds.
  private static var longestSound: UInt32 { 4000 }
  /// A longer gap between polls is a stall. The till was not listening, so the excess is not
  /// counted.
  private static var longestGap: UInt32 { 250 }

  private var needed: UInt32 = 0
  private var quiet: UInt32 = 0
  private var lastSound: UInt32 = 0
  private var lastPoll: UInt32 = 0
  private var wasPlaying = false
  private var damagedFrames: UInt32 = 0

  var isLongEnough: Bool { quiet >= needed + lastSound }

  mutating func begin(needing milliseconds: UInt32) { (needed, quiet) = (milliseconds, 0) }

  /// A damaged frame may have been a reply, so it restarts the count. An intact frame that needs no
  /// answer, such as the next payer's hail, only pauses the count.
  mutating func advance(
    to now: UInt32, damagedFrames: UInt32, silent: Bool, on channel: inout some Channel & ~Copyable
  ) {
    let elapsed = min(now &- lastPoll, Self.longestGap)
    if channel.isPlaying {
      lastSound = min((wasPlaying ? lastSound : 0) + elapsed, Self.longestSound)
    }
    if channel.isPlaying || damagedFrames != self.damagedFrames {
      quiet = 0
    } else if !isLongEnough, !channel.isHearing(silent: silent) {
      quiet += elapsed
    }
    (lastPoll, wasPlaying, self.damagedFrames) = (now, channel.isPlaying, damagedFrames)
  }
}
