import EWBase
import EWSignal

/// Brings the caller's samples to the rate at which the history takes them.
struct InputConverter: ~Copyable {
  /// Each holds one element, or none if it is not needed.
  private let upsampler: Region<Upsampler>
  private let downsampler: Region<Resampler>
  /// How late the output is, in samples at the air rate.
  let delay: Int

  /// The arena's memory must be zero.
  init(from input: Int32, to output: Int32, in arena: inout Arena) {
    upsampler = arena.take(input < output ? 1 : 0) {
      Upsampler(from: input, to: output, mostOutputs: History.tick, in: &$1)
    }
    downsampler = arena.take(input > output ? 1 : 0) {
      Resampler(from: input, to: output, bandLimited: false, in: &$1)
    }
    delay =
      input < output
      ? Upsampler.delay * Int(SampleRate.air) / Int(input)
      : input > output ? Resampler.taps / 2 - 1 : 0
  }

  /// Fills `output`, which is a tick at most, or as much of it as `input` is enough for.
  func convert(_ input: Region<Int16>, into output: Region<Int16>) -> (taken: Int, made: Int) {
    if upsampler.count > 0 { return upsampler[0].convert(input, into: output) }
    if downsampler.count > 0 { return downsample(input, into: output) }
    let run = input.prefix(output.count)
    output.copy(from: run)
    return (run.count, run.count)
  }

  private func downsample(_ input: Region<Int16>, into output: Region<Int16>) -> (Int, Int) {
    var taken = 0
    var made = 0
    while taken < input.count, made < output.count {
      downsampler[0].put(input[taken])
      taken += 1
      guard let sample = downsampler[0].take() else { continue }
      output[made] = sample
      made += 1
    }
    return (taken, made)
  }
}
