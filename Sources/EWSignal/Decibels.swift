import EWBase

/// A power or a ratio of powers, kept in 256ths of a decibel.
public struct Decibels: Comparable, Sendable {
  public var q8: Int32

  public init(q8: Int32) { self.q8 = q8 }

  public init(_ whole: Int32) { q8 = whole * 256 }

  /// Ten times the logarithm of `power`, to within 0.06 dB. Less than 1 counts as 1.
  public init(power: Int64) {
    let power = max(power, 1)
    let zeros = power.leadingZeroBitCount
    let fraction = power.shifted(by: zeros - 55).low & 255
    // log2(1 + f) is near f + 0.343 f (1 - f), and 88 is 0.343 in Q8. A doubling of power is
    // 3.0103 dB, which is 12330 in Q12.
    let octaves = Int32(63 - zeros) * 256 + fraction + ((fraction * (256 - fraction) * 88) >> 16)
    q8 = (octaves * 12330) >> 12
  }

  public init(amplitude: Int32) { self.init(power: amplitude.wide &* amplitude.wide) }

  /// To the nearest decibel.
  public var rounded: Int32 { (q8 + 128) >> 8 }

  public static func + (a: Decibels, b: Decibels) -> Decibels { Decibels(q8: a.q8 + b.q8) }
  public static func - (a: Decibels, b: Decibels) -> Decibels { Decibels(q8: a.q8 - b.q8) }
  public static func < (a: Decibels, b: Decibels) -> Bool { a.q8 < b.q8 }
}
