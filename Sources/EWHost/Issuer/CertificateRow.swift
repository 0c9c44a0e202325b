import Glibc

/// A certificate that the issuer has signed.
struct CertificateRow: Row {
  static let table = Table.certificates

  let time: Moment
  let identity: Identity
  private let request: CertificateRequest
  /// As its file holds it: the issuer's public key, and then the certificate.
  let bytes: [UInt8]

  init(time: Moment, identity: Identity, bytes: [UInt8]) throws {
    request = try CertificateRequest(identity: identity)
    (self.time, self.identity, self.bytes) = (time, identity, bytes)
  }

  var isExpired: Bool { identity.lastDay.number < Day.today.number }

  var fields: Fields {
    Fields().with("time", time.milliseconds).with("last day", identity.lastDay.number)
      .with("request", request.bytes).with("certificate", bytes)
  }
}

extension CertificateRow {
  init(_ fields: Fields) throws {
    guard var identity = try? CertificateRequest(bytes: fields.bytes("request")).identity else {
      throw Fields.Unreadable()
    }
    identity.lastDay = Day(number: try fields.number("last day"))
    try self.init(
      time: Moment(milliseconds: fields.number("time")), identity: identity,
      bytes: fields.bytes("certificate"))
  }
}

extension Day {
  /// Such as 2029-04-30, 2029/4/30 or 20290430. Nil if the calendar has no such day.
  init?(typed text: String) {
    let parts = text.split(omittingEmptySubsequences: false) { "-/.".contains($0) }
    let widths = parts.map(\.count)
    let numbers = parts.compactMap { UInt32($0) }
    guard numbers.count == parts.count else { return nil }
    if widths == [8] {
      self.init(number: numbers[0])
    } else if widths.count == 3, widths[0] == 4, widths[1] <= 2, widths[2] <= 2 {
      self.init(number: 10000 * numbers[0] + 100 * numbers[1] + numbers[2])
    } else {
      return nil
    }
    guard adding(days: 0) == self else { return nil }
  }

  func adding(days: Int) -> Day {
    var parts = tm()
    (parts.tm_year, parts.tm_mon) = (Int32(year - 1900), Int32(number / 100 % 100) - 1)
    parts.tm_mday = Int32(number % 100) + Int32(days)
    timegm(&parts)  // carries days over into months and years
    let sum = 10000 * (parts.tm_year + 1900) + 100 * (parts.tm_mon + 1) + parts.tm_mday
    return Day(number: UInt32(clamping: sum))
  }

  /// Such as 2029-04-30.
  var text: String {
    let digits = String(number)
    return "\(digits.prefix(4))-\(digits.dropFirst(4).prefix(2))-\(digits.suffix(2))"
  }
}
