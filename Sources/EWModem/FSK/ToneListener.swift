import EWBase
import EWSignal

/// Measures the tones of one FSK symbol. It lives in scratch memory.
///
/// A symbol's bins are two or four apart. Every fourth bin of a window comes from a transform of
/// its four quarters laid over each other, which takes half the memory that all bins would.
struct ToneListener {
  /// Samples that are read at a time.
  private static var chunk: Int { 64 }

  private let layout: FSKLayout
  /// The bin of the symbol's first cell.
  private let firstBin: Int
  private let points: Region<Complex>
  private let samples: Region<Int32>
  /// Each cell's amplitude in the first and in the second half of the symbol's own window.
  private let halves: Region<Complex>

  init(_ layout: FSKLayout, symbol: Int, in arena: inout Arena) {
    self.layout = layout
    firstBin = layout.bin(cell: 0, symbol: symbol)
    points = arena.take(layout.grid.size / 4)
    samples = arena.take(Self.chunk)
    halves = arena.take(layout.cells)
  }

  /// The amplitude of every cell in the symbol's own window, from `start`.
  func measure(_ amplitudes: Region<Int32>, from start: Int64, _ history: borrowing History) {
    transform(quarters: 0..<2, from: start, history) { cell, early in halves[cell] = early }
    transform(quarters: 2..<4, from: start, history) { cell, late in
      amplitudes[cell] = amplitude(halves[cell] + late)
      halves[cell] = Complex(amplitude(halves[cell]), amplitude(late))
    }
  }

  /// The same for a later window, which leaves `lean` as it is.
  func measureEcho(_ amplitudes: Region<Int32>, from start: Int64, _ history: borrowing History) {
    transform(quarters: 0..<4, from: start, history) { amplitudes[$0] = amplitude($1) }
  }

  /// Q8, from -1 to 1: how much stronger a cell is in the window's second half than in its first.
  func lean(of cell: Int) -> Int32 {
    let (early, late) = (halves[cell].re &+ 1, halves[cell].im &+ 1)
    return 2 * ratio(late, early + late, bits: 8) - 256
  }

  /// Gives `body` each cell's Fourier sum over some quarters of the window from `start`.
  @inline(never)
  private func transform(
    quarters: Range<Int>, from start: Int64, _ history: borrowing History,
    _ body: (_ cell: Int, Complex) -> Void
  ) {
    let step = 4 / layout.sets
    for first in 0..<step {
      fold(quarters, from: start, history, offset: (firstBin &+ first &* layout.sets) & 3)
      FFT.forward(points)
      for cell in stride(from: first, to: halves.count, by: step) {
        body(cell, points[(firstBin &+ cell &* layout.sets) >> 2])
      }
    }
  }

  /// Lays the quarters over each other, lowered by `offset` bins.
  private func fold(
    _ quarters: Range<Int>, from start: Int64, _ history: borrowing History, offset: Int
  ) {
    points.fill(with: .zero)
    for quarter in quarters {
      let unit = (Angle(turns: 0xC000_0000) * (offset &* quarter)).phasor >> 15
      for done in stride(from: 0, to: points.count, by: Self.chunk) {
        history.read(from: start &+ (quarter &* points.count &+ done).wide, into: samples)
        let (sums, samples) = (points.base + done, samples.base)
        for i in 0..<Self.chunk { sums[i] += Complex(samples[i], 0) * unit }
      }
    }
    guard offset > 0 else { return }
    let perSample = Angle(1, over: layout.grid.size) * -offset
    for i in points.indices { points[i] = points[i].turned(by: (perSample * i).phasor) }
  }

  /// At most 2^26, so that sixteen of them can be added.
  @inline(never)
  private func amplitude(_ sum: Complex) -> Int32 { min((sum >> 2).magnitude, 1 << 26) }
}
