import EWBase
import EWSignal

/// Plays one frame at the air's rate, a sample at a time. Each symbol fades in while the one before
/// fades out, so that nothing clicks.
struct FramePlayer: ~Copyable {
  private var modulator: FrameModulator
  private var shaper: SymbolShaper
  /// How the last symbol would have gone on.
  private let tail: Region<Int16>
  private var peak: Int32 = 0
  private var symbol = 0
  private var position = 0
  /// The current symbol's samples, how many of them come before phase 0, and how many fade in.
  private var (length, gap, ramp) = (0, 0, 0)
  private(set) var remaining = 0

  init(for profiles: ProfileSet, in arena: inout Arena) {
    modulator = FrameModulator(in: &arena)
    let points = profiles.most { FrameModulator.shaperPoints(for: $0.layout) }
    shaper = SymbolShaper(points: points, in: &arena)
    tail = arena.take(profiles.most { $0.layout.grid.ramp })
  }

  /// Where the payload goes before `start`.
  var payload: Region<UInt8> { modulator.payload }

  mutating func start(_ header: FrameHeader, peak: Int32) {
    modulator.seal(header)
    self.peak = peak
    (symbol, position, length) = (-1, 0, 0)
    ramp = modulator.plan.layout.grid.ramp
    remaining = modulator.plan.samples
  }

  /// Silence once the frame is over.
  mutating func next() -> Int16 {
    guard remaining > 0 else { return 0 }
    if position == length { beginSymbol() }
    var sample = remaining > ramp ? shaper[position - gap] : 0
    if position < ramp {
      let cosine = (Angle(turns: UInt32.max / UInt32(4 * ramp)) * (2 * position + 1)).phasor.re
      sample += (Int32(tail[position]) - sample).times(32768 + cosine, bits: 16)
    }
    position += 1
    remaining -= 1
    return Int16(sample.clamped(to: 32767))
  }

  private mutating func beginSymbol() {
    for i in 0..<ramp {
      tail[i] = symbol < 0 ? 0 : Int16(shaper[length - gap + i].clamped(to: 32767))
    }
    symbol += 1
    position = 0
    guard symbol < modulator.symbols else { return }
    let layout = modulator.plan.layout
    let inPreamble = symbol < layout.preambleSymbols
    length = inPreamble ? layout.preamblePeriod : layout.grid.period
    gap = inPreamble ? layout.scanGrid.gap : layout.grid.gap
    modulator.describe(symbol: symbol, to: &shaper)
    shaper.finish(crest: modulator.profile.row.crest, peak: peak)
  }
}
