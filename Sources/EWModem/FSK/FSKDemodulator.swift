import EWBase
import EWSignal

/// Turns FSK symbols into soft bits, with a Goertzel resonator on each tone of the symbol's set.
///
/// It works on amplitudes, each relative to what its tone has when it is not sounding.
struct FSKDemodulator: ~Copyable {
  /// Samples that go through the bank at a time.
  private static var chunk: Int { 128 }

  /// For each cell, its mean amplitude when it is off.
  private let allFloors: Region<Int32>
  /// For each lane, the mean amplitude of its strongest tone.
  private let allPeaks: Region<Int32>
  /// For each set and lane, the tone that won the last time, whose echo may still be there.
  private let allWinners: Region<UInt8>
  private var layout: FSKLayout?
  private var clock = SymbolClock()
  private var symbol = 0
  /// Q8: how far above its floor such an echo usually is.
  private var echo: Int32 = 256
  /// Q8: whether the last symbols were understood.
  private(set) var confidence: Int32 = 0

  init(cells: Int, lanes: Int, sets: Int, in arena: inout Arena) {
    allFloors = arena.take(cells)
    allPeaks = arena.take(lanes)
    allWinners = arena.take(lanes * sets)
  }

  static func scratchBytes(for layout: FSKLayout) -> Int {
    Arena.measure { _ = Workspace(layout, &$0) }
  }

  mutating func begin(_ layout: FSKLayout, _ sighting: Sighting) {
    self.layout = layout
    let before = layout.chords.count * layout.chords.period + layout.grid.gap
    clock = SymbolClock(at: sighting.start + before.wide)
    (symbol, echo, confidence) = (0, 256, 128)
    allFloors.fill(with: 0)
    allPeaks.fill(with: 0)
    allWinners.fill(with: .max)
  }

  /// Where the next symbol's window ends.
  var due: Int64 { clock.whole + (layout?.samplesHeard ?? 0).wide }

  /// Reads the next symbol, and gives `note` each of its bits' log odds, in quarters of a nat.
  mutating func read(
    from history: borrowing History, scratch: Scratch, note: (_ bit: Int, _ odds: Int32) -> Void
  ) {
    guard let layout else { return }
    let work = scratch.carve { Workspace(layout, &$0) }
    for cell in 0..<layout.cells {
      work.bank.tune(cell, to: step(layout, cell: cell))
    }
    listenFolded(layout, from: clock.whole, work, history)
    for cell in 0..<layout.cells { work.amplitudes[cell] = work.bank[cell].magnitude >> 2 }
    if layout.hearsEcho {
      listenFolded(layout, from: clock.whole + layout.grid.size.wide, work, history)
      for cell in 0..<layout.cells {
        let echo = (work.bank[cell].magnitude >> 4) * 3
        work.amplitudes[cell] = Complex(work.amplitudes[cell], echo).magnitude
      }
    }

    let winners = allWinners.dropFirst(symbol % layout.sets * layout.lanes).prefix(layout.lanes)
    for lane in 0..<layout.lanes {
      let first = lane * layout.tones
      let amplitudes = work.amplitudes.dropFirst(first).prefix(layout.tones)
      winners[lane] = UInt8(
        judge(lane, amplitudes, allFloors.dropFirst(first), Int(winners[lane]), work.likelihoods))
      for bit in 0..<layout.toneBits {
        note(lane * layout.toneBits + bit, odds(of: bit, work.likelihoods))
      }
    }
    follow(layout, winners, work, history)
    clock.move(by: 0, whole: layout.grid.period)
    symbol += 1
  }

  var quality: Quality {
    guard let layout else { return Quality(levelDB: 0, snrDB: 0) }
    var tally = QualityTally(grid: layout.grid)
    for cell in 0..<layout.cells {
      let (peak, floor) = (allPeaks[cell / layout.tones].wide, allFloors[cell].wide)
      // The power of noise is 4 / pi of its mean amplitude squared.
      let noise = floor * floor * 5 / 4
      let signal = max(peak * peak - noise, 0) / layout.tones.wide
      tally.add(
        signal: signal &>> 8, noise: (noise * layout.sets.wide) &>> 8,
        bin: layout.bin(cell: cell, symbol: 0))
    }
    return tally.quality(scaledBy: Decibels(0) - Decibels(power: 4096))
  }

  private func step(_ layout: FSKLayout, cell: Int) -> Angle {
    Angle(turns: 1 << UInt32(32 - layout.grid.size.trailingZeroBitCount))
      * layout.bin(cell: cell, symbol: symbol)
  }

  /// An even bin is the same in both halves of the window, and an odd one is inverted. So adding
  /// or subtracting the halves loses nothing, and halves the work.
  private func listenFolded(_ layout: FSKLayout, from start: Int64, _ work: Workspace, _ history: borrowing History) {
    let (half, isOdd) = (layout.grid.size / 2, layout.bin(cell: 0, symbol: symbol) & 1 == 1)
    let (first, second) = (work.samples.base, work.laterSamples.base)
    work.bank.reset()
    for done in stride(from: 0, to: half, by: Self.chunk) {
      history.read(from: start + done.wide, into: work.samples)
      history.read(from: start + (done + half).wide, into: work.laterSamples)
      for i in 0..<Self.chunk { first[i] &+= isOdd ? 0 &- second[i] : second[i] }
      work.bank.feed(work.samples, to: layout.cells)
    }
  }

