import EWBase
import EWCrypto
import EWExchange

/// A number that stands for an account, and a key that proves each payment made with it. The keys
/// are derived as in EMV Book 2, annex A1, with AES-256.
public struct Token: BitwiseCopyable {
  /// Holds the stored form.
  public typealias Buffer = Bytes<50>
  private static var version: UInt32 { 1 }
  private static var lastCounter: UInt32 { 0xFFFF }

  /// Its number and expiry.
  public let card: Card
  /// Tells apart the tokens that have had this number: 0 to 99.
  public let sequence: UInt32
  /// The transaction counter (ATC) of its latest payment, or 0.
  public private(set) var counter: UInt32
  /// Zeros if it is in a key store.
  public var key: Bytes<32>

  public init(_ card: Card, sequence: UInt32, counter: UInt32, key: Bytes<32>) throws(Failure) {
    guard sequence < 100, counter <= Self.lastCounter else { throw .argument }
    (self.card, self.sequence, self.counter, self.key) = (card, sequence, counter, key)
  }

  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    guard reader.number(1) == Self.version else { throw .version }
    try self.init(
      Card(from: &reader, isWhole: false), sequence: reader.number(1), counter: reader.number(2),
      key: reader.array())
    guard reader.isIntact, reader.rest.count == 0 else { throw .lineDamaged }
  }

  public func write(to writer: inout ByteWriter) {
    writer.add(Self.version, width: 1)
    card.write(to: &writer, isWhole: false)
    writer.add(sequence, width: 1)
    writer.add(counter, width: 2)
    writer.add(key.span)
  }

  /// The counter never wraps, since a bank refuses one that it has seen.
  public func nextCounter() throws(Failure) -> UInt32 {
    guard counter < Self.lastCounter else { throw .tokenSpent }
    return counter + 1
  }

  /// Derives a token's key as in A1.4.3, option C. The digits of the number and the sequence are
  /// padded on the left with zeros to make one block. That block and its complement are encrypted
  /// under the bank's master key.
  public static func key(number: Digits<19>, sequence: UInt32, master: Bytes<32>) -> Bytes<32> {
    var blocks = Bytes<32>(repeating: 0)
    blocks[15] = UInt8(sequence / 10 * 16 + sequence % 10)
    for place in 0..<number.count {
      let digit = number.character(number.count - 1 - place) & 15
      blocks[14 - place / 2] |= place % 2 == 0 ? digit : digit << 4
    }
    for i in 0..<16 { blocks[16 + i] = ~blocks[i] }
    return ECB.encrypt(blocks, key: master)
  }

  /// A1.3.1: these two blocks, encrypted under the token's key, are one payment's session key.
  public static func sessionBlocks(counter: UInt32) -> Bytes<32> {
    var blocks = Bytes<32>(repeating: 0)
    for half in 0..<2 {
      blocks[16 * half] = UInt8(counter >> 8)
      blocks[16 * half + 1] = UInt8(counter & 0xFF)
      blocks[16 * half + 2] = half == 0 ? 0xF0 : 0x0F
    }
    return blocks
  }
}
