import EWBase

/// A number modulo p = 2^255 - 19. Any 256 bits are valid; only `bytes` reduces them fully.
///
/// The arithmetic is never inlined, which keeps both flash and stack small.
struct Field: BitwiseCopyable {
  private var limbs: Limbs

  @inline(__always) static var zero: Field { Field([0, 0, 0, 0, 0, 0, 0, 0]) }
  @inline(__always) static var one: Field { Field([1, 0, 0, 0, 0, 0, 0, 0]) }

  @inline(__always)
  init(_ limbs: Limbs) { self.limbs = limbs }

  /// Ignores the top bit, which is no part of a coordinate.
  init(_ bytes: Bytes<32>) {
    limbs = Limbs(littleEndian: bytes.span)
    limbs[7] &= 0x7FFF_FFFF
  }

  /// The sum of `column(n)` × 2^(32 n) modulo p, for columns below 2^50. The result is below 2^255
  /// + 2^243.
  @inline(__always)
  private init(carrying column: (Int) -> UInt64) {
    // 2^255 is 19 modulo p. Reducing the top column first leaves room in it for the final carry, so
    // one pass is enough.
    let top = column(7)
    var carry = 19 &* (top &>> 31).low
    limbs = Limbs(repeating: 0)
    for index in 0..<7 {
      let sum = column(index) &+ carry.wide
      (limbs[index], carry) = (sum.low, sum.high)
    }
    limbs[7] = (top.low & 0x7FFF_FFFF) &+ carry
  }

  /// The canonical encoding, which is below p.
  var bytes: Bytes<32> {
    @inline(never) get {
      // The value is below 2p, so p is subtracted at most once: when adding 19 reaches 2^255.
      var reduced = times(1).limbs
      var lowered = reduced
      var carry: UInt32 = 19
      for index in 0..<8 {
        let sum = reduced[index].wide &+ carry.wide
        (lowered[index], carry) = (sum.low, sum.high)
      }
      reduced.replace(with: lowered, if: Choice(lowestBitOf: lowered[7] &>> 31))
      reduced[7] &= 0x7FFF_FFFF
      return reduced.bytes
    }
  }

  @inline(never)
  static func + (a: Field, b: Field) -> Field {
    Field(carrying: { a.limbs[$0].wide &+ b.limbs[$0].wide })
  }

  @inline(never)
  static func - (a: Field, b: Field) -> Field {
    // Adds 4p = 2^257 - 76, spread so that each column exceeds any limb and none goes negative.
    Field(carrying: {
      let fourP: UInt64 = $0 == 0 ? 0x2_0000_0000 - 76 : 0x2_0000_0000 - 2
      return fourP &+ a.limbs[$0].wide &- b.limbs[$0].wide
    })
  }

  @inline(never)
  static func * (a: Field, b: Field) -> Field {
    var product = DoubleLimbs(repeating: 0)
    product.addProduct(a.limbs, b.limbs)
    // 2^256 is 38 modulo p.
    return Field(carrying: { product[$0].wide &+ 38 &* product[$0 &+ 8].wide })
  }

  /// `factor` is below 2^18.
  @inline(never)
  func times(_ factor: UInt32) -> Field { Field(carrying: { limbs[$0].wide &* factor.wide }) }

  @inline(__always)
  var squared: Field { self * self }

  /// This to the power (p - 5) / 8 = 2^252 - 3, from which both inverses and square roots follow.
  @inline(never)
  func rootPower() -> Field {
    // Builds the power 2^250 - 1, whose exponent is a run of 250 ones. Following the bits of 250,
    // each step doubles the run's length and may add one.
    var (power, ones) = (self, 1)
    for remaining in (0..<7).reversed() {
      power.square(ones, thenTimes: power)
      ones = 250 &>> remaining
      if ones & 1 == 1 { power.square(1, thenTimes: self) }
    }
    power.square(2, thenTimes: self)
    return power
  }

  /// This to the power p - 2, so 0 gives 0.
  @inline(never)
  func inverse() -> Field {
    var power = rootPower()
    power.square(2, thenTimes: self)
    power.square(1, thenTimes: self)
    return power
  }

  @inline(never)
  private mutating func square(_ count: Int, thenTimes factor: Field) {
    for _ in 0..<count { self = squared }
    self = self * factor
  }

  @inline(never)
  mutating func replace(with other: Field, if choice: Choice) {
    limbs.replace(with: other.limbs, if: choice)
  }

  @inline(never)
  mutating func swap(with other: inout Field, if choice: Choice) {
    let old = self
    replace(with: other, if: choice)
    other.replace(with: old, if: choice)
  }
}
