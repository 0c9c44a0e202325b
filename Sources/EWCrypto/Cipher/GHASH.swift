import EWBase

/// GCM's hash, from NIST SP 800-38D, with integer multiplications in place of tables.
struct GHASH: BitwiseCopyable {
  /// A block as a big-endian number, so its most significant bit is the coefficient of x^0.
  typealias Block = (high: UInt64, low: UInt64)

  private let key: Block
  private(set) var sum: Block = (0, 0)

  init(key: Block) { self.key = key }

  /// Takes in `bytes`, with zeros after them up to a whole block.
  @inline(never)
  mutating func update(_ bytes: Span<UInt8>) {
    let whole = bytes.count & ~15
    for block in 0..<whole / 16 { add(bytes, at: 16 * block) }
    guard whole < bytes.count else { return }
    var last = Bytes<16>(repeating: 0)
    for index in whole..<bytes.count { last[index - whole] = bytes[index] }
    add(last.span, at: 0)
  }

  @inline(__always)
  private mutating func add(_ bytes: Span<UInt8>, at offset: Int) {
    add((bytes.bigEndianDoubleWord(at: offset), bytes.bigEndianDoubleWord(at: offset + 8)))
  }

  @inline(never)
  mutating func add(_ block: Block) {
    let (high, low) = (sum.high ^ block.high, sum.low ^ block.low)
    let upper = GHASH.product(high, key.high)
    let lower = GHASH.product(low, key.low)
    let mixed = GHASH.product(high ^ low, key.high ^ key.low)
    let second = upper.low ^ mixed.high ^ upper.high ^ lower.high
    let third = lower.high ^ mixed.low ^ upper.low ^ lower.low

    // GCM's bits are reversed, and the product of two reversed numbers needs a left shift by one.
    sum = ((upper.high &<< 1) | (second &>> 63), (second &<< 1) | (third &>> 63))
    var excess: Block = ((third &<< 1) | (lower.low &>> 63), lower.low &<< 1)

    // Reduce with x^128 = x^7 + x^2 + x + 1. The terms that this pushes past x^127 are added to the
    // excess first, so that one pass is enough.
    excess.high ^= GHASH.spilled(excess.low)
    sum.high ^= GHASH.folded(excess.high)
    sum.low ^= GHASH.folded(excess.low) ^ GHASH.spilled(excess.high)
  }

  @inline(__always)
  private static func folded(_ x: UInt64) -> UInt64 { x ^ (x &>> 1) ^ (x &>> 2) ^ (x &>> 7) }

  @inline(__always)
  private static func spilled(_ x: UInt64) -> UInt64 { (x &<< 63) ^ (x &<< 62) ^ (x &<< 57) }

  /// The carry-less product, from three products of half the size (Karatsuba).
  @inline(__always)
  private static func product(_ a: UInt64, _ b: UInt64) -> Block {
    let (upper, lower) = (product(a.high, b.high), product(a.low, b.low))
    let middle = product(a.high ^ a.low, b.high ^ b.low) ^ upper ^ lower
    return (upper ^ (middle &>> 32), lower ^ (middle &<< 32))
  }

  /// The carry-less product, by integer multiplication. Each factor is split into four parts that
  /// keep every fourth bit. At most eight ones then add up at any bit, so the carries fit in the
  /// three unused bits above it, and are masked off.
  @inline(never)
  private static func product(_ a: UInt32, _ b: UInt32) -> UInt64 {
    @inline(__always) func everyFourthBit(_ word: UInt32, _ phase: UInt32) -> UInt64 {
      (word & (0x1111_1111 &<< (phase & 3))).wide
    }
    @inline(__always) func partialProduct(_ phase: UInt32) -> UInt64 {
      var sum: UInt64 = 0
      for part: UInt32 in 0..<4 {
        sum ^= everyFourthBit(a, part) &* everyFourthBit(b, phase &- part)
      }
      return sum & (0x1111_1111_1111_1111 &<< phase.wide)
    }
    return partialProduct(0) | partialProduct(1) | partialProduct(2) | partialProduct(3)
  }
}
