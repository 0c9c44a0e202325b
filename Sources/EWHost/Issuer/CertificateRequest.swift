import EWABI
import EWTypes

import struct EWBase.Region
import struct EWExchange.Applicant

/// What a merchant asks an issuer to certify. The issuer chooses the last day.
struct CertificateRequest {
  let identity: Identity
  /// As its line holds it.
  let bytes: [UInt8]

  init(identity: Identity) throws {
    var raw = try ew_identity(identity)
    var (text, size) = ([CChar](repeating: 0, count: Int(EW_LINE_MAX_SIZE)), 0)
    try checked(ew_request_format(&raw, &text, text.count, &size))
    (self.identity, bytes) = (identity, ParsedLine(text.map(UInt8.init)).bytes)
  }

  /// Unlike `ew_request_parse`, this lets a bad field through, to be named or replaced.
  init(bytes: [UInt8]) throws {
    let malformed = Problem("the request is not well formed")
    func copy(_ part: Region<UInt8>) -> [UInt8] { part.indices.map { part[$0] } }
    func text(_ part: Region<UInt8>) throws -> String {
      guard let text = String(validating: copy(part), as: UTF8.self) else { throw malformed }
      return text
    }
    self.bytes = bytes
    var bytes = bytes
    identity = try bytes.withUnsafeMutableBufferPointer { buffer in
      guard let start = buffer.baseAddress,
        let parts = try? Applicant.Parts(Region(start, count: buffer.count))
      else { throw malformed }
      return try Identity(
        name: text(parts.name), merchantID: text(parts.merchantID),
        terminalID: text(parts.terminalID), lastDay: .today, key: PublicKey(bytes: copy(parts.key)))
    }
  }
}

extension ew_identity {
  /// Of a terminal that takes payments.
  init(_ identity: Identity) throws {
    self.init()
    (size, application) = (structSize(Self.self), EW_APPLICATION_PAYMENT)
    (last_day, key) = (identity.lastDay.number, identity.key.raw)
    try identity.name.copy(to: &name, named: "the merchant's name")
    try identity.merchantID.copy(to: &merchant_id, named: "the merchant id")
    try identity.terminalID.copy(to: &terminal_id, named: "the terminal id")
  }
}
