/// An audio file as blocks of sound, at a rate that the core takes.
package struct Recording {
  package let file: SoundFile
  package let rate: Int
  private let resampler: RateConverter?

  private static let blockFrames = 4096
  /// A rate outside these is a damaged header, and converting it could take hours.
  private static let credibleRates = 1000...10_000_000
  /// The limit on channels times sample rate. A block's memory grows with that product.
  private static let mostSamples = 50_000_000

  package init(_ path: Word) throws {
    file = try SoundFile(path)
    guard Self.credibleRates.contains(file.rate) else {
      throw Problem(
        "\(file.name) claims a sample rate of \(file.rate) Hz",
        advice: "Its header may be damaged. Rates from 1 kHz to 10 MHz can be read.")
    }
    guard file.channels <= Self.mostSamples / file.rate else {
      throw Problem(
        "\(file.name) claims \(file.channels) channels at \(file.rate) Hz",
        advice: "Its header may be damaged. Channels times rate can be at most 50 million.")
    }
    rate =
      file.rate > Modem.rates.upperBound
      ? Modem.defaultRate : max(file.rate, Modem.rates.lowerBound)
    resampler =
      rate == file.rate
      ? nil : try RateConverter(from: file.rate, to: rate, channels: file.channels)
  }

  /// Returns nil at the end of the file. With `promptly`, a pipe is read 20 ms at a time for low
  /// latency, unless its samples need resampling or levelling.
  package func nextBlock(promptly: Bool = false) throws -> SoundBlock? {
    try Interruption.check()
    if file.isShallow && resampler == nil {
      let isLive = promptly && file.fractionRead == nil
      let samples = try file.readIntegers(frames: isLive ? rate / 50 : Self.blockFrames)
      return samples.isEmpty ? nil : .integers(samples)
    }
    while true {
      let samples = try file.readFloats(frames: Self.blockFrames * max(1, file.rate / rate))
      let converted = try resampler?.convert(samples) ?? samples
      if !converted.isEmpty { return .floats(converted) }
      if samples.isEmpty { return nil }
    }
  }
}
