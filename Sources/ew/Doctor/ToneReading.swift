import Glibc

/// Measurements of the test sound's tone in a recording. A figure is nil if noise hides it.
struct ToneReading {
  /// The power of the loud part, where a full-scale sine is 1.
  let power: Double
  /// How far the player's clock is ahead of the recorder's.
  private(set) var clockPPM: Int?
  /// The loud part's second to fifth harmonics, against the tone itself.
  private(set) var distortionDB: Int?
  /// How much the soft part's level rose while it was held.
  private(set) var driftDB: Int?
  /// The measured step from soft to loud, less the 20 dB that was played.
  private(set) var stepErrorDB: Int?

  /// The tone is looked for within 2% of its frequency, which is twice the clock error of a chip
  /// with no crystal.
  private static let tolerance = 0.02

  /// `sound` returns the part of the recording that matches a range of the test sound's times.
  init(rate: Int, sound: (Range<Double>) -> ArraySlice<Float>) {
    func spectrum(_ time: Range<Double>, leastBins: Int = 1) -> [Double] {
      let part = sound(time)
      return Spectrum(length: part.count, leastBins: leastBins).powers(of: part)
    }
    func bins(_ powers: [Double], harmonic: Int = 1) -> Range<Int> {
      let centre = Double(2 * harmonic * powers.count) * TestSound.toneHertz / Double(rate)
      return Int(centre * (1 - Self.tolerance))..<Int(centre * (1 + Self.tolerance))
    }
    func level(_ powers: [Double], harmonics: [Int] = [1]) -> Double {
      harmonics.reduce(1e-20) { powers[bins(powers, harmonic: $1)].reduce($0, +) }
    }
    func ratioDB(_ one: Double, _ other: Double) -> Int { Int(decibels(one / other).rounded()) }

    // Each part's first 0.3 s is skipped, while the room's echo builds up.
    let (soft, loud) = (TestSound.softTone, TestSound.loudTone)
    let quiet = spectrum(TestSound.quiet)
    let held = spectrum(loud.lowerBound + 0.3..<loud.upperBound - 0.1)
    power = level(held)
    guard power > 100 * level(quiet) else { return }

    // On a log scale the peak is nearly a parabola, so three bins give its frequency by
    // interpolation.
    let whole = spectrum(soft.lowerBound..<loud.upperBound, leastBins: 4 * rate).map { log($0) }
    if let peak = bins(whole).max(by: { whole[$0] < whole[$1] }) {
      let (below, above) = (whole[peak] - whole[peak - 1], whole[peak] - whole[peak + 1])
      let top = Double(peak) + (below - above) / (below + above) / 2
      let hertz = top * Double(rate) / Double(2 * whole.count)
      clockPPM = Int(exactly: (1e6 * (hertz / TestSound.toneHertz - 1)).rounded())
    }

    let harmonics = (2...5).filter { Double($0) * TestSound.toneHertz < 0.47 * Double(rate) }
    let (overtones, noise) = (level(held, harmonics: harmonics), level(quiet, harmonics: harmonics))
    if overtones > 2 * noise { distortionDB = ratioDB(overtones - noise, power) }

    guard decibels(power / level(quiet)) > TestSound.stepDB + 15 else { return }
    let first = level(spectrum(soft.lowerBound + 0.3..<soft.lowerBound + 0.6))
    let last = level(spectrum(soft.upperBound - 0.4..<soft.upperBound - 0.1))
    (driftDB, stepErrorDB) = (ratioDB(last, first), ratioDB(power, last) - Int(TestSound.stepDB))
  }
}
