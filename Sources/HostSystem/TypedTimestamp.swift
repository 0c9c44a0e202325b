import Glibc

extension Timestamp {
  /// Parses seconds since 1970, with or without an @, or an RFC 3339 date and time. The latter may
  /// have a space for the T, and may lack the seconds. A time without a zone is local.
  package init?(typed text: String) {
    let parts = /(.*?)(?:[.,](\d*))?(?: ?(Z|UTC|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?))? ?/
    guard text.allSatisfy(\.isASCII), let match = text.uppercased().wholeMatch(of: parts) else {
      return nil
    }
    let (_, time, fraction, zone) = match.output
    // Fewer digits are more likely a date or a time of day.
    let count = zone == nil ? time.wholeMatch(of: /@?(\d{9,11})/).flatMap { Int($0.1) } : nil
    guard let seconds = count ?? Self.seconds(at: time, in: zone), seconds >= 0 else { return nil }
    self.init(milliseconds: 1000 * seconds + (Int(((fraction ?? "") + "000").prefix(3)) ?? 0))
  }

  private static func seconds(at time: Substring, in zone: Substring?) -> Int? {
    guard time.wholeMatch(of: /\d{4}-\d\d?-\d\d?[T ]\d\d?(?::\d\d?){1,2}/) != nil else {
      return nil
    }
    var given = Array((time.split { !$0.isNumber }.compactMap { Int32($0) } + [0]).prefix(6))
    (given[0], given[1]) = (given[0] - 1900, given[1] - 1)
    var parts = tm()
    (parts.tm_year, parts.tm_mon, parts.tm_mday) = (given[0], given[1], given[2])
    (parts.tm_hour, parts.tm_min, parts.tm_sec, parts.tm_isdst) = (given[3], given[4], given[5], -1)
    let seconds = zone.map { timegm(&parts) - secondsEast($0) } ?? mktime(&parts)
    // timegm and mktime normalise a time that does not exist, such as 30 February. So the time is
    // refused if any field has changed.
    let found = [parts.tm_year, parts.tm_mon, parts.tm_mday, parts.tm_hour, parts.tm_min]
    return given == found + [parts.tm_sec] ? seconds : nil
  }

  /// From Z, UTC, +02, +0200 or +02:00.
  private static func secondsEast(_ zone: Substring) -> Int {
    let time = Int((zone.filter(\.isNumber) + "0000").prefix(4)) ?? 0
    return (zone.first == "-" ? -60 : 60) * (time / 100 * 60 + time % 100)
  }
}
