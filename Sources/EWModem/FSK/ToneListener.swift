import EWBase
import EWSignal

/// Measures the tones of one FSK symbol with a Goertzel bank. It lives in scratch memory.
struct ToneListener {
  /// Samples that go through the bank at a time.
  private static var chunk: Int { 128 }

  private let layout: FSKLayout
  private let symbol: Int
  private let bank: GoertzelBank
  private let samples: Region<Int32>
  private let laterSamples: Region<Int32>

  init(_ layout: FSKLayout, symbol: Int, in arena: inout Arena) {
    self.layout = layout
    self.symbol = symbol
    bank = GoertzelBank(capacity: layout.cells, in: &arena)
    samples = arena.take(Self.chunk)
    laterSamples = arena.take(Self.chunk)
  }

  /// The amplitude of every cell in the window from `start`.
  func measure(_ amplitudes: Region<Int32>, from start: Int64, _ history: borrowing History) {
    for cell in amplitudes.indices { tune(cell, to: cell) }
    // An even bin is the same in both halves of the window, and an odd one is inverted. So adding
    // or subtracting the halves loses nothing, and halves the work.
    let (half, isOdd) = (layout.grid.size / 2, layout.bin(cell: 0, symbol: symbol) & 1 == 1)
    let (first, second) = (samples.base, laterSamples.base)
    bank.reset()
    for done in stride(from: 0, to: half, by: Self.chunk) {
      history.read(from: start + done.wide, into: samples)
      history.read(from: start + (done + half).wide, into: laterSamples)
      for i in 0..<Self.chunk { first[i] &+= isOdd ? 0 &- second[i] : second[i] }
      bank.feed(samples, to: amplitudes.count)
    }
    for cell in amplitudes.indices { amplitudes[cell] = amplitude(cell) }
  }

  /// Q8, from -1 to 1: how much stronger each lane's winning tone is in the window's second half
  /// than in its first, on average. `spare` is overwritten.
  func lean(
    of winners: Region<UInt8>, from start: Int64, _ history: borrowing History, spare: Region<Int32>
  ) -> Int32 {
    for lane in winners.indices { tune(lane, to: lane * layout.tones + Int(winners[lane])) }
    var sum: Int32 = 0
    for half in 0..<2 {
      bank.reset()
      for done in stride(from: 0, to: layout.grid.size / 2, by: Self.chunk) {
        history.read(from: start + (half * layout.grid.size / 2 + done).wide, into: samples)
        bank.feed(samples, to: winners.count)
      }
      for lane in winners.indices {
        let now = amplitude(lane) + 1
        if half == 1 { sum += 2 * ratio(now, spare[lane] + now, bits: 8) - 256 }
        spare[lane] = now
      }
    }
    return sum / Int32(winners.count)
  }

  private func tune(_ resonator: Int, to cell: Int) {
    let perBin = Angle(turns: 1 << UInt32(32 - layout.grid.size.trailingZeroBitCount))
    bank.tune(resonator, to: perBin * layout.bin(cell: cell, symbol: symbol))
  }

  /// At most 2^26, so that sixteen of them can be added.
  private func amplitude(_ resonator: Int) -> Int32 {
    min((bank[resonator] >> 2).magnitude, 1 << 26)
  }
}
