import EWBase

/// In-place Fourier transforms of a power of two of points, at most 1024.
///
/// Nothing is scaled: the sum of the input's magnitudes must stay below 2^31.
public enum FFT {
  public static func forward(_ points: Region<Complex>) {
    let (x, count) = (points.base, points.count)
    reverseIndexBits(x, count)
    var quarter = 1
    if count.trailingZeroBitCount & 1 == 1 {
      for pair in 0..<count / 2 {
        let (a, b) = (x[2 &* pair], x[2 &* pair &+ 1])
        (x[2 &* pair], x[2 &* pair &+ 1]) = (a + b, a - b)
      }
      quarter = 2
    }
    while quarter < count {
      joinQuarters(x, count, quarter)
      quarter &*= 4
    }
  }

  public static func inverse(_ points: Region<Complex>) {
    conjugate(points)
    forward(points)
    conjugate(points)
  }

  /// Turns the lower half of a real signal's spectrum into its samples, two to a point: even ones
  /// in `re` and odd ones in `im`. A bin of magnitude A gives a sine of peak 2A. Bin 0 is ignored.
  public static func inverseReal(_ bins: Region<Complex>) {
    let step = 1024 / bins.count
    bins[0] = .zero
    for k in 1...bins.count / 2 {
      let (a, b) = (bins[k], bins[bins.count - k].conjugate)
      let odd = (a - b).turned(by: Angle.phasor(step: k * step)).timesMinusI
      bins[k] = a + b - odd
      bins[bins.count - k] = (a + b + odd).conjugate
    }
    inverse(bins)
  }

  private static func conjugate(_ points: Region<Complex>) {
    for i in points.indices { points.base[i].im = 0 &- points.base[i].im }
  }

  private static func reverseIndexBits(_ x: UnsafeMutablePointer<Complex>, _ count: Int) {
    let unused = 10 &- count.trailingZeroBitCount
    for high in 0..<(count &+ 31) &>> 5 {
      let mirroredHigh = Int(reversedFiveBits[unchecked: high])
      for low in 0..<min(count, 32) {
        let i = high &<< 5 &+ low
        let j = (Int(reversedFiveBits[unchecked: low]) &<< 5 | mirroredHigh) &>> unused
        if i < j { (x[i], x[j]) = (x[j], x[i]) }
      }
    }
  }

  /// One radix-4 stage: transforms of `quarter` points become ones four times as long.
  @inline(never) @_optimize(speed)
  private static func joinQuarters(
    _ x: UnsafeMutablePointer<Complex>, _ count: Int, _ quarter: Int
  ) {
    @inline(__always)
    func butterfly(_ p: UnsafeMutablePointer<Complex>, _ b: Complex, _ c: Complex, _ d: Complex) {
      let (sum, difference) = (p[0] + b, p[0] - b)
      let (outer, turned) = (c + d, (c - d).timesMinusI)
      p[0] = sum + outer
      p[quarter] = difference + turned
      p[2 &* quarter] = sum - outer
      p[3 &* quarter] = difference - turned
    }

    let end = x + count
    var p = x
    while p < end {
      butterfly(p, p[quarter], p[2 &* quarter], p[3 &* quarter])
      p += 4 &* quarter
    }
    let step = 512 / quarter
    for j in 1..<quarter {
      // The mask changes nothing, but tells the compiler which quadrants need no code.
      let first = (j &* step) & 511
      let w1 = Angle.phasor(step: first).conjugate
      let w2 = Angle.phasor(step: 2 &* first).conjugate
      let w3 = Angle.phasor(step: 3 &* first).conjugate
      p = x + j
      while p < end {
        butterfly(
          p, p[quarter].turned(by: w2), p[2 &* quarter].turned(by: w1),
          p[3 &* quarter].turned(by: w3))
        p += 4 &* quarter
      }
    }
  }
}

/// The spectrum of real samples, from a complex transform of half their number. Each bin is
/// untangled only when it is asked for.
public struct RealSpectrum {
  @usableFromInline let points: Region<Complex>
  @usableFromInline let step: Int

  /// Transforms `pairs` in place: even samples in `re`, odd ones in `im`.
  public init(transforming pairs: Region<Complex>) {
    FFT.forward(pairs)
    points = pairs
    step = -1024 / pairs.count
  }

  /// For bins from 1 to below half the number of samples.
  @inlinable @inline(__always)
  public subscript(bin: Int) -> Complex {
    let (a, b) = (points[bin] >> 1, points[points.count &- bin].conjugate >> 1)
    return a + b + (a - b).timesMinusI.turned(by: Angle.phasor(step: bin &* step))
  }
}
