/// A certificate that the issuer has signed.
struct CertificateRow: Row {
  static let table = Table.certificates

  let time: Timestamp
  let certificate: Certificate
  /// The certificate already holds this and the last day. Both are stored too, because version 0.1
  /// needs them to read the row.
  private let request: [UInt8]

  init(_ certificate: Certificate, for request: CertificateRequest) throws {
    (time, self.certificate, self.request) = (.now, certificate, try request.line().bytes)
  }

  init(_ fields: Fields) throws {
    guard let certificate = try? Certificate(bytes: fields.bytes("certificate")) else {
      throw Fields.Unreadable()
    }
    self.certificate = certificate
    (time, request) = try (Timestamp(milliseconds: fields.number("time")), fields.bytes("request"))
  }

  var identity: Identity { certificate.identity }

  var fields: Fields {
    Fields().with("time", time.milliseconds).with("last day", identity.lastDay.number)
      .with("request", request).with("certificate", certificate.bytes)
  }
}

extension Certificate {
  func hasExpired() throws -> Bool { try identity.lastDay < .today() }
}
