/// A fixed pseudo-random bit stream that can be read at any position. It generates pilots and
/// whitens data. It is not encryption.
public struct Scrambler: Sendable {
  @usableFromInline let seed: UInt32

  @inlinable
  public init(seed: UInt8) { self.seed = UInt32(seed) &<< 16 }

  /// Bits `32 * index` and up, from the least significant.
  @inlinable @inline(__always)
  public func word(_ index: Int) -> UInt32 {
    var x = (seed &+ UInt32(truncatingIfNeeded: index) &+ 1) &* 0x9E37_79B1
    x = (x ^ (x &>> 15)) &* 0x9E37_79B1
    x = (x ^ (x &>> 13)) &* 0x9E37_79B1
    return x ^ (x &>> 16)
  }

  @inlinable @inline(__always)
  public func bit(_ index: Int) -> Int { Int((word(index &>> 5) &>> UInt32(index & 31)) & 1) }

  /// Bits `2 * index` and the next, as a number from 0 to 3.
  @inlinable @inline(__always)
  public func pair(_ index: Int) -> Int {
    Int((word(index &>> 4) &>> UInt32((index & 15) &<< 1)) & 3)
  }
}
