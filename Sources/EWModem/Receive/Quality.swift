import EWBase
import EWSignal

/// How well a frame was heard, within its own band.
public struct Quality: Sendable {
  /// A full-scale sine is 0.
  public var levelDB: Int32
  /// Echo counts as noise.
  public var snrDB: Int32
  /// How much faster than nominal the frame arrived, by the two clocks and any movement.
  public var rateErrorPPM: Int32 = 0
}

/// Sums the signal and noise power in a band's bins, and undoes the history's pre-emphasis.
struct QualityTally {
  private let grid: Grid
  private var signal: Int64 = 0
  private var noise: Int64 = 0

  init(grid: Grid) { self.grid = grid }

  /// Powers are below 2^40.
  @inline(never)
  mutating func add(signal: Int64, noise: Int64, bin: Int) {
    let sine = Angle(bin, over: 2 * grid.size).phasor.im
    let undo = ratio(1 << 15, sine, bits: 4).wide  // a difference has a gain of 2 sin(w / 2)
    self.signal &+= (signal &* undo &* undo) &>> 6
    self.noise &+= (noise &* undo &* undo) &>> 6
  }

  /// `gain` is what the bins were multiplied by.
  func quality(scaledBy gain: Decibels) -> Quality {
    // A full-scale sine gives a bin of 2^15 size / 2, times the history's gain. The tally adds 2^2.
    let fullScale = Decibels(amplitude: (Int32(grid.size) << 16) * History.gain)
    let level = Decibels(power: signal)
    return Quality(
      levelDB: (level - gain - fullScale).rounded, snrDB: (level - Decibels(power: noise)).rounded)
  }
}
