import EWBase
import EWSignal

/// How bits become a carrier's value. Points are Q12, with a mean power of 1.
enum Constellation {
  case bpsk, qpsk, qam16

  var bits: Int {
    switch self {
    case .bpsk: 1
    case .qpsk: 2
    case .qam16: 4
    }
  }

  /// Bits 0 and 1 make the real and imaginary part negative. Bits 2 and 3 triple them. In Q12, 2896
  /// is 1 / sqrt(2), and 1295 and 3886 are 1 and 3 over sqrt(10).
  func point(_ bits: Int) -> Complex {
    let sign = Complex(bits & 1 == 0 ? 1 : -1, bits & 2 == 0 ? 1 : -1)
    return switch self {
    case .bpsk: Complex(sign.re * 4096, 0)
    case .qpsk: Complex(sign.re * 2896, sign.im * 2896)
    case .qam16:
      Complex(sign.re * (bits & 4 == 0 ? 1295 : 3886), sign.im * (bits & 8 == 0 ? 1295 : 3886))
    }
  }

  /// A soft decision on the point that was sent.
  struct SoftDecision {
    /// Each bit's LLR, in Q8 nats.
    var llr = SIMD4<Int32>.zero
    /// Q12: the expected point, and its expected power.
    var mean: Complex
    var power: Int32 = 4096
  }

  /// For a carrier of gain H and noise N that gave Y: `matched` is Y H* / N and `snr` is
  /// |H|^2 / N, both in Q8 and below 2^22.
  @inline(__always)
  func softDecision(matched: Complex, snr: @autoclosure () -> Int32) -> SoftDecision {
    switch self {
    case .bpsk:
      let llr = 4 &* matched.re
      return SoftDecision(llr: SIMD4(llr, 0, 0, 0), mean: Complex(expectedSign(llr), 0))
    case .qpsk:
      let llr = Complex(matched.re &* 181, matched.im &* 181) >> 6  // 4 / sqrt(2)
      let signs = Complex(expectedSign(llr.re), expectedSign(llr.im))
      return SoftDecision(
        llr: SIMD4(llr.re, llr.im, 0, 0), mean: Complex(signs.re &* 2896, signs.im &* 2896) >> 12
      )
    case .qam16:
      let snr = snr()
      let (re, im) = (fourLevels(matched.re, snr), fourLevels(matched.im, snr))
      return SoftDecision(
        llr: SIMD4(re.positive, im.positive, re.inner, im.inner), mean: Complex(re.mean, im.mean),
        power: re.power &+ im.power)
    }
  }

  /// One axis of 16-QAM, whose levels are 1 and 3 over sqrt(10). Returns the max-log LLRs that the
  /// level is positive and that it is an inner one, and the level's expected value and power.
  private func fourLevels(_ matched: Int32, _ snr: Int32)
    -> (positive: Int32, inner: Int32, mean: Int32, power: Int32)
  {
    let position = (matched &* 81) &>> 6  // 4 / sqrt(10)
    let inner = (snr &* 205) &>> 8 &- max(position, 0 &- position)  // 8 / 10
    let beyond = max(0, 0 &- inner)
    let positive = position < 0 ? position &- beyond : position &+ beyond
    let innerness = expectedSign(inner)
    // With t for `innerness`, the expected magnitude is (2 - t) / sqrt(10), and the expected power
    // is 0.5 - 0.4 t.
    let size = ((8192 &- innerness) &* 1295) &>> 12
    let power = 2048 &- (innerness &* 1638) &>> 12
    return (positive, inner, (expectedSign(positive) &* size) &>> 12, power)
  }

  /// tanh(llr / 2) in Q12, approximated as 1 - (1 - |llr| / 6)^3 with the sign of `llr`. 1536 is 6
  /// in Q8, and 683 / 256 is 4096 / 1536.
  @inline(__always)
  private func expectedSign(_ llr: Int32) -> Int32 {
    let rest = 4096 &- (min(max(llr, 0 &- llr), 1536) &* 683) &>> 8
    let certainty = 4096 &- (((rest &* rest) &>> 12) &* rest) &>> 12
    return llr < 0 ? 0 &- certainty : certainty
  }
}
