/// Seals rows under a key that a password guards. Storing the key block and the rows is up to you.
/// Letting go of it locks it, and wipes the key.
///
/// A password is UTF-8 of at least 8 characters and at most 1024 bytes. Normalise it to NFC first,
/// so that an accent is the same however it is typed.
public final class Vault {
  /// Rounds of PBKDF2 that suit a desktop or a phone. 1,000 to 20,000,000 may be given.
  public static let defaultRounds = Int(EW_VAULT_ROUNDS)

  /// The key, sealed under the password.
  public let keyBlock: [UInt8]
  private let object: CoreObject

  /// Makes a new key. Store its `keyBlock`.
  ///
  /// - Throws: `passwordTooShort`, `textTooLong`, and `argument` for the rounds.
  public init(newWith password: Secret, rounds: Int = defaultRounds) throws {
    let object = try Self.locked()
    keyBlock = try SecretKey.random().withPointer { entropy in
      try password.withUnsafeBytes { text in
        try [UInt8](capacity: EW_VAULT_BLOCK_MAX_SIZE) {
          ew_vault_create(
            object.handle, text.baseAddress, text.count, unsigned(rounds), entropy, $0, $1, $2)
        }
      }
    }
    self.object = object
  }

  /// Unlocks a stored key block. Count the try with `Attempts` first.
  ///
  /// - Throws: `password`, `textTooLong`, `vault` for a damaged block, and `version`.
  public init(keyBlock: [UInt8], password: Secret) throws {
    self.keyBlock = keyBlock
    object = try Self.locked()
    try checked(
      password.withUnsafeBytes {
        ew_vault_unlock(object.handle, keyBlock, keyBlock.count, $0.baseAddress, $0.count)
      })
  }

  /// A new block for the same key, to store in place of the old one. The rows stay as they are. It
  /// throws what the two initialisers do.
  public static func changePassword(
    of keyBlock: [UInt8], from old: Secret, to new: Secret, rounds: Int = defaultRounds
  ) throws -> [UInt8] {
    try SecretKey.random().withPointer { entropy in
      try old.withUnsafeBytes { old in
        try new.withUnsafeBytes { new in
          try [UInt8](capacity: EW_VAULT_BLOCK_MAX_SIZE) {
            ew_vault_change_password(
              keyBlock, keyBlock.count, old.baseAddress, old.count, new.baseAddress, new.count,
              unsigned(rounds), entropy, $0, $1, $2)
          }
        }
      }
    }
  }

  /// Seals a row for one `table` and one `id`, which are numbers of your own. Never give a deleted
  /// row's id to another. The row's length is not hidden.
  ///
  /// - Throws: `tooLong` above a mebibyte.
  public func seal(_ row: Secret, table: UInt32, id: UInt64) throws -> [UInt8] {
    try SecretKey.random().withPointer { try seal(row, table: table, id: id, entropy: $0) }
  }

  /// - Throws: `vault` if it was altered, or is of another vault, table or id; and `version`.
  public func open(_ sealed: [UInt8], table: UInt32, id: UInt64) throws -> Secret {
    try Secret(capacity: sealed.count) {
      ew_vault_open(object.handle, table, id, sealed, sealed.count, $0, $1, $2)
    }
  }

  /// A keyed hash of 12 bytes, by which a row can be found without opening the others.
  ///
  /// - Throws: `tooLong` above a mebibyte.
  public func tag(_ text: String) throws -> [UInt8] {
    // A row sealed with all-zero entropy has a keyed hash as its nonce, in bytes 1 to 12.
    var none = ew_key()
    return Array(try seal(Secret(text.utf8), table: 0, id: 0, entropy: &none)[1...12])
  }

  private func seal(_ row: Secret, table: UInt32, id: UInt64, entropy: UnsafePointer<ew_key>) throws
    -> [UInt8]
  {
    try row.withUnsafeBytes { row in
      try [UInt8](capacity: row.count + Int(EW_VAULT_OVERHEAD)) {
        ew_vault_seal(object.handle, table, id, entropy, row.baseAddress, row.count, $0, $1, $2)
      }
    }
  }

  private static func locked() throws -> CoreObject {
    try CoreObject(size: { ew_vault_size(&$0) }, initialize: { ew_vault_init($0, $1, &$2) })
  }
}
