import EWBase

/// Decides when one side may play: never over a frame, and only after a partly random pause, so
/// that two sides that collided do not collide again.
struct Pacer {
  private var wait = Timer()
  /// `wait` is held at this value while playing, so the pause counts from the end of the message.
  private var pause: UInt32 = 0
  private var dice: UInt32 = 1

  /// Mixes `noise` into the generator. It need not be secret, only different on each device. The
  /// multiplier is a prime near 2^32 divided by the golden ratio.
  mutating func reseed(_ noise: UInt32) { dice = dice &* 0x9E37_79B1 &+ noise }

  /// `isHearing` refers to the ladder on which this side would play. After hearing a frame, a side
  /// normally leaves time for someone to answer it. With `inHurry` it does not, because the frame
  /// is usually its own echo or the answer that it missed. The caller must then call `yield` for
  /// frames that turn out to be someone else's.
  mutating func advance(by elapsed: UInt32, isPlaying: Bool, isHearing: Bool, inHurry: Bool = false)
  {
    wait.advance(by: elapsed)
    if isPlaying {
      wait.start(pause)
    } else if isHearing, !inHurry {
      yield()
    } else if isHearing, wait.isOver {
      holdBriefly(for: 0)
    }
    wait.advance(by: 0)
  }

  func isTurn(silent: Bool, on channel: borrowing some Channel & ~Copyable) -> Bool {
    wait.isOver && !channel.isPlaying && !channel.isHearing(silent: silent)
  }

  /// Ends the pause, because the peer has just spoken or there is something new to send.
  mutating func takeTurn() {
    wait.start(0)
    pause = 0
  }

  /// Leaves time for the answer to somebody else's frame.
  @inline(never)
  mutating func yield(for milliseconds: UInt32 = Timing.yield) {
    if wait.left < milliseconds { hold(for: milliseconds) }
  }

  /// Waits that long, and up to `jitter` more at random.
  @inline(never)
  mutating func hold(for milliseconds: UInt32, jitter: UInt32 = Timing.jitter) {
    reseed(1)
    pause = milliseconds + (dice >> 16) % max(jitter, 1)
    wait.start(pause)
  }

  mutating func holdBriefly(for milliseconds: UInt32) {
    hold(for: milliseconds, jitter: Timing.briefJitter)
  }
}
