import EWBase
import EWSignal

/// Turns FSK symbols into soft bits.
///
/// Detection is non-coherent, on each tone's amplitude relative to its noise floor. Far from the
/// speaker, much of a tone's energy arrives as echo, which fades independently of the direct sound.
/// So each symbol's bins are also measured in the next window, and the two are combined.
struct FSKDemodulator: ~Copyable {
  /// For each cell (one tone of one lane), the noise floor: its mean amplitude when it is off.
  private let floors: Region<Int32>
  /// For each lane, the mean amplitude of its strongest tone.
  private let peaks: Region<Int32>
  /// For each set and lane, the tone that won the last time, which may still be ringing.
  private let lastWinners: Region<UInt8>
  private let layout: FSKLayout
  private let isInaudible: Bool
  private var clock: SymbolClock
  private var rate: RateTracker
  private var symbol = 0
  /// Q8: the usual ratio of such a ringing tone to its floor.
  private var ringing: Int32 = 256
  /// Q8: a tone's amplitude in the next window, relative to that in its own.
  private var echo: Int32 = 160

  init(_ layout: FSKLayout, _ sighting: Sighting, in arena: inout Arena) {
    self.layout = layout
    isInaudible = sighting.family.isInaudible
    rate = RateTracker(sighting.rateError.inverse)
    // The sighting's timing holds for the middle of the preamble.
    let preamble = layout.chords.count &* layout.chords.period
    let stretched = rate.stretch.excess(of: (preamble + layout.grid.period) / 2)
    clock = SymbolClock(at: sighting.start &+ (preamble + layout.grid.gap + stretched).wide)
    floors = arena.take(layout.cells, filledWith: 0)
    peaks = arena.take(layout.lanes, filledWith: 0)
    lastWinners = arena.take(layout.lanes &* layout.sets, filledWith: .max)
  }

  static func scratchBytes(for layout: FSKLayout, isInaudible: Bool, _ plan: HistoryPlan) -> Int {
    Arena.measure { _ = Workspace(layout, symbol: 0, isInaudible: isInaudible, plan, &$0) }
  }

  var stretch: Skew { rate.stretch }

  /// When the next symbol can be read. A frame's last symbol does not wait for its echo, or a short
  /// frame that follows could be delivered first.
  func due(isLast: Bool) -> Int64 { window(isEcho: !isLast).due }

  /// The next symbol's own window, or the one after it.
  private func window(isEcho: Bool) -> Window {
    let size = layout.grid.size
    return Window(
      start: clock.whole &+ (isEcho ? size : 0).wide, size: size, stretch: rate.stretch,
      isInaudible: isInaudible)
  }

  /// Reads the next symbol, and gives `note` each bit's LLR, in quarters of a nat.
  @inline(never)
  mutating func read(
    from history: borrowing History, scratch: Scratch, note: (_ bit: Int, _ llr: Int32) -> Void
  ) {
    let work = scratch.carve {
      Workspace(layout, symbol: symbol, isInaudible: isInaudible, history.plan, &$0)
    }
    let window = window(isEcho: false)
    // While the echo is below a quarter, measuring it on every eighth symbol is enough to track it.
    let hearsEcho = (echo > 64 || symbol % 8 == 0) && history.now >= due(isLast: false)
    if hearsEcho { work.listener.measureEcho(work.echoed, in: self.window(isEcho: true), history) }
    work.listener.measure(work.direct, in: window, history)

    let winners = lastWinners.dropFirst(layout.set(of: symbol) &* layout.lanes).prefix(layout.lanes)
    var lateness: Int32 = 0
    for lane in winners.indices {
      let first = lane &* layout.tones
      for tone in work.both.indices {
        let late = hearsEcho ? work.echoed[first + tone].times(min(echo, 224), bits: 8) : 0
        work.both[tone] = min(Complex(work.direct[first + tone], late).magnitude, 1 << 26)
      }
      let winner = detectTone(lane, work.both, last: Int(winners[lane]), work.likelihoods)
      winners[lane] = UInt8(winner)
      lateness += work.listener.lateness(of: first + winner)
      let bin = layout.bin(cell: first + winner, symbol: symbol)
      rate.update(turn: work.listener.turn(of: first + winner), bin: bin, in: window)
      for bit in 0..<layout.toneBits {
        note(lane &* layout.toneBits + bit, llr(of: bit, work.likelihoods))
      }
    }
    if hearsEcho { learnEcho(of: winners, work, tones: layout.tones) }

    // Early-late timing recovery: the window moves towards the half in which the winning tones are
    // stronger. In a reverberant room it settles after the first arrival, where there is more
    // energy. A lateness of 1 moves it by a sixteenth of its size, and from Q8 to Q16 that is a
    // factor of 16.
    let correction = lateness / Int32(winners.count) &* Int32(layout.grid.size) &* 16
    let drift = rate.stretch.q18 &* Int32(layout.grid.period) / 4
    clock.move(by: correction + drift, whole: layout.grid.period)
    rate.predict()
    symbol += 1
  }

  var quality: Quality {
    var tally = QualityTally(grid: layout.grid)
    for cell in 0..<layout.cells {
      let (peak, floor) = (peaks[cell / layout.tones], floors[cell])
      // Rayleigh noise has a power of 4 / pi times its mean amplitude squared, here taken as 5 / 4.
      let noise = (floor.wide &* floor.wide &* 5) &>> 2
      tally.add(
        signal: max(peak.wide &* peak.wide - noise, 0).shifted(by: -8 - layout.toneBits),
        noise: (noise &* layout.sets.wide) &>> 8, bin: layout.bin(cell: cell, symbol: 0))
    }
    return tally.quality(scaledBy: Decibels(0) - Decibels(power: 16 * 256))
  }

