let keyBytes = MemoryLayout<ew_key>.size

private func checkKeyLength(_ count: Int) throws {
  guard count == keyBytes else {
    throw EWalletError(EW_ERROR_KEY, "a key has \(keyBytes) bytes, not \(count)")
  }
}

/// The public key of an issuer, a terminal or a contact.
public struct PublicKey: Hashable, Sendable {
  /// The key's 32 bytes.
  public let bytes: [UInt8]

  /// - Throws: `key` unless there are 32 bytes.
  public init(bytes: [UInt8]) throws {
    try checkKeyLength(bytes.count)
    self.bytes = bytes
  }

  init(_ key: ew_key) { bytes = Array(field: key) }

  var raw: ew_key { bytes.withUnsafeBytes { $0.loadUnaligned(as: ew_key.self) } }
}

/// An issuer's, a terminal's or a beacon's key, a device secret, or the secret of one pairing. Give
/// each purpose a key of its own.
public struct SecretKey: Sendable {
  /// The key's bytes. Store them in a vault or a keychain.
  public let secret: Secret

  /// - Throws: `key` unless there are 32 bytes.
  public init(_ secret: Secret) throws {
    try checkKeyLength(secret.count)
    self.secret = secret
  }

  private init(unchecked secret: Secret) { self.secret = secret }

  /// A new key.
  public static func random() -> SecretKey { SecretKey(unchecked: .random(count: keyBytes)) }

  /// The key by which wallets trust the issuer that holds this secret.
  public func issuerKey() throws -> PublicKey { try derive(ew_issuer_public_key) }

  /// The key that an issuer certifies for the terminal that holds this secret.
  public func terminalKey() throws -> PublicKey { try derive(ew_service_public_key) }

  /// The key that the holder of this secret gives to a contact.
  public func pairingKey() throws -> PublicKey { try derive(ew_contact_public_key) }

  func withPointer<Value>(_ body: (UnsafePointer<ew_key>) throws -> Value) rethrows -> Value {
    try secret.withPointer(to: ew_key.self, body)
  }

  private func derive(_ function: (UnsafePointer<ew_key>?, UnsafeMutablePointer<ew_key>?) -> Int32)
    throws -> PublicKey
  {
    var key = ew_key()
    try checked(withPointer { function($0, &key) })
    return PublicKey(key)
  }
}
