// On 32-bit targets, `Int64(x)` and its like do not compile without a heap. Every conversion
// between 32 and 64 bits goes through this file, which assumes a little-endian machine.

extension UInt32 {
  @inlinable @inline(__always)
  public var wide: UInt64 { unsafeBitCast((self, 0 as UInt32), to: UInt64.self) }
}

extension UInt64 {
  @inlinable @inline(__always)
  public var low: UInt32 { unsafeBitCast(self, to: (UInt32, UInt32).self).0 }
}

extension Int32 {
  @inlinable @inline(__always)
  public var wide: Int64 { (Int64(bitPattern: UInt32(bitPattern: self).wide) &<< 32) &>> 32 }

  @inlinable @inline(__always)
  public func clamped(to limit: Int32) -> Int32 { Swift.min(Swift.max(self, 0 &- limit), limit) }

  /// Self times `factor`, which has `bits` fractional bits. The result must fit.
  @inlinable @inline(__always)
  public func times(_ factor: Int32, bits: Int64) -> Int32 { ((wide &* factor.wide) &>> bits).low }
}

extension Int16 {
  @inlinable @inline(__always)
  public init(saturating value: Int32) {
    self.init(truncatingIfNeeded: Swift.min(Swift.max(value, -32768), 32767))
  }
}

extension Int {
  /// For values that fit 32 bits, as an `Int` does on every target.
  @inlinable @inline(__always)
  public var wide: Int64 { Int32(truncatingIfNeeded: self).wide }

  @inline(never)
  public func dividedRoundingUp(by divisor: Int) -> Int { (self + divisor - 1) / divisor }
}

extension Int64 {
  @inlinable @inline(__always)
  public var low: Int32 { Int32(bitPattern: UInt64(bitPattern: self).low) }

  @inlinable @inline(__always)
  public func clamped(to limit: Int32) -> Int32 {
    let isWithin = UInt64(bitPattern: self &+ limit.wide) < UInt64(bitPattern: 2 &* limit.wide)
    return isWithin ? low : self < 0 ? 0 &- limit : limit
  }

  /// Times 2^`bits`, rounded down. It is optimised for speed because, optimised for size, a 64-bit
  /// shift by a variable would call a runtime library.
  @inline(never) @_optimize(speed)
  public func shifted(by bits: Int) -> Int64 {
    bits < 0 ? self &>> (0 &- bits).wide : self &<< bits.wide
  }
}

/// `numerator / denominator` with `bits` (at most 16) fractional bits, for numbers that are not
/// negative. It saturates, also for a denominator of 0, and needs no 64-bit division.
@inlinable @inline(__always)
public func ratio(_ numerator: Int32, _ denominator: Int32, bits: Int) -> Int32 {
  let raised = min(bits, numerator.leadingZeroBitCount &- 1)
  let divisor = UInt32(bitPattern: denominator) &>> UInt32(truncatingIfNeeded: bits &- raised)
  guard divisor > 0 else { return numerator == 0 ? 0 : .max }
  let dividend = UInt32(bitPattern: numerator) &<< UInt32(truncatingIfNeeded: raised)
  return Int32(bitPattern: dividend / divisor)
}

/// The square root, rounded down.
@inline(never)
public func squareRoot(_ value: Int) -> Int {
  var root = 0
  var bit = 1 << 14  // enough for values below 2^30
  while bit > 0 {
    if (root | bit) &* (root | bit) <= value { root |= bit }
    bit >>= 1
  }
  return root
}

/// The first number from `start` up that shares no factor with `count`. Stepping by it, modulo
/// `count`, visits every place once.
@inline(never)
public func coprimeStep(from start: Int, modulo count: Int) -> Int {
  var step = start
  while true {
    var (a, b) = (step, count)
    while b != 0 { (a, b) = (b, a % b) }
    if a == 1 { return step }
    step += 1
  }
}
