import EWBase
import EWSignal

/// A weighted least-squares estimate of the errors common to all carriers: a symbol's delay and
/// level, relative to what was expected.
struct CommonFit {
  /// Q8 sums over the carriers. Each term is below 2^22 times the square of a bin.
  private var slope: Int64 = 0
  private var curvature: Int64 = 0
  private var found: Int64 = 0
  private var power: Int64 = 0

  /// Real and imaginary parts must be within `BulkChannel.limit`.
  mutating func add(_ value: Complex, expected: Complex, bin: Int, _ weight: Weight) {
    let agreement = weight.of(value * expected.conjugate)
    let snr = weight.of(expected.energy).wide
    slope &+= bin.wide &* agreement.im.wide
    curvature &+= (bin &* bin).wide &* snr
    found &+= agreement.re.wide
    power &+= snr
  }

  /// Q16 samples, one at most. A delay of d samples turns bin k by -2 pi k d / 4096, and 10430 is
  /// 2^16 / 2 pi.
  var delay: Int32 { (slope &* -10430 / (curvature &>> 12 &+ 1)).clamped(to: 1 << 16) }

  /// Whether the delay turns no carrier by more than 0.02 radians, and the level is within 0.4%.
  var isSlight: Bool { abs(delay) < 512 && abs(correction - 1 << 14) < 64 }

  /// Q14, from 2/3 to 2: the factor that brings the symbol to the expected level.
  var correction: Int32 {
    1 << 28 / (1 << 14 + ((found - power) &* 16384 / (power + 1)).clamped(to: 1 << 13))
  }
}
