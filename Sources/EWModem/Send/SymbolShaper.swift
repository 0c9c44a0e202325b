import EWBase
import EWSignal

/// Synthesises one period of a symbol from its spectrum, and reduces its peak-to-average ratio.
///
/// A small speaker limits the peak and not the power, so lower peaks allow a louder sound. The
/// method is iterated clipping and filtering. It clips the complex envelope, which also bounds the
/// sound between its samples.
struct SymbolShaper: ~Copyable {
  private static var rounds: Int { 3 }
  /// Q12 points are multiplied by this, which leaves the sum of 400 of them below 2^29.
  private static var boost: Int32 { 128 }

  private let memory: Region<Complex>
  /// The band's bins, modulo an FFT size that oversamples the envelope enough to show its peaks.
  private var points = Region<Complex>.empty
  private var size = 0
  private var bins = 0..<0
  private var sounding = 0
  private var limit: Int32 = 0
  /// Q30: what brings the samples to the volume.
  private var gain: Int32 = 0

  init(memory: Region<Complex>) { self.memory = memory }

  @inline(never)
  static func points(size: Int, bins: Int) -> Int { max(size / 2, envelopePoints(bins: bins)) }

  /// At least three points for each bin. The widest bands get only two, which halves their work.
  @inline(never)
  private static func envelopePoints(bins: Int) -> Int {
    min(1 &<< (Int.bitWidth - (3 * bins - 1).leadingZeroBitCount), bins <= 256 ? 512 : 1024)
  }

  mutating func begin(size: Int, bins: Range<Int>) {
    (self.size, self.bins, sounding) = (size, bins, 0)
    points = memory.prefix(Self.envelopePoints(bins: bins.count))
    memory.prefix(Self.points(size: size, bins: bins.count)).fill(with: .zero)
  }

  /// `point` is Q12, with a mean power of 1.
  mutating func set(bin: Int, to point: Complex) {
    points[bin & (points.count - 1)] = point.times(Self.boost, bits: 0)
    sounding += 1
  }

  /// The first half of the work. `crest` is the limit in percent of the envelope's RMS.
  mutating func prepare(crest: Int32) {
    // The RMS of n carriers is sqrt(n) * 4096 * `boost`. The square root here supplies 256 of the
    // 4096.
    limit = Int32(squareRoot(sounding << 16)) * (16 * Self.boost) / 100 * crest
    for _ in 1..<Self.rounds { reshape(limitedTo: limit) }
  }

  /// The second half of the work. It scales the sound so that no sample exceeds `peak`.
  mutating func finish(peak: Int32) {
    reshape(limitedTo: limit)
    // Filtering lets peaks grow back a little. Allowing for that keeps all symbols equally loud.
    let highest = max(limit + limit / 8, reshape(limitedTo: .max))
    // The inverse FFT doubles the samples. A sixteenth is kept as headroom for peaks between the
    // envelope's points.
    gain = ((peak.wide &<< 29) / (highest + highest / 16).wide).low

    for bin in bins where bin >= points.count {
      memory[bin] = points[bin & (points.count - 1)]
      points[bin & (points.count - 1)] = .zero
    }
    FFT.inverseReal(memory.prefix(size / 2))
  }

  /// The symbol is periodic, so `index` may be any number.
  subscript(index: Int) -> Int32 {
    let pair = memory[(index & (size &- 1)) >> 1]
    return ((index & 1 == 0 ? pair.re : pair.im).times(gain, bits: 29) &+ 1) >> 1
  }

  /// Clips the envelope, and filters out what that spreads outside the band. Returns the peak
  /// before clipping.
  @discardableResult
  private mutating func reshape(limitedTo limit: Int32) -> Int32 {
    let (points, bits) = (points, Int32(points.count.trailingZeroBitCount))
    var peak: Int32 = 0
    // An inverse FFT, as conjugate, forward FFT, conjugate. Only the band's bins need the first
    // conjugation, since the rest are zero.
    let mask = points.count &- 1
    for bin in bins { points.base[bin & mask] = points.base[bin & mask].conjugate }
    FFT.forward(points)
    for i in points.indices {
      var point = points.base[i].conjugate
      let magnitude = point.magnitude
      if magnitude > limit {
        point = point.times(ratio(limit >> 8, magnitude >> 8, bits: 15), bits: 15)
      }
      peak = max(peak, magnitude)
      points.base[i] = point >> bits
    }
    FFT.forward(points)
    for bin in bins.upperBound..<bins.lowerBound + points.count {
      points.base[bin & mask] = .zero
    }
    return peak
  }
}
