import Glibc

/// A day of the calendar, as the number YYYYMMDD. The core checks it where it is used.
struct Day: Equatable {
  let number: UInt32

  /// In the local time zone.
  static var today: Day {
    var (now, local) = (time(nil), tm())
    localtime_r(&now, &local)
    let (year, month) = (Int(local.tm_year) + 1900, Int(local.tm_mon) + 1)
    return Day(number: UInt32(clamping: year * 10000 + month * 100 + Int(local.tm_mday)))
  }

  var year: Int { Int(number / 10000) }
}
