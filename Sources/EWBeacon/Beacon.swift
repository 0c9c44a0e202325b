import EWBase
import EWModem

/// Plays an address and its current code, again and again.
///
/// Each poll plans the next frame from the clock alone, and `pull` counts down the samples until it
/// starts. So polls may be far apart and the clock may jump: the current frame ends whole, and the
/// new time then applies. A beacon that is no longer polled plays at most one more frame.
public struct Beacon: ~Copyable {
  /// A frame may start this many milliseconds late, so that jitter in the clock does not skip it.
  /// This is well under a frame's length, so that no frame is played twice.
  private static var grace: Int { 500 }

  public let rate: SampleRate
  private let signer: Signer
  /// A single element, kept in the arena so that reading the beacon does not copy it to the stack.
  private let senders: Region<Sender>
  private let nextPayload: Region<UInt8>
  /// The samples until the next frame, if one is planned.
  private var wait: Int?

  /// The arena's memory must be zero.
  public init(_ signer: Signer, _ rate: SampleRate, in arena: inout Arena) {
    (self.signer, self.rate) = (signer, rate)
    senders = arena.take(1) {
      Sender(ProfileSet(.silentFar), rate, longest: Announcement.bytes, in: &$1)
    }
    nextPayload = arena.take(Announcement.bytes)
  }

  public mutating func setVolume(_ percent: UInt32) throws(Failure) {
    try senders[0].setVolume(percent)
  }

  /// `now` is when the next sample to be pulled will sound.
  public mutating func poll(at now: Moment) {
    let (hertz, playing) = (Int(rate.hertz), senders[0].remaining)
    let grace = wait == nil && playing == 0 ? 0 : Self.grace
    var (step, elapsed) = (now.step, now.milliseconds)
    while true {
      let announcement = Announcement(address: signer.address, code: signer.code(of: step))
      let earliest = elapsed + playing * 1000 / hertz - grace
      if let start = Schedule(announcement, step: step).firstStart(from: earliest) {
        announcement.write(to: nextPayload)
        wait = max((start - elapsed) * hertz / 1000, playing)
        return
      }
      (step, elapsed) = (step + 1, elapsed - Moment.stepMilliseconds)
    }
  }

  /// Fills all of `samples`, and returns how many of them belong to frames.
  public mutating func pull(into samples: Region<Int16>) -> Int {
    guard let left = wait, left < samples.count else {
      wait? -= samples.count
      return play(into: samples)
    }
    let before = play(into: samples.prefix(left))
    wait = nil
    // This cannot fail: the rate was checked, and the wait outlasted the last frame.
    try? senders[0].start(nextPayload, on: .silentFar)
    return before + play(into: samples.dropFirst(left))
  }

  /// This is `mutating` only because Swift would copy a borrowed beacon, and its key, to the stack.
  private mutating func play(into samples: Region<Int16>) -> Int {
    let count = senders[0].pull(into: samples)
    samples.dropFirst(count).fill(with: 0)
    return count
  }
}
