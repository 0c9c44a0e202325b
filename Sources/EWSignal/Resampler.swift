import EWBase

/// Converts between any two sample rates with a windowed sinc, one sample at a time: `put` a
/// sample, then `take` until there is none. The ratio is exact, so it never drifts.
public struct Resampler: ~Copyable {
  /// The length of the sinc, in samples at the rate that it filters for.
  public static var taps: Int { 32 }

  private var inputRate: Int32
  private let outputRate: Int32
  /// Whether the filter is in transposed form, where each input is scattered over the outputs. The
  /// cutoff then follows the output rate, which prevents aliasing. Otherwise each output is
  /// gathered from the inputs, and the cutoff follows the input rate, which removes images.
  private let scatters: Bool
  private let period: Int32
  private let perPhase: UInt32  // 2^32 / period
  private let gain: Int32  // Q15
  private var phase: Int32
  private var newest = 0
  private let inputs: Region<Int16>  // the last `taps` inputs twice over, so that no read wraps
  private let sums: Region<Int32>  // Q14, the next `taps` outputs

  /// `bandLimited` says that the input has nothing above half the output rate. Without it, each
  /// halving of the rate costs the input one bit. The arena's memory must be zero.
  public init(from inputRate: Int32, to outputRate: Int32, bandLimited: Bool, in arena: inout Arena)
  {
    self.inputRate = inputRate
    self.outputRate = outputRate
    scatters = inputRate > outputRate && !bandLimited
    period = scatters ? inputRate : outputRate
    perPhase = UInt32.max / UInt32(period)
    gain = ratio(outputRate / 2, inputRate / 2, bits: 15)
    phase = scatters ? 0 : outputRate
    inputs = arena.take(scatters ? 0 : 2 * Self.taps)
    sums = arena.take(scatters ? Self.taps : 0)
  }

  /// How late the output is, in output samples.
  public var delay: Int {
    scatters ? Self.taps / 2 - 1 : Self.taps / 2 * Int(outputRate) / Int(inputRate)
  }

  /// Starts afresh. Only the rate of a band-limited input may differ from that at set-up.
  public mutating func reset(inputRate: Int32? = nil) {
    self.inputRate = inputRate ?? self.inputRate
    phase = scatters ? 0 : outputRate
    inputs.fill(with: 0)
    sums.fill(with: 0)
  }

  public mutating func put(_ sample: Int16) {
    if scatters {
      let scaled = (Int32(sample) &* gain &+ 0x4000) &>> 15
      let late = (scaled &* nextRowWeight) &>> 10
      withKernelRows { row, next in
        spread(Int16(truncatingIfNeeded: scaled &- late), over: row, sums.base)
        if late != 0 { spread(Int16(truncatingIfNeeded: late), over: next, sums.base) }
      }
      phase += outputRate
    } else {
      newest = (newest + 1) & (Self.taps - 1)
      inputs[newest] = sample
      inputs[newest + Self.taps] = sample
      phase -= outputRate
    }
  }

  public mutating func take() -> Int16? {
    var sum: Int32 = 0
    if scatters {
      guard phase >= period else { return nil }
      phase -= period
      sum = sums[0]
      sums.copy(from: sums.dropFirst(1))
      sums[Self.taps - 1] = 0
    } else {
      guard phase < period else { return nil }
      let (window, weight) = (inputs.base + newest + 1, nextRowWeight)
      withKernelRows { row, next in
        sum = gather(window, over: row)
        if weight != 0 { sum &+= (gather(window, over: next) &- sum).times(weight, bits: 10) }
      }
      phase += inputRate
    }
    return Int16(truncatingIfNeeded: ((sum &+ 0x2000) &>> 14).clamped(to: 32767))
  }

  /// Q10: how far the phase is from its row of the kernel towards the next.
  private var nextRowWeight: Int32 { Int32(((UInt32(phase) &* perPhase) &>> 17) & 1023) }

  @inline(__always)
  private func withKernelRows(_ body: (UnsafePointer<Int32>, UnsafePointer<Int32>) -> Void) {
    let row = Int((UInt32(phase) &* perPhase) &>> 27)
    sincRows.span.withTaps { body($0 + row &* Self.taps / 2, $0 + (row &+ 1) &* Self.taps / 2) }
  }

  // These two are not inlined, or their loops are unrolled before the vectoriser sees them.

  @inline(never)
  private func spread(_ x: Int16, over row: UnsafePointer<Int32>, _ to: UnsafeMutablePointer<Int32>)
  {
    for tap in 0..<Self.taps { to[tap] &+= Int32(x) &* row[tap: tap] }
  }

  @inline(never)
  private func gather(_ window: UnsafePointer<Int16>, over row: UnsafePointer<Int32>) -> Int32 {
    dot(window, row, count: Self.taps)
  }
}