  private func listen(
    _ work: Workspace, _ history: borrowing History, from offset: Int, count: Int, resonators: Int
  ) {
    work.bank.reset()
    for done in stride(from: offset, to: offset + count, by: Self.chunk) {
      history.read(from: clock.whole + done.wide, into: work.samples)
      work.bank.feed(work.samples, to: resonators)
    }
  }

  /// Fills in the log likelihood of each of a lane's tones, in Q8 nats, and returns the likeliest.
  private mutating func judge(
    _ lane: Int, _ amplitudes: Region<Int32>, _ floors: Region<Int32>, _ last: Int,
    _ likelihoods: Region<Int32>
  ) -> Int {
    if symbol == 0 { floors.prefix(amplitudes.count).fill(with: meanOfWeaker(amplitudes)) }
    // Q8: each tone over its floor, and how much a burst of noise has raised them all.
    for tone in amplitudes.indices {
      likelihoods[tone] = min(ratio(amplitudes[tone], floors[tone] &+ 1, bits: 8), 1 << 16)
    }
    let burst = meanOfWeaker(likelihoods)
    let noise = max((256 + 3 * burst) / 4, (3 * 256 + burst) / 4)
    let lastExcess = last < amplitudes.count ? ratio(likelihoods[last], noise, bits: 8) : 0

    var (winner, runnerUp): (Int, Int32) = (0, 0)
    for tone in amplitudes.indices {
      let excess = ratio(likelihoods[tone], noise, bits: 8)
      likelihoods[tone] = likelihood(excess: tone == last ? ratio(excess, echo, bits: 8) : excess)
      if likelihoods[tone] > likelihoods[winner] { winner = tone }
    }
    for tone in amplitudes.indices where tone != winner {
      runnerUp = max(runnerUp, likelihoods[tone])
      guard tone != last else { continue }
      let capped = min(amplitudes[tone], 4 &* floors[tone] &+ 1)
      floors[tone] &+= (capped &- floors[tone]) / Int32(min(symbol + 6, 16))
    }
    if last < amplitudes.count, last != winner {
      echo = max(echo + (min(lastExcess, 4 * echo) - echo) / 32, 256)
    }
    allPeaks[lane] += (amplitudes[winner] - allPeaks[lane]) / Int32(min(symbol + 1, 16))
    confidence += (min((likelihoods[winner] - runnerUp) / 8, 256) - confidence) / 16
    return winner
  }

  /// Q8. Noise alone would give pi / 4 times the square; real noise has a heavier tail.
  private func likelihood(excess: Int32) -> Int32 {
    let knee: Int32 = 640
    let below = min(excess, knee)
    return (below * below * 3) >> 10 + min(excess - below, 1 << 16) * 2
  }

  /// The mean of all but the largest.
  private func meanOfWeaker(_ values: Region<Int32>) -> Int32 {
    var (sum, largest): (Int32, Int32) = (0, 0)
    for i in values.indices {
      sum &+= values[i]
      largest = max(largest, values[i])
    }
    return max(sum &- largest, 0) / Int32(values.count - 1)
  }

  private func odds(of bit: Int, _ likelihoods: Region<Int32>) -> Int32 {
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

  /// Moves the window towards the half in which the winning tones are stronger. In an echoing room
  /// that is later than the first arrival, where more of the sound is.
  private mutating func follow(
    _ layout: FSKLayout, _ winners: Region<UInt8>, _ work: Workspace, _ history: borrowing History
  ) {
    let half = layout.grid.size / 2
    for lane in winners.indices {
      work.bank.tune(lane, to: step(layout, cell: lane * layout.tones + Int(winners[lane])))
    }
    listen(work, history, from: 0, count: half, resonators: winners.count)
    for lane in winners.indices { work.amplitudes[lane] = work.bank[lane].magnitude >> 2 }
    listen(work, history, from: half, count: half, resonators: winners.count)
    var lean: Int32 = 0  // Q8
    for lane in winners.indices {
      let (early, late) = (work.amplitudes[lane], work.bank[lane].magnitude >> 2)
      lean += 2 * ratio(late + 1, early + late + 2, bits: 8) - 256
    }
    clock.move(by: lean / Int32(winners.count) * Int32(layout.grid.size) * 16)
  }

  private struct Workspace {
    let bank: GoertzelBank
    let samples: Region<Int32>
    let laterSamples: Region<Int32>
    let amplitudes: Region<Int32>
    let likelihoods: Region<Int32>

    init(_ layout: FSKLayout, _ arena: inout Arena) {
      bank = GoertzelBank(capacity: layout.cells, in: &arena)
      samples = arena.take(FSKDemodulator.chunk)
      laterSamples = arena.take(FSKDemodulator.chunk)
      amplitudes = arena.take(layout.cells)
      likelihoods = arena.take(layout.tones)
    }
  }
}
