import Glibc

/// A point in time, shown in the machine's time zone.
package struct Timestamp: Comparable, Sendable {
  /// Since 1970.
  package let milliseconds: Int

  package init(milliseconds: Int) { self.milliseconds = milliseconds }

  package static var now: Timestamp {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(milliseconds: 1000 * time.tv_sec + time.tv_nsec / 1_000_000)
  }

  package var seconds: Int { milliseconds / 1000 }
  /// The same time in the type that the beacon functions take.
  package var unixMilliseconds: UInt64 { UInt64(clamping: milliseconds) }

  package func adding(seconds: Double) -> Timestamp {
    Timestamp(milliseconds: milliseconds + Int((1000 * seconds).rounded()))
  }

  /// Such as 2029-04-30.
  package var date: String { formatted("%Y-%m-%d") }

  /// Such as 2029-04-30 14:05:09, which spreadsheets read too.
  package var dateAndTime: String { formatted("%Y-%m-%d %H:%M:%S") }

  /// RFC 3339, such as 2029-04-30T14:05:09+02:00.
  package var stamp: String {
    let zone = formatted("%z")
    return formatted("%Y-%m-%dT%H:%M:%S") + zone.prefix(3) + ":" + zone.suffix(2)
  }

  package static func < (a: Timestamp, b: Timestamp) -> Bool { a.milliseconds < b.milliseconds }

  private func formatted(_ format: String) -> String {
    var (seconds, parts) = (seconds, tm())
    localtime_r(&seconds, &parts)
    var text = [UInt8](repeating: 0, count: 64)
    let count = strftime(&text, text.count, format, &parts)
    return String(decoding: text.prefix(count), as: UTF8.self)
  }
}
