import EWABI
import EWTypes

/// The core's vault object. Functions that return a number return a result of the C interface.
final class VaultKey {
  private let core: CoreObject

  init() throws {
    let size = Int(EW_VAULT_MAX_SIZE)
    core = try CoreObject(size: size) { ew_vault_init($0, size, &$1) }
  }

  deinit { _ = ew_vault_wipe(core.handle) }

  /// Returns the new key's block.
  func create(_ password: Password) throws -> [UInt8] {
    var (block, length) = ([UInt8](repeating: 0, count: Int(EW_VAULT_BLOCK_MAX_SIZE)), 0)
    var entropy = try Self.entropy()
    try checked(
      ew_vault_create(
        core.handle, password.bytes, password.bytes.count, EW_VAULT_ROUNDS, &entropy, &block,
        block.count, &length))
    return Array(block.prefix(length))
  }

  func unlock(_ block: [UInt8], _ password: Password) -> Int32 {
    ew_vault_unlock(core.handle, block, block.count, password.bytes, password.bytes.count)
  }

  static func rewrap(
    _ block: [UInt8], from old: Password, to new: Password, into out: inout [UInt8]
  )
    throws -> Int32
  {
    out = [UInt8](repeating: 0, count: Int(EW_VAULT_BLOCK_MAX_SIZE))
    var (entropy, length) = (try entropy(), 0)
    let result = ew_vault_change_password(
      block, block.count, old.bytes, old.bytes.count, new.bytes, new.bytes.count, EW_VAULT_ROUNDS,
      &entropy, &out, out.count, &length)
    out.removeLast(out.count - length)
    return result
  }

  func seal(_ row: [UInt8], table: Table, id: Int) throws -> [UInt8] {
    try seal(row, table: table.rawValue, id: id, entropy: Self.entropy())
  }

  /// A keyed hash: with no entropy, that is what a row's nonce is. No table has the number 0.
  func tag(_ text: String) throws -> [UInt8] {
    Array(try seal(Array(text.utf8), table: 0, id: 0, entropy: ew_key())[1...12])
  }

  private func seal(_ row: [UInt8], table: UInt32, id: Int, entropy: ew_key) throws -> [UInt8] {
    var sealed = [UInt8](repeating: 0, count: row.count + Int(EW_VAULT_OVERHEAD))
    var (entropy, length) = (entropy, 0)
    try checked(
      ew_vault_seal(
        core.handle, table, UInt64(truncatingIfNeeded: id), &entropy, row, row.count,
        &sealed, sealed.count, &length))
    return sealed
  }

  /// `row` must be as long as `sealed`, and is cut to what it holds.
  func open(_ sealed: [UInt8], table: Table, id: Int, into row: inout [UInt8]) -> Int32 {
    var length = 0
    let result = ew_vault_open(
      core.handle, table.rawValue, UInt64(truncatingIfNeeded: id), sealed, sealed.count, &row,
      row.count, &length)
    row.removeLast(row.count - length)
    return result
  }

  private static func entropy() throws -> ew_key {
    let secret = try Secret.random(count: MemoryLayout<ew_key>.size)
    return withExtendedLifetime(secret) { secret.pointer(to: ew_key.self).pointee }
  }
}
