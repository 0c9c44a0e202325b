import EWBase
import EWCoding
import EWSignal

/// Finds a bulk preamble, by correlating the known phase steps within its pairs of carriers.
///
/// The preamble repeats after half a symbol, so one look (an FFT) in every half symbol is sure to
/// see a whole period. That gives the timing modulo half a symbol. Later looks are aligned with the
/// halves, and the preamble has ended when two in a row match about equally well.
struct BulkScanner {
  private static var half: Int { LongFFT.size / 2 }
  /// A fifth of a perfect match. Noise reaches it once in e^16 looks, and two in a row are needed.
  private static var threshold: Int32 { Int32(BulkLayout.pairs) * PhasorSum.unit / 5 }

  private let points: Region<Complex>
  private var nextLook: Int64 = 0

  init(in arena: inout Arena) { points = arena.take(Self.half / 2) }

  /// Call it at every tick. Returns where a preamble has just ended, if one has.
  mutating func scan(_ history: borrowing BulkHistory) -> Int64? {
    guard history.now >= nextLook else { return nil }
    let windowEnd = history.now - BulkHistory.margin.wide
    let latest = match(before: windowEnd, history)
    nextLook = history.now + Self.half.wide
    guard latest.magnitude >= Self.threshold else { return nil }

    // A delay of d samples adds -d / half of a turn to the phase step between adjacent bins.
    var delay = (Int(-(Angle(of: latest).signed >> 16)) * Self.half) >> 16
    // The demodulator's window ends `lead` samples early, so a preamble that ends up to that much
    // later can already be read.
    if delay > BulkDemodulator.lead { delay -= Self.half }
    let end = windowEnd + delay.wide
    nextLook = end + Self.half.wide
    guard delay > -256 else { return nil }
    let first = match(before: end - Self.half.wide, history).magnitude
    let (least, most) = (min(first, latest.magnitude), max(first, latest.magnitude))
    return least >= Self.threshold && least >= most / 2 ? end : nil
  }

  @inline(never)
  private func match(before end: Int64, _ history: borrowing BulkHistory) -> Complex {
    let first = BulkLayout.firstBin / 2
    history.read(from: end - Self.half.wide, into: points)
    FFT.forwardReal(points, bins: first..<first + 2 * BulkLayout.pairs)
    func phase(_ pilot: Int) -> Phase {
      Phase(Angle(of: points[first &+ pilot])) - Phase(quarters: BulkLayout.pilots.pair(pilot))
    }
    var sum = PhasorSum()
    for pair in 0..<BulkLayout.pairs { sum.add(phase(2 &* pair &+ 1) - phase(2 &* pair)) }
    return sum.value
  }
}
