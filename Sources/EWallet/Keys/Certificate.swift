/// What a certificate says of a terminal.
public struct Identity: Equatable, Sendable {
  /// The business, as the payer is shown it.
  public let name: String
  /// The acquirer's id for the business.
  public let merchantID: String
  /// The acquirer's id for this till.
  public let terminalID: String
  /// The last day on which it is valid.
  public let lastDay: Day
  /// The terminal's key.
  public let key: PublicKey

  init(_ raw: ew_identity) {
    name = String(field: raw.name)
    merchantID = String(field: raw.merchant_id)
    terminalID = String(field: raw.terminal_id)
    lastDay = Day(number: raw.last_day)
    key = PublicKey(raw.key)
  }
}

/// A certificate issuer's signed statement that a terminal may take payments. Its signature has
/// been verified, but it may have expired, and anyone can be an issuer. Use `check` to find out
/// whether a wallet would accept it.
public struct Certificate: Equatable, Sendable {
  /// The most issuers that a wallet can trust.
  public static let maxIssuers = Int(EW_MAX_ISSUERS)

  /// Who signed it.
  public let issuer: PublicKey
  /// What was signed.
  public let identity: Identity
  /// As a terminal plays it, without the issuer's key.
  let signed: [UInt8]

  /// Reads what `bytes` gave, or what a `Line` of the kind `certificate` holds.
  ///
  /// - Throws: `key`, `version`, `certificate`, `untrusted`, and `application` if it is not for
  ///   payments.
  public init(bytes: [UInt8]) throws {
    issuer = try PublicKey(bytes: Array(bytes.prefix(keyBytes)))
    signed = Array(bytes.dropFirst(keyBytes))
    identity = try Self.check(signed, trusting: [issuer], today: .earliest)
  }

  /// Signs a request with an issuer's key. Anyone can write a request, so make sure who sent it.
  ///
  /// - Throws: `key`, `date`, `text` and `textTooLong`.
  public init(issuing request: CertificateRequest, until lastDay: Day, with issuer: SecretKey)
    throws
  {
    var raw = try request.raw(until: lastDay)
    let signed = try issuer.withPointer { key in
      try [UInt8](capacity: EW_CERTIFICATE_MAX_SIZE) { ew_certificate_issue(key, &raw, $0, $1, $2) }
    }
    try self.init(bytes: issuer.issuerKey().bytes + signed)
  }

  /// Finishes a certificate whose `bytesToSign` were signed elsewhere.
  ///
  /// - Throws: what `bytesToSign` does, and `certificate` if the signature is wrong.
  public init(
    issuing request: CertificateRequest, until lastDay: Day, issuer: PublicKey, signature: [UInt8]
  ) throws {
    guard signature.count == MemoryLayout<ew_signature>.size else { throw EWalletError.certificate }
    var (raw, key) = (try request.raw(until: lastDay), issuer.raw)
    var signature = signature.withUnsafeBytes { $0.loadUnaligned(as: ew_signature.self) }
    let signed = try [UInt8](capacity: EW_CERTIFICATE_MAX_SIZE) {
      ew_certificate_finish(&key, &raw, &signature, $0, $1, $2)
    }
    try self.init(bytes: issuer.bytes + signed)
  }

  /// The bytes to sign with Ed25519 if the issuer's key is kept elsewhere, such as in a hardware
  /// security module.
  ///
  /// - Throws: `key`, `date`, `text` and `textTooLong`.
  public static func bytesToSign(
    issuing request: CertificateRequest, until lastDay: Day, issuer: PublicKey
  ) throws -> [UInt8] {
    var (raw, key) = (try request.raw(until: lastDay), issuer.raw)
    return try [UInt8](capacity: EW_CERTIFICATE_MAX_SIZE) {
      ew_certificate_prepare(&key, &raw, $0, $1, $2)
    }
  }

  /// The issuer's key and then the certificate, to store or to put in a `Line`.
  public var bytes: [UInt8] { issuer.bytes + signed }

  /// Checks it as a wallet would.
  ///
  /// - Throws: `untrusted`, `certificateExpired`, `clock` and `date`.
  public func check(trusting issuers: [PublicKey], today: Day) throws {
    _ = try Self.check(signed, trusting: issuers, today: today)
  }

  private static func check(_ signed: [UInt8], trusting issuers: [PublicKey], today: Day) throws
    -> Identity
  {
    var raw = ew_identity()
    raw.size = structSize(ew_identity.self)
    let keys = issuers.map(\.raw)
    try checked(ew_certificate_check(signed, signed.count, keys, keys.count, today.number, &raw))
    guard raw.application == EW_APPLICATION_PAYMENT else { throw EWalletError.application }
    return Identity(raw)
  }
}
