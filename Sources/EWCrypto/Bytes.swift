import EWBase

public typealias Bytes<let count: Int> = InlineArray<count, UInt8>

extension InlineArray where Element == UInt8 {
  /// Copies `count` bytes of `source`, from `offset` on. They must be there.
  @inlinable
  public init(_ source: Span<UInt8>, at offset: Int = 0) {
    self.init(repeating: 0)
    store(source.extracting(offset..<offset + count), at: 0)
  }

  /// Copies all of `source` to `offset` and on. It must fit.
  @inlinable
  public mutating func store(_ source: Span<UInt8>, at offset: Int) {
    precondition(offset >= 0 && source.count <= count - offset)
    for index in source.indices { self[offset &+ index] = source[index] }
  }

  /// Stores a word with its least significant byte first.
  @inline(__always)
  mutating func store(_ word: UInt32, at offset: Int) {
    for byte in 0..<4 {
      self[offset &+ byte] = UInt8(truncatingIfNeeded: word &>> UInt32(8 &* byte))
    }
  }

  @inline(__always)
  mutating func store(bigEndian word: UInt64, at offset: Int) {
    store(word.high.byteSwapped, at: offset)
    store(word.low.byteSwapped, at: offset &+ 4)
  }
}

extension Span where Element == UInt8 {
  /// The word whose least significant byte is at `offset`.
  @inline(__always)
  func word(at offset: Int) -> UInt32 {
    bytes.unsafeLoadUnaligned(fromByteOffset: offset, as: UInt32.self)
  }

  @inline(__always)
  func bigEndianDoubleWord(at offset: Int) -> UInt64 {
    bytes.unsafeLoadUnaligned(fromByteOffset: offset, as: UInt64.self).byteSwapped
  }
}

extension UInt32 {
  /// `bits` is from 1 to 31.
  @inline(__always)
  func rotatedRight(_ bits: UInt32) -> UInt32 { (self &>> bits) | (self &<< (32 &- bits)) }
}

extension UInt64 {
  @inline(__always)
  var high: UInt32 { (self &>> 32).low }

  /// `bits` is from 1 to 63.
  @inline(__always)
  func rotatedRight(_ bits: UInt64) -> UInt64 { (self &>> bits) | (self &<< (64 &- bits)) }
}
