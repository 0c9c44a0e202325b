import EWBase
import EWSignal

/// Plays one frame at the air rate, a sample at a time. Each symbol fades in while the one before
/// fades out, so that nothing clicks.
struct FramePlayer: ~Copyable {
  private var modulator: FrameModulator
  private var shaper: SymbolShaper
  /// A symbol's last `lead` samples and its cyclic continuation. They are saved so that the shaper
  /// can start on the next symbol.
  private let tail: Region<Int16>
  private var peak: Int32 = 0
  private var symbol = 0
  private var position = 0
  /// The current symbol's length, cyclic prefix and fade-in, in samples.
  private var (length, gap, ramp) = (0, 0, 0)
  private var lead = 0
  private(set) var remaining = 0

  /// `shaping` has `shapingBytes` at least. It is in use only from a frame's first sample to its
  /// last.
  init(for profiles: ProfileSet, shaping: Scratch, in arena: inout Arena) {
    modulator = FrameModulator(in: &arena)
    let memory = shaping.carve { Self.memory(for: profiles, in: &$0) }
    shaper = SymbolShaper(memory: memory.points)
    tail = memory.tail
  }

  static func shapingBytes(for profiles: ProfileSet) -> Int {
    Arena.measure { _ = memory(for: profiles, in: &$0) }
  }

  @inline(never)
  private static func memory(for profiles: ProfileSet, in arena: inout Arena)
    -> (points: Region<Complex>, tail: Region<Int16>)
  {
    (
      arena.take(profiles.most { FrameModulator.shaperPoints(for: $0.layout) }),
      arena.take(profiles.most { lead(for: $0.layout) + $0.layout.grid.ramp })
    )
  }

  /// A symbol is shaped in two halves, this many samples apart. For the longest symbols that is
  /// 10 ms, so that the two halves fall in different blocks.
  static func lead(for layout: Layout) -> Int { layout.grid.size < Grid.long.size ? 0 : 480 }

  /// Where the payload goes before `start`.
  var payload: Region<UInt8> { modulator.payload }

  mutating func start(_ header: FrameHeader, peak: Int32) {
    modulator.seal(header)
    self.peak = peak
    (symbol, position, length, lead) = (-1, 0, 0, 0)
    ramp = modulator.plan.layout.grid.ramp
    remaining = modulator.plan.samples
  }

  /// Silence once the frame is over.
  mutating func next() -> Int16 {
    guard remaining > 0 else { return 0 }
    if position == length &- lead { prepareNextSymbol() }
    if position == length { beginSymbol() }
    let isInTail = position >= length &- lead
    var sample = isInTail ? kept(position &- length) : 0
    if !isInTail, remaining > ramp { sample = shaper[position &- gap] }
    if position < ramp {
      let cosine = (Angle(turns: UInt32.max / UInt32(4 * ramp)) * (2 * position + 1)).phasor.re
      sample += (kept(position) - sample).times(32768 + cosine, bits: 16)
    }
    position &+= 1
    remaining -= 1
    return Int16(sample.clamped(to: 32767))
  }

  /// A sample of `tail`. Index 0 is the first after the end of the saved symbol.
  private func kept(_ index: Int) -> Int32 { Int32(tail[tail.count &- ramp &+ index]) }

  @inline(never)
  private mutating func prepareNextSymbol() {
    let tail = tail.dropFirst(tail.count - ramp - lead)
    for i in tail.indices {
      tail[i] = symbol < 0 ? 0 : Int16(shaper[position - gap + i].clamped(to: 32767))
    }
    guard symbol + 1 < modulator.symbols else { return }
    modulator.describe(symbol: symbol + 1, to: &shaper)
    shaper.prepare(crest: modulator.profile.row.crest)
  }

  @inline(never)
  private mutating func beginSymbol() {
    symbol += 1
    position = 0
    guard symbol < modulator.symbols else { return }
    let layout = modulator.plan.layout
    let inPreamble = symbol < layout.preambleSymbols
    length = inPreamble ? layout.preamblePeriod : layout.grid.period
    gap = inPreamble ? layout.scanGrid.gap : layout.grid.gap
    lead = Self.lead(for: layout)
    shaper.finish(peak: peak)
  }
}
