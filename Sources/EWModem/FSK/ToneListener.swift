import EWBase
import EWSignal

/// Measures the tones of one FSK symbol. It lives in scratch memory.
///
/// A symbol uses every second or every fourth bin. Summing the window's halves or quarters (time
/// aliasing) and transforming the sum gives just those bins, in less memory than a full FFT.
struct ToneListener {
  /// Samples are read into a buffer of this many complex points at a time.
  private static var chunk: Int { 16 }

  private let layout: FSKLayout
  /// The symbol's first cell, as a bin of the band's own transform.
  private let firstBin: Int
  private let points: Region<Complex>
  private let samples: Region<Complex>
  /// Each cell's Fourier sum over the first half of the symbol's own window.
  private let early: Region<Complex>
  /// Room for the caller's use between transforms.
  let spare: Region<Int32>

  @inline(never)
  init(
    _ layout: FSKLayout, symbol: Int, isInaudible: Bool, spare: Int, _ plan: HistoryPlan,
    in arena: inout Arena
  ) {
    self.layout = layout
    let size = layout.grid.size
    firstBin =
      layout.bin(cell: 0, symbol: symbol) - History.origin(size: size, isInaudible: isInaudible)
    // No symbol needs the FFT's bins above the cells, so `spare` overlaps them.
    let mark = arena
    let _: Region<Complex> = arena.take(
      (firstBin - layout.set(of: symbol)) / layout.sets + layout.cells + 1)
    self.spare = arena.take(spare)
    let count = plan.samples(in: size, isInaudible: isInaudible) / layout.sets
    points = arena.lend(since: mark, atLeast: count * MemoryLayout<Complex>.stride)
      .carve { $0.take(count) }
    samples = arena.take(Self.chunk)
    early = arena.take(layout.cells)
  }

  /// Each cell's sum in the last transform, which after `measure` is over the window's second half.
  private var late: Region<Complex> { points.dropFirst(firstBin / layout.sets) }

  /// The amplitude of every cell in the window after the symbol's own. Call it before `measure`.
  func measureEcho(_ amplitudes: Region<Int32>, in window: Window, _ history: borrowing History) {
    transform(0..<layout.sets, of: window, history)
    for cell in amplitudes.indices { amplitudes[cell] = amplitude(late[cell]) }
  }

  /// The amplitude of every cell in the symbol's own window.
  func measure(_ amplitudes: Region<Int32>, in window: Window, _ history: borrowing History) {
    transform(0..<layout.sets / 2, of: window, history)
    early.copy(from: late.prefix(early.count))
    transform(layout.sets / 2..<layout.sets, of: window, history)
    for cell in amplitudes.indices { amplitudes[cell] = amplitude(early[cell] + late[cell]) }
  }

  /// Q8, from -1 to 1: how much stronger a cell is in the window's second half than in its first.
  /// It is the error of an early-late gate.
  func lateness(of cell: Int) -> Int32 {
    let (first, second) = (amplitude(early[cell]) &+ 1, amplitude(late[cell]) &+ 1)
    return 2 * ratio(second, first + second, bits: 8) - 256
  }

  /// A cell's phase advance from the first half to the second: half a turn for each bin of
  /// frequency offset.
  @inline(never)
  func turn(of cell: Int) -> Angle {
    Angle(turns: Angle(of: late[cell]).turns &- Angle(of: early[cell]).turns)
  }

  /// Sums some of the window's `sets` equal parts, and transforms the sum.
  @inline(never)
  private func transform(_ parts: Range<Int>, of window: Window, _ history: borrowing History) {
    // Shifting the signal down by `offset` bins puts the cells on multiples of `sets`. The shift
    // splits into a whole number of quarter turns for each part, and a phase ramp that is applied
    // once to their sum.
    let offset = firstBin & (layout.sets &- 1)
    points.fill(with: .zero)
    for part in parts {
      let unit = (Angle(turns: 0xC000_0000) * (offset &* part &* 4 / layout.sets)).phasor >> 15
      add(part, of: window, times: unit, history)
    }
    if offset > 0 {
      let perSample = Angle(turns: UInt32.max / UInt32(points.count &* layout.sets) + 1) * -offset
      for i in points.indices { points[i] = points[i].turned(by: (perSample * i).phasor) }
    }
    FFT.forward(points)
  }

  private func add(
    _ part: Int, of window: Window, times unit: Complex, _ history: borrowing History
  ) {
    var done = 0
    while done < points.count {
      let (first, sums) = (part &* points.count + done, points.base + done)
      if window.isInaudible {
        history.read(window, from: first, into: samples)
        for i in samples.indices { sums[i] += samples.base[i] * unit }
        done += samples.count
      } else {
        samples.withParts { (reals: Region<Int32>) in
          history.read(window, from: first, into: reals)
          for i in reals.indices { sums[i] += Complex(reals.base[i], 0) * unit }
          done += reals.count
        }
      }
    }
  }

  /// At most 2^26, so that sixteen of them can be added.
  @inline(never)
  private func amplitude(_ sum: Complex) -> Int32 { min((sum >> 2).magnitude, 1 << 26) }
}
