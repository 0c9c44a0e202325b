import EWBase

/// Decides when it is one side's turn: never over a frame, and after a pause that is partly random,
/// so that two who collided do not collide again.
struct Pacer {
  private var wait = Timer()
  /// What `wait` is held at until the last message has been played.
  private var pause: UInt32 = 0
  private var dice: UInt32 = 1

  /// `noise` need not be secret, only different on each device.
  mutating func stir(_ noise: UInt32) { dice = dice &* 0x9E37_79B1 &+ noise }

  /// `isHearing` is for the ladder on which this side would play.
  mutating func advance(by elapsed: UInt32, isPlaying: Bool, isHearing: Bool) {
    wait.advance(by: elapsed)
    if isPlaying {
      wait.start(pause)
    } else if isHearing, wait.left < Timing.yield {
      hold(for: Timing.yield)
    }
    wait.advance(by: 0)
  }

  func isTurn(silent: Bool, on channel: borrowing some Channel & ~Copyable) -> Bool {
    wait.isOver && !channel.isPlaying && !channel.isHearing(silent: silent)
  }

  /// The other side has just spoken to this one, or there is news for it.
  mutating func takeTurn() {
    wait.start(0)
    pause = 0
  }

  /// Waits that long, and a little more at random.
  mutating func hold(for milliseconds: UInt32) {
    stir(1)
    pause = milliseconds + (dice >> 16) % Timing.jitter
    wait.start(pause)
  }

  mutating func play(
    _ message: Region<UInt8>, on rung: Rung, thenHold milliseconds: UInt32,
    _ channel: inout some Channel & ~Copyable
  ) {
    channel.play(message, on: rung)
    hold(for: milliseconds)
  }
}
