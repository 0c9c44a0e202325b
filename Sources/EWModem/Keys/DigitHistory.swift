import EWBase
import EWSignal

/// The magnitude of every digit tone in the latest frames. The newest frame has the age 0.
struct DigitHistory {
  /// The frames of 10 ms in a slot, which is the time of one tone.
  static var slot: Int { 20 }
  /// The magnitude of a tone with a peak of 2, which is 84 dB below full scale.
  static var faintest: Int32 { 1920 }
  private static var depth: Int { 2 * slot }

  private let magnitudes: Region<Int32>
  private var newest = 0

  init(in arena: inout Arena) { magnitudes = arena.take(Self.depth * DigitCode.toneCount) }

  func reset() { magnitudes.fill(with: 0) }

  mutating func add(_ spectrum: ToneSpectrum) {
    newest = (newest + Self.depth - 1) % Self.depth
    for tone in 0..<DigitCode.toneCount {
      magnitudes[tone * Self.depth + newest] = spectrum[tone].magnitude
    }
  }

  /// A tone's median over the latest slot or the one before, without its edges. Unlike a mean, it
  /// is moved little by a click, a syllable or a dying echo.
  func level(_ tone: Int, slotsAgo: Int = 0) -> Int32 {
    var sorted = InlineArray<16, Int32>(repeating: 0)
    for count in 0..<16 {
      let next = self[tone, age: slotsAgo * Self.slot + 2 + count]
      var place = count
      while place > 0, sorted[place - 1] > next {
        sorted[place] = sorted[place - 1]
        place -= 1
      }
      sorted[place] = next
    }
    return sorted[8]
  }

  /// The age of a tone's first frame. That is the frame, within `reach` of `expected`, where the
  /// next five frames most exceed the five before.
  func onset(_ tone: Int, near expected: Int, reach: Int) -> Int {
    var (best, highest) = (expected, Int32.min)
    for age in expected - reach...expected + reach {
      var step: Int32 = 0
      for offset in 0..<5 {
        step += self[tone, age: age - offset] - self[tone, age: age + 1 + offset]
      }
      if step > highest { (best, highest) = (age, step) }
    }
    return best
  }

  /// Whether one mark filled the slot before the latest, and the other has followed it.
  func holdsMarks(_ first: Int, then second: Int) -> Bool {
    let lower = min(level(first, slotsAgo: 1), level(second)) / 3
    return lower > Self.faintest / 3 && lower > level(second, slotsAgo: 1)
      && level(second) / 3 > level(DigitCode.separator)
  }

  /// Whether the low mark was as strong as every digit tone, in the slot before the latest.
  var lowMarkOutdidDigits: Bool {
    let mark = level(DigitCode.lowMark, slotsAgo: 1)
    for tone in 0..<DigitCode.lowMark where level(tone, slotsAgo: 1) > mark { return false }
    return true
  }

  private subscript(tone: Int, age age: Int) -> Int32 {
    magnitudes[tone * Self.depth + (newest + age) % Self.depth]
  }
}
