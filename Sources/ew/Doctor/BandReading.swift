/// What the microphone heard in one band. Levels are in dB, where a full-scale sine is 0.
struct BandReading {
  let hertz: ClosedRange<Int>
  let noiseDB: Int
  /// The sweep's own level. Nil if it did not stand out from the noise.
  private(set) var levelDB: Int?
  /// The share of samples at full scale while the sweep passed.
  private(set) var clipped = 0.0
  /// Whether strong overtones show that something clips ahead of the converter.
  private(set) var isDistorted = false

  /// Roughly the quantisation noise of 16-bit samples within one band.
  private static let faintestDB = -110.0
  private static let fullScale: Float = 0.99
  private static let mostOvertonesDB = -15.0
  /// The bands, in Hz, that are checked for distortion. Below them, small speakers distort at any
  /// volume. Above them, the third harmonic, which clipping makes, is too high to record.
  private static let overtoneBands = 1000..<7500
  /// A margin above the band. The sweep may have been located by a reflection, and the direct sound
  /// is then already a little higher in frequency.
  private static let guardHertz = 500

  var snrDB: Int? { levelDB.map { $0 - noiseDB } }
  var clips: Bool { clipped >= 0.01 || isDistorted }

  /// `quiet` is the spectrum of the room alone, and `passage` the sound while the sweep was in
  /// the band.
  init(hertz: ClosedRange<Int>, quiet: [Double], passage: ArraySlice<Float>?, rate: Int) {
    func power(_ powers: [Double], from low: Int, to high: Int) -> Double {
      powers[(2 * low * powers.count / rate)..<(2 * high * powers.count / rate)].reduce(0, +)
    }
    let noise = power(quiet, from: hertz.lowerBound, to: hertz.upperBound)
    self.hertz = hertz
    noiseDB = Int(max(decibels(noise), Self.faintestDB).rounded())
    guard let passage, !passage.isEmpty else { return }

    clipped = Double(passage.count { abs($0) >= Self.fullScale }) / Double(passage.count)
    let powers = Spectrum(length: passage.count).powers(of: passage)
    let tone = power(powers, from: hertz.lowerBound, to: hertz.upperBound) - noise
    guard tone > noise, decibels(tone) > Self.faintestDB else { return }
    levelDB = Int(decibels(tone).rounded())

    // The echo of a rising sweep is always lower in frequency, so new power above the band can only
    // be harmonics. The sweep must be 20 dB above the noise, and the harmonics 10 dB.
    let beyond = min(hertz.upperBound + Self.guardHertz, rate / 2)
    let above = power(powers, from: beyond, to: rate / 2)
    let isClear = tone > 100 * noise && above > 10 * power(quiet, from: beyond, to: rate / 2)
    isDistorted =
      isClear && Self.overtoneBands.contains(hertz.lowerBound)
      && decibels(above / tone) > Self.mostOvertonesDB
  }
}
