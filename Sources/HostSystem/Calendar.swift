import EWallet
import Glibc

extension Day {
  /// Today's date in the local time zone. Throws if the clock was never set, since every expiry
  /// check would then be wrong.
  package static func today() throws -> Day {
    var (now, local) = (Timestamp.now.seconds, tm())
    localtime_r(&now, &local)
    guard Day(local) >= .earliest else {
      throw Problem(
        "this machine's clock is not set: it says \(Day(local))",
        advice: "Set the date, and try again.")
    }
    return Day(local)
  }

  /// Such as 2029-04-30, 2029/4/30 or 20290430. Nil if the calendar has no such day.
  package init?(typed text: String) {
    guard
      let match = text.wholeMatch(of: /(\d{4})(\d\d)(\d\d)/)
        ?? text.wholeMatch(of: /(\d{4})[-\/.](\d\d?)[-\/.](\d\d?)/),
      let year = Int(match.1), let month = Int(match.2), let day = Int(match.3)
    else { return nil }
    self.init(year: year, month: month, day: day)
    guard adding(days: 0) == self else { return nil }
  }

  package func adding(days: Int) -> Day {
    var parts = tm()
    parts.tm_year = Int32(year - 1900)
    parts.tm_mon = Int32(month - 1)
    parts.tm_mday = Int32(day + days)
    timegm(&parts)  // carries days over into months and years
    return Day(parts)
  }

  private init(_ parts: tm) {
    self.init(
      year: Int(parts.tm_year) + 1900, month: Int(parts.tm_mon) + 1, day: Int(parts.tm_mday))
  }
}
