import EWBase
import EWSignal

/// Gray-coded 64-QAM or 256-QAM. Points are Q12, with a mean power of 1.
///
/// A carrier's even bits give the real part and its odd bits the imaginary part. On each axis the
/// first bit is the sign, and each further one picks the inner or the outer half of what is left.
struct SquareQAM {
  /// 3 or 4.
  let bitsPerAxis: Int

  var bits: Int { 2 * bitsPerAxis }

  /// Q12: 1 / sqrt(42) or 1 / sqrt(170). The levels on each axis are the odd multiples of this.
  private var unit: Int32 { bitsPerAxis == 3 ? 632 : 314 }

  func point(_ bits: Int) -> Complex { Complex(level(bits), level(bits >> 1)) }

  private func level(_ bits: Int) -> Int32 {
    var level: Int32 = 0
    for finer in 0..<bitsPerAxis {
      level = 1 &<< finer &- level
      if (bits &>> (2 &* (bitsPerAxis &- 1 &- finer))) & 1 == 1 { level = 0 &- level }
    }
    return level &* unit
  }

  /// For a carrier of gain H and noise N that gave Y: `matched` is Y H* / N and `snr` is |H|^2 / N,
  /// both in Q8 and below 2^22.
  func nearest(matched: Complex, snr: Int32) -> Complex {
    let spacing = max(snr.times(unit, bits: 11), 1)
    func nearest(_ part: Int32) -> Int32 {
      let level = min(2 &* (max(part, 0 &- part) / spacing) &+ 1, 1 &<< bitsPerAxis &- 1) &* unit
      return part < 0 ? 0 &- level : level
    }
    return Complex(nearest(matched.re), nearest(matched.im))
  }

  /// Gives `note` each bit's max-log LLR, in quarters of a nat. The arguments are those of
  /// `nearest`.
  func demap(matched: Complex, snr: Int32, note: (_ bit: Int, _ llr: Int32) -> Void) {
    let step = snr.times(unit, bits: 12)
    for axis in 0..<2 {
      // The distance from the current bit's decision boundary, which has `levels` levels on each
      // side.
      var offset = axis == 0 ? matched.re : matched.im
      for bit in 0..<bitsPerAxis {
        let levels = Int32(1) &<< (bitsPerAxis &- 1 &- bit)
        let distance = max(offset, 0 &- offset)
        var sum: Int32 = 0
        for level in 0..<levels { sum &+= max(distance &- 2 &* level &* step, 0) }
        // The LLR is 4 * unit * sum nats. The factors are Q12 and Q8, and the result is Q2.
        let llr = (sum.times(unit, bits: 15) &+ 1) &>> 1
        note(2 &* bit &+ axis, offset < 0 ? 0 &- llr : llr)
        offset = levels &* step &- distance
      }
    }
  }
}
