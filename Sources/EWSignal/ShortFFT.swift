import EWBase

/// Fourier transforms in 16 bits, of 64 to 1024 points, for finding preambles.
///
/// They take a half to a quarter of the time that `FFT` does. The input is first normalised to full
/// scale and the factor is not returned, so the output is good only for phases and for comparing
/// bins. Rounding errors are about 35 dB below the spectrum's mean.
public enum ShortFFT {
  /// Radix-4 decimation in time. Every stage after the first scales down by its largest possible
  /// growth, so no magnitude exceeds 2^13.5.
  @inline(never)
  public static func forward(_ input: Region<ShortComplex>, into output: Region<ShortComplex>) {
    precondition(input.count == output.count)
    firstStage(input, output.base)
    var quarter = 4
    while 4 &* quarter <= output.count {
      joinQuarters(output, quarter)
      quarter &*= 4
    }
    if quarter < output.count { joinHalves(output.base, quarter) }
  }

  /// Transforms real samples, two to a point. It fills in `bins` of `input`, which lie from 1 to
  /// below the number of points less three, and overwrites the other points and all of `work`.
  @inline(never)
  public static func forwardReal(
    _ input: Region<ShortComplex>, bins: Range<Int>, work: Region<ShortComplex>
  ) {
    precondition(bins.lowerBound > 0 && bins.upperBound &+ 3 < input.count)
    forward(input, into: work)
    let (z, mirror, step) = (work.base, work.base + work.count, 1024 / work.count)
    var k = bins.lowerBound
    while k < bins.upperBound {
      // The even samples' transform is a + b, and the odd ones' -i (a - b).
      let a = Lanes(z + k)
      let b = Lanes { mirror[0 &- k &- $0] }.conjugate
      let twiddle = Lanes { phasor(inHalfTurn: (k &+ $0) &* step) }
      let even = (a + b).times(32767)
      even.minusAndPlusI((a - b).timesConjugate(of: twiddle)).0.store(to: input.base + k)
      k &+= Lanes.width
    }
  }

  /// Scales the input, and does the butterflies that need no twiddles into their bit-reversed
  /// places.
  @inline(never) @_optimize(speed)
  private static func firstStage(
    _ input: Region<ShortComplex>, _ output: UnsafeMutablePointer<ShortComplex>
  ) {
    // Find the headroom. In x ^ (x << 1), the leading zeros count the redundant sign bits of x.
    var used: Int32 = 0
    for run in 0..<input.count &>> 2 {
      let four = input.base + 4 &* run
      for i in 0..<4 { used |= four[i].bits ^ four[i].bits &<< 1 }
    }
    let spare = UInt16(truncatingIfNeeded: used | used &>> 16 | 1).leadingZeroBitCount
    let quarter = input.count &>> 2
    let unusedBits = 10 &- quarter.trailingZeroBitCount
    for run in 0..<quarter / Lanes.width {
      let i = run &* Lanes.width
      @inline(__always) func point(_ part: Int) -> Lanes {
        let raised = Lanes(input.base + i + part &* quarter).shifted(left: spare)
        return raised.times(4096)
      }
      let sums = butterfly(point(0), point(2), point(1), point(3))
      for lane in 0..<Lanes.width {
        let high = Int(reversedFiveBits[unchecked: (i &+ lane) & 31]) &<< 5
        let place = (high | Int(reversedFiveBits[unchecked: i &>> 5])) &>> unusedBits
        let four = output + 4 &* place
        (four[0], four[1], four[2], four[3]) = (
          sums.0[lane], sums.1[lane], sums.2[lane], sums.3[lane]
        )
      }
    }
  }

  /// Transforms of `quarter` points become ones four times as long.
  @inline(never) @_optimize(speed)
  private static func joinQuarters(_ points: Region<ShortComplex>, _ quarter: Int) {
    let (end, step) = (points.base + points.count, 512 / quarter)
    var j = 0
    while j < quarter {
      // From Q15 to Q14, which makes each product a quarter.
      let phasors = Lanes { phasor(inHalfTurn: ((j &+ $0) &* step) & 511) }
      let w1 = phasors.times(32767)
      let w2 = phasors.timesConjugate(of: phasors.conjugate)
      let w3 = (w2 + w2).timesConjugate(of: phasors.conjugate)
      var p = points.base + j
      repeat {
        let (p1, p2, p3) = (p + quarter, p + 2 &* quarter, p + 3 &* quarter)
        let sums = butterfly(
          Lanes(p).times(16384), Lanes(p1).timesConjugate(of: w2),
          Lanes(p2).timesConjugate(of: w1), Lanes(p3).timesConjugate(of: w3))
        sums.0.store(to: p)
        sums.1.store(to: p1)
        sums.2.store(to: p2)
        sums.3.store(to: p3)
        p = p3 + quarter
      } while p < end
      j &+= Lanes.width
    }
  }

  @inline(never)
  private static func joinHalves(_ points: UnsafeMutablePointer<ShortComplex>, _ half: Int) {
    let step = 1024 / half
    var j = 0
    while j < half {
      let a = Lanes(points + j).times(32767)
      let twiddle = Lanes { phasor(inHalfTurn: (j &+ $0) &* step) }
      let b = Lanes(points + half + j).timesConjugate(of: twiddle)
      (a + b).store(to: points + j)
      (a - b).store(to: points + half + j)
      j &+= Lanes.width
    }
  }

  @inline(__always)
  private static func butterfly(_ a: Lanes, _ b: Lanes, _ c: Lanes, _ d: Lanes)
    -> (Lanes, Lanes, Lanes, Lanes)
  {
    let (second, fourth) = (a - b).minusAndPlusI(c - d)
    return ((a + b) + (c + d), second, (a + b) - (c + d), fourth)
  }

  /// The Q15 phasor at `step` 2048ths of a turn, with 32767 for 1. A microcontroller has no room
  /// for the larger table, so it uses the quarter sine.
  @inline(__always)
  private static func phasor(inHalfTurn step: Int) -> ShortComplex {
    #if EW_SMALL
      var z = Angle.phasor(step: step & 511)
      z = z - z >> 15
      return ShortComplex(step & 512 == 0 ? z : .zero - z.timesMinusI)
    #else
      ShortComplex(bits: halfTurnPhasors[unchecked: step & 1023])
    #endif
  }
}
