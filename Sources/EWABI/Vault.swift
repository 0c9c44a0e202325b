// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWExchange
import EWTypes
import EWVault

/// `ew_vault *` in C.
public typealias VaultHandle = OpaquePointer

extension Vault: Resident { static var tag: UInt { 0x4557_5641 } }

/// Sets `*size` to the bytes of memory that a vault needs. A vault encrypts and authenticates rows
/// of data under a random key. The key block holds that key, encrypted under a password. Storing
/// the key block and the rows is up to you.
@_cdecl("ew_vault_size")
public func ew_vault_size(_ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in try aligned(size).pointee = Object.size { _ in Vault() } }
}

/// Sets up a locked vault in `memory`, and sets `*vault` to it.
///
/// Errors: EW_ERROR_MEMORY.
@_cdecl("ew_vault_init")
public func ew_vault_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ vault: UnsafeMutablePointer<VaultHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let vault = try output(vault, clearedTo: nil)
    vault.pointee = try Object.create(in: memory, size) { _ in Vault() }.handle
  }
}

/// Makes a new key from `entropy`, unlocks the vault with it, and writes the key block to store.
/// `*length` is set to the block's bytes, also when they do not fit.
///
/// A password is UTF-8 of at least 8 characters and at most 1024 bytes. Normalise it to NFC first,
/// so that an accent is the same however it is typed. `rounds` is the iteration count of
/// PBKDF2-HMAC-SHA256, from 1,000 to 20,000,000. Use EW_VAULT_ROUNDS if the device is fast enough.
///
/// Errors: EW_ERROR_PASSWORD_TOO_SHORT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT,
/// EW_ERROR_CAPACITY, and EW_ERROR_KEY for entropy of zeros.
@_cdecl("ew_vault_create")
public func ew_vault_create(
  _ vault: VaultHandle?, _ password: UnsafeRawPointer?, _ passwordLength: Int, _ rounds: UInt32,
  _ entropy: UnsafePointer<ew_key>?, _ block: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let block = try room(block, capacity, for: KeyBlock.bytes, length)
    try Object<Vault>(vault).state.pointee.create(
      Password(new: bytes(password, passwordLength)), rounds: rounds, entropy: secret(entropy),
      block: block)
  }
}

/// Unlocks the vault with a stored key block and its password. An error leaves the vault as it was.
///
/// Errors: EW_ERROR_PASSWORD, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_VAULT for a damaged block, and
/// EW_ERROR_VERSION for a newer one. The last two are found before the password is tried.
@_cdecl("ew_vault_unlock")
public func ew_vault_unlock(
  _ vault: VaultHandle?, _ block: UnsafeRawPointer?, _ length: Int, _ password: UnsafeRawPointer?,
  _ passwordLength: Int
) -> Int32 {
  secretly { () throws(Failure) in
    try Object<Vault>(vault).state.pointee.unlock(
      KeyBlock(bytes(block, length)), Password(bytes(password, passwordLength)))
  }
}

/// Writes a new key block for the same key, under another password or more rounds. Store it in
/// place of the old one; the rows stay as they are. The two blocks may be the same memory.
///
/// Errors: those of ew_vault_unlock() and ew_vault_create().
@_cdecl("ew_vault_change_password")
public func ew_vault_change_password(
  _ block: UnsafeRawPointer?, _ length: Int, _ oldPassword: UnsafeRawPointer?, _ oldLength: Int,
  _ newPassword: UnsafeRawPointer?, _ newLength: Int, _ rounds: UInt32,
  _ entropy: UnsafePointer<ew_key>?, _ newBlock: UnsafeMutableRawPointer?, _ capacity: Int,
  _ newBlockLength: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let newBlock = try room(newBlock, capacity, for: KeyBlock.bytes, newBlockLength)
    try Vault.changePassword(
      of: KeyBlock(bytes(block, length)), from: Password(bytes(oldPassword, oldLength)),
      to: Password(new: bytes(newPassword, newLength)), rounds: rounds, entropy: secret(entropy),
      newBlock: newBlock)
  }
}

/// Limits the rate of password guesses. Call it before each try, which it counts as wrong in
/// advance. Store `*attempts` durably, then try the password, and store zeros if it was right.
///
/// After three wrong passwords in a row there is a wait of 30 s, which doubles with each further
/// one up to a day. `now` is in seconds, on a clock that keeps running while the device is off.
///
/// Errors: EW_ERROR_LOCKED_OUT, with `*waitSeconds` set to the time left. Store `*attempts` then
/// too.
@_cdecl("ew_vault_attempt")
public func ew_vault_attempt(
  _ attempts: UnsafeMutablePointer<ew_attempts>?, _ now: UInt64,
  _ waitSeconds: UnsafeMutablePointer<UInt32>?
) -> Int32 {
  result { () throws(Failure) in
    let (stored, wait) = (try aligned(attempts), try output(waitSeconds, clearedTo: 0))
    let failures = min(stored.pointee.failures, UInt32.max.wide).low
    var attempts = Attempts(failures: failures, last: stored.pointee.last)
    wait.pointee = attempts.begin(at: now)
    stored.pointee = ew_attempts(failures: attempts.failures.wide, last: attempts.last)
    guard wait.pointee == 0 else { throw .lockedOut }
  }
}

/// Encrypts a row, and binds it to a `table` and an `id`, which are numbers of your own. Never
/// reuse a deleted row's id. `*sealedLength` is set to the row's length plus EW_VAULT_OVERHEAD,
/// also when that does not fit. The row's length is not hidden, so pad it if that matters.
///
/// Errors: EW_ERROR_ORDER while the vault is locked, EW_ERROR_CAPACITY, and EW_ERROR_TOO_LONG above
/// EW_VAULT_MAX_ROW.
@_cdecl("ew_vault_seal")
public func ew_vault_seal(
  _ vault: VaultHandle?, _ table: UInt32, _ id: UInt64, _ entropy: UnsafePointer<ew_key>?,
  _ row: UnsafeRawPointer?, _ length: Int, _ sealed: UnsafeMutableRawPointer?, _ capacity: Int,
  _ sealedLength: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let row = try bytes(row, length)
    guard length <= EW_VAULT_MAX_ROW else { throw .tooLong }
    let sealed = try room(sealed, capacity, for: length + Vault.overhead, sealedLength)
    try Object<Vault>(vault).state.pointee.seal(
      row, table: table, id: id, entropy: key(entropy), to: sealed)
  }
}

/// Opens a sealed row. `*length` is set to its bytes, also when they do not fit.
///
/// Errors: EW_ERROR_VAULT if it was altered, or is of another vault, table or id; EW_ERROR_VERSION,
/// EW_ERROR_ORDER while the vault is locked, EW_ERROR_CAPACITY.
@_cdecl("ew_vault_open")
public func ew_vault_open(
  _ vault: VaultHandle?, _ table: UInt32, _ id: UInt64, _ sealed: UnsafeRawPointer?,
  _ sealedLength: Int, _ row: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    _ = try output(length, clearedTo: 0)
    let sealed = try bytes(sealed, sealedLength)
    let row = try room(row, capacity, for: Vault.length(of: sealed), length)
    try Object<Vault>(vault).state.pointee.open(sealed, table: table, id: id, to: row)
  }
}

/// Locks the vault by overwriting its memory, which is then no longer an object.
@_cdecl("ew_vault_wipe")
public func ew_vault_wipe(_ vault: VaultHandle?) -> Int32 {
  result { () throws(Failure) in
    _ = try Object<Vault>(vault)
    wipe(try bytes(UnsafeRawPointer(vault), Object.size { _ in Vault() }))
  }
}
