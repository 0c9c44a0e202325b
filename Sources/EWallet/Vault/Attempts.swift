/// The wrong passwords in a row. After three there is a wait of 30 s, which doubles with each
/// further one up to a day.
public struct Attempts: Equatable, Sendable {
  /// How many there have been.
  public private(set) var failures: UInt64
  /// The time of the last one, in seconds.
  public private(set) var last: UInt64

  /// As it was stored, or with no arguments for none.
  public init(failures: UInt64 = 0, last: UInt64 = 0) {
    self.failures = failures
    self.last = last
  }

  /// Records an attempt as a failure before it is made. Store this value durably, then try the
  /// password, and store `Attempts()` if it was right.
  ///
  /// - Parameter now: Seconds on a clock that goes on while the device is off.
  /// - Returns: Nil if the password may be tried, or else the seconds to wait. Store this value
  ///   in either case.
  public mutating func count(now: UInt64) -> Int? {
    var raw = ew_attempts(failures: failures, last: last)
    var wait: UInt32 = 0
    let result = ew_vault_attempt(&raw, now, &wait)
    self = Attempts(failures: raw.failures, last: raw.last)
    return result == EW_OK ? nil : Int(wait)
  }
}
