import EWBase

/// Takes the band from 17.3 to 20.5 kHz out of sound at 48 kHz, as complex samples at 6 kHz.
///
/// The filter passes only positive frequencies, so keeping every eighth output aliases the band
/// down by 18 kHz with no mixer. Whatever else would alias onto it is 2.9 kHz or more away, and is
/// attenuated by at least 49 dB.
public enum Downconverter {
  public static var taps: Int { 48 }
  public static var decimation: Int { 8 }
  /// The cycles of 18 kHz in one output sample.
  public static var cycles: Int { 3 }

  /// One output, centred on `taps` samples. The filter includes a first difference, and has a gain
  /// of 16 from a sine's peak to the output's magnitude.
  @inline(never)
  public static func output(for samples: Region<Int16>) -> Complex {
    precondition(samples.count >= taps && Int(bitPattern: samples.base) & 3 == 0)
    // The taps' magnitudes add up to 1.6 in each part, so the sums fit.
    return inaudibleFilter.span.withTaps { complexDot(samples.base, $0, count: taps) } >> 10
  }
}
