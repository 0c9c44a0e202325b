import EWBase

/// Arithmetic modulo L, the order of Ed25519's base point.
enum Scalar {
  /// Long division, a bit at a time. It is slow, but negligible next to a point multiplication.
  @inline(never)
  static func reduce(_ number: DoubleLimbs) -> Limbs {
    var remainder = Limbs(repeating: 0)
    for index in (0..<512).reversed() {
      var carry = number.shifted(to: index) & 1
      for limb in 0..<8 {
        (remainder[limb], carry) = ((remainder[limb] &<< 1) | carry, remainder[limb] &>> 31)
      }
      let (lowered, borrow) = subtractOrder(from: remainder)
      remainder.replace(with: lowered, if: Choice(lowestBitOf: ~borrow))
    }
    return remainder
  }

  /// a × b + c.
  @inline(never)
  static func multiply(_ a: Limbs, _ b: Limbs, adding c: Limbs) -> Limbs {
    var number = DoubleLimbs { $0 < 8 ? c[$0] : 0 }
    number.addProduct(a, b)
    let result = reduce(number)
    wipe(&number)
    return result
  }

  /// For public numbers only.
  static func isReduced(_ number: Limbs) -> Bool { subtractOrder(from: number).borrow == 1 }

  @inline(__always)
  private static func subtractOrder(from number: Limbs) -> (Limbs, borrow: UInt32) {
    var (result, borrow) = (number, UInt32(0))
    for limb in 0..<8 {
      let difference = number[limb].wide &- groupOrder[limb].wide &- borrow.wide
      (result[limb], borrow) = (difference.low, difference.high & 1)
    }
    return (result, borrow)
  }
}
