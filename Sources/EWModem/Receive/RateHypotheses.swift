import EWBase
import EWSignal

/// The rate errors that a detector tries: none, and then evenly spaced ones on both sides.
struct RateHypotheses {
  /// Odd.
  let count: Int
  private let spacing: Skew

  init(count: Int, spacingPPM: Int32) {
    self.count = count
    spacing = Skew(ppm: spacingPPM)
  }

  /// How much faster than nominal the sound is taken to arrive: 0, 1, -1, 2 or -2 spacings.
  subscript(index: Int) -> Skew {
    Skew(q18: spacing.q18 &* Int32(index & 1 == 1 ? (index + 1) / 2 : -index / 2))
  }

  /// The range of bins that the detectors must read to cover `bins` under every hypothesis.
  func reach(of bins: Range<Int>) -> Range<Int> {
    let margin = count > 1 ? self[count - 2].excess(of: bins.upperBound) + 1 : 0
    return bins.lowerBound - margin..<bins.upperBound + margin
  }
}

extension Skew {
  /// Where a tone that was sent on `bin` arrives, in half bins and rounded.
  @inline(__always)
  func halfBin(of bin: Int) -> Int { 2 &* bin &+ (2 &* bin &* Int(q18) &+ 1 << 17) &>> 18 }
}
