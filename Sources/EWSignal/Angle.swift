import EWBase

/// An angle in 2^-32 of a turn, so that it wraps by itself.
public struct Angle: Sendable {
  public var turns: UInt32

  @inlinable @inline(__always)
  public init(turns: UInt32) { self.turns = turns }

  /// `numerator / denominator` of a turn, for a numerator below the denominator.
  public init(_ numerator: Int, over denominator: Int) {
    turns = ((UInt64(bitPattern: numerator.wide) &<< 32) / UInt64(bitPattern: denominator.wide)).low
  }

  /// The direction of `z`, to within a quarter of a degree; 0 for zero. Parts are below 2^30.
  @inlinable @inline(__always)
  public init(of z: Complex) {
    let (x, y) = (max(z.re, 0 &- z.re), max(z.im, 0 &- z.im))
    let slope = UInt32(bitPattern: ratio(min(x, y), max(x, y), bits: 12))
    // For t from 0 to 1, atan(t) is near t * (1/8 + 0.0435 * (1 - t)) turns. With t in Q12 the
    // bracket is in Q20, where 1/8 is 0x20000, and 713 / 64 is 0.0435 * 2^8.
    var turns = slope &* (0x20000 &+ (((4096 &- slope) &* 713) &>> 6))
    if y > x { turns = 0x4000_0000 &- turns }
    if z.re < 0 { turns = 0x8000_0000 &- turns }
    self.turns = z.im < 0 ? 0 &- turns : turns
  }

  /// From minus to plus half a turn.
  @inlinable public var signed: Int32 { Int32(bitPattern: turns) }

  @inlinable @inline(__always)
  public static func * (angle: Angle, count: Int) -> Angle {
    Angle(turns: angle.turns &* UInt32(truncatingIfNeeded: count))
  }

  /// Cosine and sine in Q15, at the nearest 2048th of a turn.
  @inlinable @inline(__always)
  public var phasor: Complex { Angle.phasor(step: Int((turns &+ 0x10_0000) &>> 21)) }

  /// Cosine and sine in Q15, good to the last bit or two.
  public var precisePhasor: Complex {
    let step = Int(turns &>> 21)
    let (below, above) = (Angle.phasor(step: step), Angle.phasor(step: step + 1))
    return below + (above - below).times(Int32(turns & 0x1F_FFFF), bits: 21)
  }

  /// The phasor at `step` 2048ths of a turn.
  @inlinable @inline(__always)
  static func phasor(step: Int) -> Complex {
    let within = step & 511
    let sine = Int32(quarterSine[unchecked: within])
    let cosine = Int32(quarterSine[unchecked: 512 &- within])
    let z = step & 512 == 0 ? Complex(cosine, sine) : Complex(0 &- sine, cosine)
    return step & 1024 == 0 ? z : .zero - z
  }
}
