import EWBase
import EWSignal

/// A Kalman filter for an FSK frame's stretch in time. Its measurements are the tones' frequency
/// offsets from their bins.
struct RateTracker {
  /// Q18 bins: a tone's frequency is good to about 0.3 bins, among echoes and wrong decisions.
  private static var toneDeviation: Int32 { 78643 }
  /// Q18: a hand's speed changes by about 0.06 m/s in a symbol.
  private static var processDeviation: Int32 { 46 }

  /// Q18: the preamble gives the rate to about 500 ppm.
  private static var firstDeviation: Int32 { 131 }

  private(set) var stretch: Skew
  /// Q36.
  private var variance = Self.firstDeviation * Self.firstDeviation

  init(_ stretch: Skew) { self.stretch = Skew(q18: stretch.q18.clamped(to: Window.mostStretch)) }

  /// Updates from `turn`, the phase advance of the tone on `bin` between the two halves of a
  /// window.
  mutating func update(turn: Angle, bin: Int, in window: Window) {
    // A stretch of s lowers the tone by s * `bin` bins, and an offset of one bin advances its phase
    // by half a turn. Half a turn is 2^31 and s is Q18, hence the shift by 13.
    let predicted = Angle(turns: UInt32(bitPattern: window.stretch.q18 - stretch.q18) &<< 13) * bin
    let innovation = -(Angle(turns: turn.turns &- predicted.turns).signed >> 13) / Int32(bin)
    let deviation = Self.toneDeviation / Int32(bin)
    let gain = ratio(variance, variance + deviation &* deviation, bits: 12)
    stretch.q18 = (stretch.q18 + (innovation &* gain + 2048) >> 12).clamped(to: Window.mostStretch)
    variance -= variance.times(gain, bits: 12)
  }

  /// Moves on to the next symbol.
  mutating func predict() { variance += Self.processDeviation * Self.processDeviation }
}
