import EWBase

/// Limits password guesses. Each try is counted as a failure before it is made, so that cutting the
/// power at the right moment gives no free guess.
public struct Attempts: Sendable {
  private static var free: UInt32 { 3 }
  private static var firstWait: UInt32 { 30 }
  private static var longestWait: UInt32 { 24 * 3600 }

  public private(set) var failures: UInt32
  /// The time of the last try, in seconds on any clock that runs while the device is off.
  public private(set) var last: UInt64

  public init(failures: UInt32, last: UInt64) { (self.failures, self.last) = (failures, last) }

  /// Counts a try and returns 0, or returns the seconds until one is allowed.
  public mutating func begin(at now: UInt64) -> UInt32 {
    // A clock that was set back starts the wait afresh, rather than making it endless.
    last = min(last, now)
    if failures >= Self.free {
      // The wait doubles with each failure. Twelve doublings of 30 s already exceed a day.
      let wait = min(Self.firstWait << min(failures - Self.free, 12), Self.longestWait)
      if now - last < wait.wide { return wait - (now - last).low }
    }
    (failures, last) = (min(failures, .max - 1) + 1, now)
    return 0
  }
}
