import EWBase
import EWCrypto

/// Seals rows for the caller to store, under one random key:
///
///     version (1)  nonce (12)  AES-256-GCM of the row  tag (16)
///
/// A row opens only with the table and id that it was sealed for.
public struct Vault: ~Copyable {
  public static var overhead: Int { 29 }
  private static var version: UInt32 { 1 }

  private var isUnlocked = false
  private var rowKey = Bytes<32>(repeating: 0)
  private var nonceKey = Bytes<32>(repeating: 0)

  public init() {}

  /// Makes a new key, writes its block, and leaves the vault unlocked.
  public mutating func create(
    _ password: Password, rounds: UInt32, entropy: Bytes<32>, block: Region<UInt8>
  ) throws(Failure) {
    try Self.check(rounds)
    // Should the random source be stuck, the key is still no weaker than the password.
    let text = password.bytes
    var key = Bytes<32>(repeating: 0)
    var output = key.mutableSpan
    PBKDF2.derive(password: text.span, salt: entropy.span, rounds: rounds, into: &output)
    KeyBlock.write(key, under: password, rounds: rounds, entropy: entropy, to: block)
    adopt(key)
  }

  /// A wrong password leaves it as it was.
  public mutating func unlock(_ block: KeyBlock, _ password: Password) throws(Failure) {
    adopt(try block.unwrap(with: password))
  }

  /// Wraps the same key afresh, so that no row changes.
  public static func changePassword(
    of block: KeyBlock, from old: Password, to new: Password, rounds: UInt32, entropy: Bytes<32>,
    newBlock: Region<UInt8>
  ) throws(Failure) {
    try check(rounds)
    let key = try block.unwrap(with: old)
    KeyBlock.write(key, under: new, rounds: rounds, entropy: entropy, to: newBlock)
  }

  /// `sealed` is `overhead` bytes longer than `row`, and may overlap it.
  public func seal(
    _ row: Region<UInt8>, table: UInt32, id: UInt64, entropy: Bytes<32>, to sealed: Region<UInt8>
  ) throws(Failure) {
    guard isUnlocked else { throw .order }
    let place = Self.place(table: table, id: id)
    // The nonce is hedged: even with a stuck random source, it repeats only for an identical row.
    var hedge = HMAC(key: nonceKey.span)
    hedge.update(entropy.span)
    hedge.update(place.span)
    hedge.update(row.span)
    let digest = hedge.finish()
    let nonce = Bytes<12> { digest[$0] }

    sealed.dropFirst(13).copy(from: row)
    var writer = ByteWriter(sealed)
    writer.add(Self.version, width: 1)
    writer.add(nonce.span)
    let tag = writer.reserve(row.count).withMutableSpan {
      GCM.seal(&$0, key: rowKey, nonce: nonce, associated: place.span)
    }
    writer.add(tag.span)
    publish(sealed.span)
  }

  /// The length of the plaintext row inside `sealed`.
  public static func length(of sealed: Region<UInt8>) throws(Failure) -> Int {
    guard sealed.count >= overhead, sealed[0] > 0 else { throw .vault }
    guard sealed[0] == version else { throw .version }
    return sealed.count - overhead
  }

  /// `row` must have `length(of: sealed)` bytes, and may overlap `sealed`.
  public func open(_ sealed: Region<UInt8>, table: UInt32, id: UInt64, to row: Region<UInt8>)
    throws(Failure)
  {
    guard isUnlocked else { throw .order }
    var reader = ByteReader(sealed.dropFirst(1))
    let nonce: Bytes<12> = reader.array()
    let body = reader.bytes(row.count)
    let tag: Bytes<16> = reader.array()
    let place = Self.place(table: table, id: id)
    row.copy(from: body)
    let opens = row.withMutableSpan {
      GCM.open(&$0, tag: tag.span, key: rowKey, nonce: nonce, associated: place.span)
    }
    guard opens else { throw .vault }
  }

  private mutating func adopt(_ key: Bytes<32>) {
    func subkey(_ label: StaticString) -> Bytes<32> {
      let info = Region(text: label)
      var subkey = Bytes<32>(repeating: 0)
      var output = subkey.mutableSpan
      HKDF.expand(key: key.span, info: info.span, into: &output)
      return subkey
    }
    (rowKey, nonceKey, isUnlocked) = (subkey("eWallet rows"), subkey("eWallet nonces"), true)
  }

  private static func check(_ rounds: UInt32) throws(Failure) {
    guard rounds >= KeyBlock.minRounds, rounds <= KeyBlock.maxRounds else { throw .argument }
  }

  /// GCM's associated data, which binds a row to its table and id.
  private static func place(table: UInt32, id: UInt64) -> Bytes<13> {
    withBuffer(Bytes<13>.self) { buffer in
      var writer = ByteWriter(buffer)
      writer.add(version, width: 1)
      writer.add(table, width: 4)
      writer.add(wide: id, width: 8)
      var reader = ByteReader(buffer)
      return reader.array()
    }
  }
}
