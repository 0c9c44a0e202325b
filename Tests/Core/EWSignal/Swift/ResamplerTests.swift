import EWBase
import EWSignal
import EWTestSupport
import Foundation
import Testing

private let rates: [Int32] = [8000, 11025, 16000, 44100, 47999, 48001, 88200, 96000]

/// The modem converts to 48 kHz whatever the input holds, and from it a signal that fits.
private func convert(_ input: [Int16], from: Int32, to: Int32) -> (output: [Double], delay: Int) {
  withArena { arena in
    var resampler = Resampler(from: from, to: to, bandLimited: from == 48000, in: &arena)
    var output: [Double] = []
    for sample in input {
      resampler.put(sample)
      while let converted = resampler.take() { output.append(Double(converted)) }
    }
    return (output, resampler.delay)
  }
}

private func sine(_ hertz: Double, at rate: Int32) -> [Int16] {
  (0..<rate / 10).map { Int16(30000 * sin(2 * .pi * hertz * Double($0) / Double(rate))) }
}

private func decibels(_ samples: [Double]) -> Double {
  10 * log10(samples.reduce(0) { $0 + $1 * $1 } / Double(samples.count) / (30000 * 30000 / 2))
}

@Test(arguments: rates, [false, true])
func sinesComeThroughCleanAndOnTime(rate: Int32, sending: Bool) {
  let (from, to) = sending ? (48000, rate) : (rate, 48000)
  for share in [0.02, 0.21, 0.43] {
    let hertz = share * Double(min(from, to))
    let (output, delay) = convert(sine(hertz, at: from), from: from, to: to)
    // The exact delay is a fraction of a sample, which `delay` may round either way.
    let exactDelay = from > to && !sending ? Double(delay) : 16 * Double(to) / Double(from)
    let errors = (400..<output.count).map {
      output[$0] - 30000 * sin(2 * .pi * hertz * (Double($0) - exactDelay) / Double(to))
    }
    #expect(abs(exactDelay - Double(delay)) < 1)
    #expect(decibels(errors) < -55, "\(hertz) Hz")
  }
}

@Test(arguments: [27_500.0, 35_000, 47_000])
func whatWouldAliasIsKeptOut(hertz: Double) {
  let output = convert(sine(hertz, at: 96000), from: 96000, to: 48000).output
  #expect(decibels(Array(output.dropFirst(400))) < -60)
}

@Test(arguments: rates)
func aSecondGivesASecondAndOvershootDoesNotWrap(rate: Int32) {
  let square: [Int16] = (0..<rate).map { $0 < rate / 2 ? .max : .min }
  let (output, delay) = convert(square, from: rate, to: 48000)
  #expect(abs(output.count - 48000) <= 1)
  #expect(output[(delay + 8)..<(delay + 23990)].allSatisfy { $0 > 0 })
  #expect(output[(delay + 24010)...].allSatisfy { $0 < 0 })
}
