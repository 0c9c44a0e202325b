import EWBase
import EWSignal

/// Accumulates the frames of a candidate key, to tell a real key from two harmonics of a voice or
/// horn.
///
/// Errors of frequency are in hundredths of a percent.
struct KeyEvidence {
  /// A tone of 23 ms gives five frames at most, and one of 40 ms seven at least.
  private static var shortestPress: Int32 { 6 }
  /// Overtones in a ratio of 2:1, 3:2, 4:3 or 5:3 can both be nearly in tune, but their errors
  /// are then 3.7% apart or more. Q.24 lets those of a key be 3% apart.
  private static var widestSpread: Int32 { 330 }

  private(set) var frames: Int32 = 0
  private var cleanFrames: Int32 = 0
  /// The sum of the frames' purities, in 256ths of a decibel.
  private var purity: Int32 = 0
  // Sums of the two tones' errors and of their product, weighted by their power.
  private var weight: Int64 = 0
  private var lowErrors: Int64 = 0
  private var highErrors: Int64 = 0
  private var products: Int64 = 0

  /// A frequency is measured between two frames, so it counts only if the last held the key too.
  mutating func add(_ sound: KeyFrame, key: Int, followsLast: Bool) {
    frames += 1
    if sound.isClean(key) { cleanFrames += 1 }
    purity += sound.purity(of: key).q8
    guard followsLast else { return }
    let (row, column) = (Keypad.row(of: key), Keypad.column(of: key))
    let power = sound.power(of: key) &>> 16
    let (low, high) = (sound.error(of: row).wide, sound.error(of: column).wide)
    weight &+= power
    lowErrors &+= power &* low
    highErrors &+= power &* high
    products &+= power &* low &* high
  }

  var isEnough: Bool {
    guard frames >= Self.shortestPress, cleanFrames >= 3 else { return false }
    let (low, high) = (mean(lowErrors), mean(highErrors))
    let error = max(abs(low), abs(high))
    guard error <= KeyFrame.errorLimit, abs(low - high) <= Self.widestSpread else { return false }
    // Harmonics glide together, while noise and echo move a key's two tones independently. So
    // `glide` is the square root of the covariance of the two errors.
    let glide = Int32(squareRoot(Int(max(0, mean(products) - low * high))))
    // The worse the tuning, the purer the sound must be. With error and glide in percent, the
    // purity needed is 3 error^2 + 8 glide decibels. The factors were found by trial, to balance
    // false keys against lost ones.
    // A wrong clock moves both tones by the same share, which harmonics seldom happen to match, so
    // such an error counts for no more than the 1.5% that Q.24 allows.
    let mistuning = abs(low - high) <= 40 ? min(error, 150) : error
    let needed = 3 * mistuning * mistuning / 100 + 8 * glide
    return purity / frames >= needed * 256 / 100
  }

  private func mean(_ sum: Int64) -> Int32 { Int32(truncatingIfNeeded: sum / max(weight, 1)) }
}
