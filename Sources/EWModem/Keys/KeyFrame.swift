import EWBase
import EWSignal

/// What one frame holds at the keypad's eight frequencies.
struct KeyFrame {
  struct Tone {
    var sum = Complex.zero
    var power: Int64 = 0
    /// Its frequency error, as the phase advance since the last frame less the nominal advance, in
    /// 65536ths of a turn. Frames are 5 ms apart, so a whole turn is 200 Hz.
    var drift: Int32 = 0
  }

  /// The power of a tone with a peak of 4, which is 78 dB below full scale.
  private static var faintest: Int64 { 1280 * 1280 }

  private(set) var tones = InlineArray<8, Tone>(repeating: Tone())
  private(set) var power: Int64 = 0

  mutating func advance(to spectrum: ToneSpectrum) {
    power = spectrum.power
    for tone in 0..<8 {
      let sum = spectrum[tone]
      let due = Angle(Keypad.hertz(tone) % 200, over: 200)
      let turned = Angle(of: sum).turns &- Angle(of: tones[tone].sum).turns &- due.turns
      tones[tone] = Tone(
        sum: sum, power: sum.re.wide &* sum.re.wide &+ sum.im.wide &* sum.im.wide,
        drift: Angle(turns: turned).signed &>> 16)
    }
  }

  /// 2.4%: between the 1.5% that Q.24 accepts and the 3.5% that it rejects, and a little low
  /// because a tone's edges drift less than its middle.
  static var errorLimit: Int32 { 240 }

  /// The drift of a tone that is off by `errorLimit`. 2013 / 256 is 2.4% of 65536 / 200.
  private static func driftLimit(_ tone: Int) -> Int32 { Int32(Keypad.hertz(tone) * 2013 / 256) }

  /// How far a tone is off, in hundredths of a percent.
  func error(of tone: Int) -> Int32 { tones[tone].drift * Self.errorLimit / Self.driftLimit(tone) }

  func power(of key: Int) -> Int64 {
    tones[Keypad.row(of: key)].power &+ tones[Keypad.column(of: key)].power
  }

  /// The key whose two tones hold at least 55% of the power. The test does not depend on level. A
  /// window passes it once the tones fill a little over half of it, so the count of such frames
  /// also measures duration.
  var key: Int? {
    let (row, column) = (strongest(from: 0), strongest(from: 4))
    let (low, high) = (tones[row].power, tones[column].power)
    // The high tone may be from 13 dB below the low to 10 dB above it.
    guard min(low, high) >= Self.faintest, high &* 20 >= low, high <= low &* 10,
      (low &+ high) &* 20 >= power &* 11
    else { return nil }
    return Keypad.key(row: row, column: column)
  }

  /// Whether all else is weaker than the key's weaker tone, and 6.5 dB below the two together.
  /// Speech and music seldom are so clean.
  func isClean(_ key: Int) -> Bool {
    let (low, high) = (truePower(Keypad.row(of: key)), truePower(Keypad.column(of: key)))
    let rest = power &- low &- high
    return rest <= min(low, high) && rest &* 9 <= (low &+ high) &* 2
  }

  /// The ratio of the key's two tones to all other sound, from 0 to 20 dB.
  func purity(of key: Int) -> Decibels {
    let both = truePower(Keypad.row(of: key)) &+ truePower(Keypad.column(of: key))
    let ratio = Decibels(power: both) - Decibels(power: power &- both)
    return max(Decibels(0), min(ratio, Decibels(20)))
  }

  private func strongest(from first: Int) -> Int {
    var best = first
    for tone in first + 1..<first + 4 where tones[tone].power > tones[best].power { best = tone }
    return best
  }

  /// A tone's power, corrected for the window's scalloping loss. For an offset of b bins of 50 Hz,
  /// the factor is 1 + 1.27 b^2 + 0.9 b^4. In Q8 the coefficients are 325 and 230.
  private func truePower(_ tone: Int) -> Int64 {
    let offset = tones[tone].drift.clamped(to: Self.driftLimit(tone)) / 64  // b in Q8
    let squared = offset * offset / 256
    let gain = 256 + squared * (325 + squared * 230 / 256) / 256
    return (tones[tone].power &>> 8) &* gain.wide
  }
}
