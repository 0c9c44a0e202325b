/// A certificate issuer's signed list of all the terminals that it no longer vouches for.
public struct RevocationList: Equatable, Sendable {
  /// The most keys in one list.
  public static let maxKeys = Int(EW_MAX_REVOKED)

  /// Who signed it.
  public let issuer: PublicKey
  /// Higher than that of any earlier list.
  public let number: UInt32
  /// The revoked terminals' keys, as in their `Identity`.
  public let keys: [PublicKey]
  /// The signed list, to store or to put in a `Line`.
  public let bytes: [UInt8]

  /// Verifies a list. If you already hold one from the same issuer, pass it as `replacing` before
  /// you store the new one, because a wallet must never go back to an older list.
  ///
  /// - Throws: `revocations`, `version`, `untrusted`, `olderRevocations`, and `argument` if the
  ///   held list is from another issuer.
  public init(bytes: [UInt8], trusting issuers: [PublicKey], replacing held: Self? = nil) throws {
    var raw = ew_revocations()
    raw.size = structSize(ew_revocations.self)
    let old = held?.bytes ?? []
    keys = try bytes.withUnsafeBytes { list in
      try checked(
        ew_revocations_check(
          list.baseAddress, list.count, old, old.count, issuers.map(\.raw), issuers.count, &raw))
      return UnsafeBufferPointer(start: raw.keys, count: raw.count).map(PublicKey.init)
    }
    issuer = PublicKey(raw.issuer)
    number = raw.number
    self.bytes = bytes
  }

  /// Signs a list with a certificate issuer's key.
  ///
  /// - Throws: `key`, and `argument` above `maxKeys`.
  public init(revoking keys: [PublicKey], number: UInt32, with issuer: SecretKey) throws {
    let publicKey = try issuer.issuerKey()
    let signed = try Self.bytesToSign(revoking: keys, number: number, issuer: publicKey)
    var signature = ew_signature()
    try checked(issuer.withPointer { ew_issuer_sign($0, signed, signed.count, &signature) })
    try self.init(bytes: signed + Array(field: signature), trusting: [publicKey])
  }

  /// The bytes to sign with Ed25519 if the issuer's key is kept elsewhere. Append the signature to
  /// them to get the list's `bytes`.
  public static func bytesToSign(revoking keys: [PublicKey], number: UInt32, issuer: PublicKey)
    throws -> [UInt8]
  {
    try keys.map(\.raw).withUnsafeBufferPointer { keys in
      var raw = ew_revocations(
        size: structSize(ew_revocations.self), number: number, issuer: issuer.raw,
        keys: keys.baseAddress, count: keys.count)
      return try [UInt8](capacity: keyBytes * keys.count + Int(EW_LINE_MAX_SIZE)) {
        ew_revocations_prepare(&raw, $0, $1, $2)
      }
    }
  }
}
