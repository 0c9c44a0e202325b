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

    // The product of two mirrored numbers is one bit short of the mirrored product.
    sum = ((upper.high &<< 1) | (second &>> 63), (second &<< 1) | (third &>> 63))
    var excess: Block = ((third &<< 1) | (lower.low &>> 63), lower.low &<< 1)

    // x^128 is x^7 + x^2 + x + 1. What that pushes past x^127 joins the excess first.
    excess.high ^= GHASH.spilled(excess.low)
    sum.high ^= GHASH.folded(excess.high)
    sum.low ^= GHASH.folded(excess.low) ^ GHASH.spilled(excess.high)
  }

  @inline(__always)
  private static func folded(_ x: UInt64) -> UInt64 { x ^ (x &>> 1) ^ (x &>> 2) ^ (x &>> 7) }

  @inline(__always)
  private static func spilled(_ x: UInt64) -> UInt64 { (x &<< 63) ^ (x &<< 62) ^ (x &<< 57) }

  /// The product with no carries, from three of half the size (Karatsuba).
  @inline(__always)
  private static func product(_ a: UInt64, _ b: UInt64) -> Block {
    let (upper, lower) = (product(a.high, b.high), product(a.low, b.low))
    let middle = product(a.high ^ a.low, b.high ^ b.low) ^ upper ^ lower
    return (upper ^ (middle &>> 32), lower ^ (middle &<< 32))
  }

  /// The product with no carries. Each factor is split into four combs of every fourth bit. At most
  /// eight ones add up at a tooth, so their carries die in the gap above it.
  @inline(never)
  private static func product(_ a: UInt32, _ b: UInt32) -> UInt64 {
    @inline(__always) func comb(_ word: UInt32, _ phase: UInt32) -> UInt64 {
      (word & (0x1111_1111 &<< (phase & 3))).wide
    }
    @inline(__always) func teeth(_ phase: UInt32) -> UInt64 {
      var sum: UInt64 = 0
      for part: UInt32 in 0..<4 { sum ^= comb(a, part) &* comb(b, phase &- part) }
      return sum & (0x1111_1111_1111_1111 &<< phase.wide)
    }
    return teeth(0) | teeth(1) | teeth(2) | teeth(3)
  }
}
