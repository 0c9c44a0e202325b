import EWBase
import EWSignal

/// The input of one FFT. Lengths and positions are at the air rate.
struct Window {
  /// The largest stretch either way: 1/64, in Q18.
  static var mostStretch: Int32 { 1 << 12 }

  /// The first sample, before stretching.
  var start: Int64
  var size: Int
  /// How much longer the sound lasts than it should. The window grows by that about its middle, so
  /// that a new estimate does not turn the carriers' phases.
  var stretch: Skew
  var isInaudible: Bool

  /// The position at which the history will hold the whole window, with margins for the largest
  /// stretch and for the filters' taps.
  var due: Int64 { start &+ (size &+ Self.margin(size: size, isInaudible: isInaudible)).wide }

  static func margin(size: Int, isInaudible: Bool) -> Int {
    // Half of the interpolator's taps, at 24 or at 6 kHz, and half of the downconverter's.
    size / 128 &+ (isInaudible ? 8 &* 8 &+ 24 : 8 &* 2)
  }
}
