import EWBase

/// A complex number of two integers. Arithmetic wraps, so each caller states its range.
public struct Complex: Equatable, Sendable {
  public var re: Int32
  public var im: Int32

  @inlinable @inline(__always)
  public init(_ re: Int32, _ im: Int32) {
    self.re = re
    self.im = im
  }

  @inlinable public static var zero: Complex { Complex(0, 0) }

  @inlinable @inline(__always) public var conjugate: Complex { Complex(re, 0 &- im) }

  /// Turned clockwise by a quarter.
  @inlinable @inline(__always) public var timesMinusI: Complex { Complex(im, 0 &- re) }

  /// The squared magnitude, for parts below 2^15.
  @inlinable @inline(__always) public var energy: Int32 { re &* re &+ im &* im }

  /// The magnitude to within 1.5%, for parts below 2^30.
  @inlinable @inline(__always)
  public var magnitude: Int32 {
    let (x, y) = (max(re, 0 &- re), max(im, 0 &- im))
    let (long, short) = (max(x, y), min(x, y))
    // Alpha max plus beta min, with the larger of two pairs: (1, 5/32) and (27/32, 9/16).
    return max(
      long &+ short &>> 3 &+ short &>> 5,
      long &- long &>> 3 &- long &>> 5 &+ short &>> 1 &+ short &>> 4)
  }

  @inlinable @inline(__always)
  public static func + (a: Complex, b: Complex) -> Complex { Complex(a.re &+ b.re, a.im &+ b.im) }

  @inlinable @inline(__always)
  public static func - (a: Complex, b: Complex) -> Complex { Complex(a.re &- b.re, a.im &- b.im) }

  @inlinable @inline(__always)
  public static func += (a: inout Complex, b: Complex) { a = a + b }

  /// The plain product, which must fit 32 bits.
  @inlinable @inline(__always)
  public static func * (a: Complex, b: Complex) -> Complex {
    Complex(a.re &* b.re &- a.im &* b.im, a.re &* b.im &+ a.im &* b.re)
  }

  @inlinable @inline(__always)
  public static func >> (a: Complex, bits: Int32) -> Complex {
    Complex(a.re &>> bits, a.im &>> bits)
  }

  /// Times a real `factor` that has `bits` fractional bits.
  @inlinable @inline(__always)
  public func times(_ factor: Int32, bits: Int64) -> Complex {
    Complex(re.times(factor, bits: bits), im.times(factor, bits: bits))
  }

  /// Times a Q15 phasor.
  @inlinable @inline(__always)
  public func turned(by phasor: Complex) -> Complex {
    let (x, y, c, s) = (re.wide, im.wide, phasor.re.wide, phasor.im.wide)
    // Negating first makes both parts a multiply-accumulate, which needs fewer registers.
    let minusY = (0 &- im).wide
    return Complex(((x &* c &+ minusY &* s) &>> 15).low, ((x &* s &+ y &* c) &>> 15).low)
  }

  @inlinable @inline(__always)
  public func clamped(to limit: Int32) -> Complex {
    Complex(re.clamped(to: limit), im.clamped(to: limit))
  }
}
