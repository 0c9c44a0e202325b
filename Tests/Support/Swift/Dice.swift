/// Seeded random numbers (SplitMix64), so that a failure repeats.
public struct Dice: RandomNumberGenerator {
  private var state: UInt64

  public init(seed: Int) { state = UInt64(seed) }

  public mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var x = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
    x = (x ^ (x >> 27)) &* 0x94D0_49BB_1331_11EB
    return x ^ (x >> 31)
  }

  public mutating func roll(_ range: ClosedRange<Int>) -> Int {
    range.lowerBound + Int(next().multipliedFullWidth(by: UInt64(range.count)).high)
  }

  public mutating func bytes(_ count: Int) -> [UInt8] {
    (0..<count).map { _ in UInt8(roll(0...255)) }
  }

  /// Mean 0 and variance 1. A sum of eight bytes is quick, and Gaussian enough out to 4 sigma.
  public mutating func gaussian() -> Double {
    let (word, evenBytes) = (next(), 0x00FF_00FF_00FF_00FF as UInt64)
    let pairs = (word & evenBytes) &+ ((word >> 8) & evenBytes)
    return (Double((pairs &* 0x0001_0001_0001_0001) >> 48) - 1020) / 209
  }
}
