import EWBase

/// Raises the sample rate with a polyphase filter, a few samples at a time. The ratio is exact, so
/// it never drifts.
///
/// The filter is short, and leaves an image of whatever lies above 0.42 of the input's rate. That
/// is harmless, because the image falls above the input's Nyquist frequency, where no usable band
/// lies.
public struct Upsampler {
  /// How late the output is, in input samples. The filter needs only half of this. The rest matches
  /// a `Resampler`'s delay, so that a marginal recording falls in the same FFT windows as in
  /// version 0.1.
  public static var delay: Int { 16 }
  private static var kept: Int { delay + interpolatorTaps / 2 }

  private let inputRate: UInt32
  private let outputRate: UInt32
  /// 2^32 / `outputRate`.
  private let perPhase: UInt32
  /// How far the next output is past the filter's middle input, in `outputRate`ths of an input.
  private var phase: UInt32
  /// The latest inputs, and room for those of one call.
  private let window: Region<Int16>

  /// One call makes `mostOutputs` at most. The arena's memory must be zero.
  public init(from inputRate: Int32, to outputRate: Int32, mostOutputs: Int, in arena: inout Arena)
  {
    self.inputRate = UInt32(inputRate)
    self.outputRate = UInt32(outputRate)
    perPhase = UInt32.max / self.outputRate
    phase = self.outputRate
    window = arena.take(Self.kept + mostOutputs)
  }

  /// Fills `output`, or as much of it as `input` is enough for.
  @inline(never)
  public mutating func convert(_ input: Region<Int16>, into output: Region<Int16>)
    -> (taken: Int, made: Int)
  {
    let input = input.prefix(output.count)
    window.dropFirst(Self.kept).copy(from: input)
    var state = self
    var taken = 0
    var made = 0
    while made < output.count {
      if state.phase >= state.outputRate {
        guard taken < input.count else { break }
        state.phase &-= state.outputRate
        taken &+= 1
      }
      let row = Int((state.phase &* state.perPhase) &>> 26)
      let sum = interpolated(state.window.base + taken, row: row)
      output.base[made] = Int16(saturating: (sum &+ 0x2000) &>> 14)
      state.phase &+= state.inputRate
      made &+= 1
    }
    phase = state.phase
    window.copy(from: window.dropFirst(taken).prefix(Self.kept))
    return (taken, made)
  }
}
