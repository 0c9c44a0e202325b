import EWABI
import EWTypes

private let keyBytes = MemoryLayout<ew_key>.size

private func checkKeyLength(_ count: Int) throws {
  guard count == keyBytes else { throw Problem("a key has \(keyBytes) bytes, not \(count)") }
}

struct PublicKey: Equatable {
  let bytes: [UInt8]

  init(bytes: [UInt8]) throws {
    try checkKeyLength(bytes.count)
    self.bytes = bytes
  }

  init(_ key: ew_key) { bytes = withUnsafeBytes(of: key) { Array($0) } }

  var raw: ew_key { bytes.withUnsafeBytes { $0.loadUnaligned(as: ew_key.self) } }
}

/// An issuer's key, a terminal's key, or a device secret.
struct SecretKey {
  let secret: Secret

  init(_ secret: Secret) throws {
    try checkKeyLength(secret.bytes.count)
    self.secret = secret
  }

  static func random() throws -> SecretKey { try SecretKey(.random(count: keyBytes)) }

  var pointer: UnsafePointer<ew_key> { UnsafePointer(secret.pointer(to: ew_key.self)) }

  /// The key by which wallets trust the issuer that holds this secret.
  func issuerKey() throws -> PublicKey { try derive(ew_issuer_public_key) }

  /// The key that an issuer certifies for the terminal that holds this secret.
  func terminalKey() throws -> PublicKey { try derive(ew_service_public_key) }

  /// The key that the holder of this secret gives to a contact.
  func pairingKey() throws -> PublicKey { try derive(ew_contact_public_key) }

  private func derive(_ function: (UnsafePointer<ew_key>?, UnsafeMutablePointer<ew_key>?) -> Int32)
    throws -> PublicKey
  {
    var key = ew_key()
    try checked(function(pointer, &key))
    return PublicKey(key)
  }
}

/// What a certificate says of a terminal.
struct Identity: Equatable {
  var name: String
  var merchantID: String
  var terminalID: String
  var lastDay: Day
  var key: PublicKey
}

extension Identity {
  init(_ raw: ew_identity) {
    self.init(
      name: String(field: raw.name), merchantID: String(field: raw.merchant_id),
      terminalID: String(field: raw.terminal_id), lastDay: Day(number: raw.last_day),
      key: PublicKey(raw.key))
  }
}

struct Certificate: Equatable {
  let bytes: [UInt8]

  /// Checks it as a wallet would.
  func identity(trusting issuers: [PublicKey], today: Day = .today) throws -> Identity {
    var raw = ew_identity()
    raw.size = structSize(ew_identity.self)
    try checked(
      ew_certificate_check(
        bytes, bytes.count, issuers.map(\.raw), issuers.count, today.number, &raw))
    guard raw.application == EW_APPLICATION_PAYMENT else {
      throw Problem(code: EW_ERROR_APPLICATION)
    }
    return Identity(raw)
  }
}

extension Certificate {
  /// Allows a terminal to take payments.
  init(issuing identity: Identity, with issuer: SecretKey) throws {
    var raw = try ew_identity(identity)
    let capacity = Int(EW_CERTIFICATE_MAX_SIZE)
    bytes = try [UInt8](unsafeUninitializedCapacity: capacity) { buffer, count in
      try checked(ew_certificate_issue(issuer.pointer, &raw, buffer.baseAddress, capacity, &count))
    }
  }
}
