import EWBase
import EWSignal

/// The latest sound, for the bulk profiles' long windows and wide band. Like a `History`, it is
/// read as first differences, and keeps the same time.
struct BulkHistory: ~Copyable {
  /// The samples needed beyond a window's end: half of the interpolator's taps, and room to
  /// stretch.
  static var margin: Int { 16 }

  /// The samples from one step of the work to the next. It divides the tick of a `History`.
  static var tick: Int { 32 }

  private var line: DelayLine<Int16>
  /// The position of the next sample.
  private(set) var now: Int64 = 0

  /// The arena's memory must be zero.
  init(in arena: inout Arena) {
    // The preamble may be read up to 400 samples late, so 512 more than a window are kept.
    line = DelayLine(
      capacity: LongFFT.size + 16 * Self.tick, span: interpolatorTaps,
      in: &arena)
  }

  /// Takes samples that do not go past the end of a tick, and returns whether they complete one.
  mutating func add(_ samples: Region<Int16>) -> Bool {
    line.vacancy.copy(from: samples)
    line.commit(samples.count)
    now += samples.count.wide
    return samples.count > 0 && Int(now.low) & (Self.tick - 1) == 0
  }

  /// Fills `pairs` with the samples from `start` on. The window is stretched about its middle.
  func read(from start: Int64, stretch: Skew = .zero, into pairs: Region<Complex>) {
    let age = (now - start).clamped(to: 8000) &<< 18 &+ Int32(pairs.count) &* stretch.q18
    pairs.withParts { line.interpolate(differences: $0, fromAge: age, step: stretch) }
  }
}