  /// Fills in the log likelihood of each of a lane's tones, in Q8 nats, and returns the likeliest.
  private mutating func detectTone(
    _ lane: Int, _ amplitudes: Region<Int32>, last: Int, _ likelihoods: Region<Int32>
  ) -> Int {
    let floors = floors.dropFirst(lane &* amplitudes.count).prefix(amplitudes.count)
    if symbol == 0 { floors.fill(with: meanOfWeaker(amplitudes)) }
    // Q8: each tone relative to its floor. The mean of the losers then shows any burst of noise. It
    // gets a weight of 3/4 if it is above the floor, and of 1/4 if it is below.
    for tone in amplitudes.indices {
      likelihoods[tone] = min(ratio(amplitudes[tone], floors[tone] + 1, bits: 8), 1 << 16)
    }
    let burst = meanOfWeaker(likelihoods)
    let noise = max(256 + 3 &* burst, 3 &* 256 + burst) / 4
    let lastExcess = last < amplitudes.count ? ratio(likelihoods[last], noise, bits: 8) : 0

    var winner = 0
    for tone in amplitudes.indices {
      let excess = ratio(likelihoods[tone], noise, bits: 8)
      likelihoods[tone] = likelihood(of: tone == last ? ratio(excess, ringing, bits: 8) : excess)
      if likelihoods[tone] > likelihoods[winner] { winner = tone }
    }
    for tone in amplitudes.indices where tone != winner && tone != last {
      // Cap the amplitude, so that one clap does not raise the floor for long.
      let capped = min(amplitudes[tone], 4 * floors[tone] + 16)
      floors[tone] += (capped - floors[tone]) / Int32(min(symbol + 6, 16))
    }
    if last < amplitudes.count, last != winner {
      ringing = max(ringing + (min(lastExcess, 4 * ringing) - ringing) / 32, 256)
    }
    peaks[lane] += (amplitudes[winner] - peaks[lane]) / Int32(min(symbol + 1, 16))
    return winner
  }

  /// Updates `echo` from how far the winning tones stand above the others in each of the two
  /// windows.
  private mutating func learnEcho(of winners: Region<UInt8>, _ work: Workspace, tones: Int) {
    var (direct, echoed): (Int32, Int32) = (0, 0)
    for lane in winners.indices {
      func prominence(in all: Region<Int32>) -> Int32 {
        let amplitudes = all.dropFirst(lane &* tones).prefix(tones)
        let above = max(amplitudes[Int(winners[lane])] - meanOfWeaker(amplitudes), 0)
        return min(ratio(above, peaks[lane] + 1, bits: 8), 1024)
      }
      direct += prominence(in: work.direct)
      echoed += prominence(in: work.echoed)
    }
    echo += (min(ratio(echoed, direct + 1, bits: 8), 384) - echo) / 8
  }

  /// The log likelihood in Q8 nats of a tone at `excess` (Q8) times the noise. Rayleigh noise gives
  /// pi / 4, or about 3/4, times the square. Real noise has a heavier tail, so from 2.5 on the
  /// function is linear.
  private func likelihood(of excess: Int32) -> Int32 {
    let below = min(excess, 640)
    return (below &* below &* 3) >> 10 + min(excess - below, 1 << 16) &* 2
  }

  /// The mean of all but the largest.
  private func meanOfWeaker(_ values: Region<Int32>) -> Int32 {
    var (sum, largest): (Int32, Int32) = (0, 0)
    for i in values.indices {
      sum += values[i]
      largest = max(largest, values[i])
    }
    return (sum - largest) / Int32(values.count - 1)
  }

  /// The max-log LLR of one of a lane's bits, rounded from Q8 to quarters of a nat.
  private func llr(of bit: Int, _ likelihoods: Region<Int32>) -> Int32 {
    var (zero, one): (Int32, Int32) = (0, 0)
    for tone in likelihoods.indices {
      if (tone &>> bit) & 1 == 0 {
        zero = max(zero, likelihoods[tone])
      } else {
        one = max(one, likelihoods[tone])
      }
    }
    return (zero - one + 32) >> 6
  }

  private struct Workspace {
    let listener: ToneListener
    /// Each cell's amplitude in the symbol's window, and in the one after.
    let direct: Region<Int32>
    let echoed: Region<Int32>
    /// For each tone of the current lane: its amplitude in both windows, and its likelihood.
    let both: Region<Int32>
    let likelihoods: Region<Int32>

    @inline(never)
    init(
      _ layout: FSKLayout, symbol: Int, isInaudible: Bool, _ plan: HistoryPlan, _ arena: inout Arena
    ) {
      listener = ToneListener(
        layout, symbol: symbol, isInaudible: isInaudible, spare: layout.cells + 2 * layout.tones,
        plan, in: &arena)
      direct = listener.spare.prefix(layout.cells)
      both = listener.spare.dropFirst(layout.cells).prefix(layout.tones)
      likelihoods = listener.spare.dropFirst(layout.cells + layout.tones)
      echoed = arena.take(layout.cells)
    }
  }
}
