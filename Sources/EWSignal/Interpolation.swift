// Reading a delay line between its samples, with a polyphase windowed sinc. The nearest of 64
// phases is at most 1/128 of a sample off, which leaves an error 38 dB down at 0.42 of the sample
// rate.
import EWBase

/// The length of the filter.
public var interpolatorTaps: Int { 16 }

/// Q14: the signal at `row` 64ths of a sample after the eighth of sixteen samples.
@inline(__always)
func interpolated(_ samples: UnsafePointer<Int16>, row: Int) -> Int32 {
  interpolatorRows.span.withTaps { dot(samples, $0 + 8 &* row, count: interpolatorTaps) }
}

extension DelayLine where Sample == Int16 {
  /// Fills `differences` with the first differences of the signal as read from `age` (Q18) on,
  /// times four. The signal must lie below 0.42 of the sample rate.
  @inline(never)
  public func interpolate(differences: Region<Int32>, fromAge age: Int32, step: Skew) {
    var cursor = cursor(age: age &+ 1 << 18 &+ step.q18, step: step)
    let samples = storage.base
    var before = interpolated(samples + cursor.index, row: cursor.row) &>> 12
    for i in differences.indices {
      cursor.advance()
      let value = interpolated(samples + cursor.index, row: cursor.row) &>> 12
      differences.base[i] = value &- before
      before = value
    }
  }
}

extension DelayLine where Sample == Complex {
  /// Fills `samples` with the signal as read from `age` (Q18) on. The signal is undersampled. Its
  /// band must be centred on `cycles` times the sample rate, and within 0.42 of the sample rate of
  /// that.
  @inline(never)
  public func interpolate(_ samples: Region<Complex>, fromAge age: Int32, step: Skew, cycles: Int) {
    var cursor = cursor(age: age, step: step)
    for i in samples.indices {
      let window = storage.base + cursor.index
      var re: Int64 = 0
      var im: Int64 = 0
      for tap in 0..<interpolatorTaps {
        let weight = interpolatorRows.span.withTaps {
          $0[tap: interpolatorTaps &* cursor.row &+ tap]
        }.wide
        re &+= window[tap].re.wide &* weight
        im &+= window[tap].im.wide &* weight
      }
      // The filter interpolates the baseband alias. The carrier makes `cycles` whole turns in a
      // sample, so between samples its phase has to be put back.
      let carrier = (cursor.fraction * cycles).phasor
      samples[i] = Complex((re &>> 14).low, (im &>> 14).low).turned(by: carrier)
      cursor.advance()
    }
  }
}

/// Where the parabola through three values, `spacing` apart, peaks: from -1/2 to 1/2 of `spacing`.
/// The middle value must be the largest, and the differences times `spacing` must fit 32 bits.
public func parabolicPeak(_ before: Int32, _ middle: Int32, _ after: Int32, spacing: Int32) -> Int32
{
  (after &- before) &* spacing / max(2 &* (2 &* middle &- before &- after), 1)
}
