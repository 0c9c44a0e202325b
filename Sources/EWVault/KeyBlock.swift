import EWBase
import EWCrypto

/// A vault's key, wrapped under a password:
///
///     version (1)  rounds (4)  salt (16)  sealed key (32)  tag (16)  check (4)
///
/// The check is an unkeyed hash, so that a damaged block is never reported as a wrong password.
public struct KeyBlock {
  public static var bytes: Int { 73 }
  public static var defaultRounds: UInt32 { 600_000 }
  /// A block with more rounds is refused, since unlocking it could take minutes.
  public static var maxRounds: UInt32 { 20_000_000 }
  public static var minRounds: UInt32 { 1000 }
  private static var version: UInt32 { 1 }
  private static var clearBytes: Int { 21 }

  private let block: Region<UInt8>

  public init(_ block: Region<UInt8>) throws(Failure) {
    guard block.count > 0 else { throw .vault }
    guard block[0] <= Self.version else { throw .version }
    guard block.count == Self.bytes, block[0] == Self.version,
      block.number(at: Self.bytes - 4, width: 4) == Self.check(of: block)
    else { throw .vault }
    self.block = block
    guard rounds >= Self.minRounds, rounds <= Self.maxRounds else { throw .vault }
  }

  public var rounds: UInt32 { block.number(at: 1, width: 4) }

  func unwrap(with password: Password) throws(Failure) -> Bytes<32> {
    var reader = ByteReader(block)
    let clear = reader.bytes(Self.clearBytes)
    var key: Bytes<32> = reader.array()
    let tag = reader.bytes(16)
    var sealed = key.mutableSpan
    let opens = GCM.open(
      &sealed, tag: tag.span, key: Self.wrappingKey(password, clear),
      nonce: Bytes<12>(repeating: 0), associated: clear.span)
    guard opens else { throw .password }
    return key
  }

  /// The salt depends on the key as well as the entropy. So even with a stuck random source, one
  /// wrapping key never seals two different keys, and a nonce of zero is safe.
  static func write(
    _ key: Bytes<32>, under password: Password, rounds: UInt32, entropy: Bytes<32>,
    to block: Region<UInt8>
  ) {
    let salt = HKDF.extract(salt: entropy.span, secret: key.span)
    publish(salt.span)
    var writer = ByteWriter(block)
    writer.add(version, width: 1)
    writer.add(rounds, width: 4)
    writer.add(salt.span.extracting(first: 16))
    let clear = writer.written
    // Sealed on the stack, so that the caller's buffer never holds the key.
    var copy = key
    var sealed = copy.mutableSpan
    let tag = GCM.seal(
      &sealed, key: wrappingKey(password, clear), nonce: Bytes<12>(repeating: 0),
      associated: clear.span)
    writer.add(copy.span)
    writer.add(tag.span)
    publish(writer.written.span)
    writer.add(check(of: block), width: 4)
  }

  private static func wrappingKey(_ password: Password, _ clear: Region<UInt8>) -> Bytes<32> {
    let (text, salt) = (password.bytes, clear.dropFirst(5))
    var key = Bytes<32>(repeating: 0)
    var output = key.mutableSpan
    PBKDF2.derive(
      password: text.span, salt: salt.span, rounds: clear.number(at: 1, width: 4), into: &output)
    return key
  }

  private static func check(of block: Region<UInt8>) -> UInt32 {
    SHA256.hash(block.prefix(bytes - 4).span).number(at: 0)
  }
}

/// A password as UTF-8. The caller must normalise it to NFC, whose tables are too large for the
/// core.
public struct Password {
  public static var minCharacters: Int { 8 }
  public static var maxBytes: Int { 1024 }

  let bytes: Region<UInt8>

  public init(_ bytes: Region<UInt8>) throws(Failure) {
    guard bytes.count <= Self.maxBytes else { throw .textTooLong }
    self.bytes = bytes
  }

  /// A new password, which must have at least `minCharacters` code points.
  public init(new bytes: Region<UInt8>) throws(Failure) {
    try self.init(bytes)
    var continuations: UInt32 = 0
    for i in bytes.indices { continuations &+= UInt32((bytes[i] &>> 7) & ~(bytes[i] &>> 6) & 1) }
    // Only the sign of this difference is revealed, so the count of characters stays secret.
    let shortfall = UInt32(bytes.count) &- continuations &- UInt32(Self.minCharacters)
    let isShort = Bytes<1>(repeating: UInt8(truncatingIfNeeded: shortfall &>> 31))
    guard isZero(isShort.span) else { throw .passwordTooShort }
  }
}
