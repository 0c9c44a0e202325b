import EWBase
import EWSignal
import EWTestSupport
import Foundation
import Testing

private let stretches: [Int32] = [-10000, 0, 1460, 10000]

private func tone(_ cyclesPerSample: Double, at time: Double) -> Exact {
  (30000 * cos(2 * .pi * cyclesPerSample * time), 30000 * sin(2 * .pi * cyclesPerSample * time))
}

/// A line of 256 that has wrapped, and holds `sample(-age)` at each age.
private func line<Sample>(in arena: inout Arena, _ sample: (Double) -> Sample) -> DelayLine<Sample>
{
  var line = DelayLine<Sample>(capacity: 256, span: 16, in: &arena)
  for time in -400..<0 {
    line.vacancy[0] = sample(Double(time))
    line.commit(1)
  }
  return line
}

@Test(arguments: stretches, [0.03, 0.17, 0.31])
func aRealLineIsReadBetweenItsSamples(ppm: Int32, frequency: Double) {
  withArena { arena in
    let line = line(in: &arena) { Int16(tone(frequency, at: $0).re) }
    let (found, stretch) = (arena.take(200) as Region<Int32>, Skew(ppm: ppm))
    line.interpolate(differences: found, fromAge: 230 << 18 + 1 << 16, step: stretch)
    func value(_ i: Int) -> Double {
      4 * tone(frequency, at: -230.25 + Double(i) * (1 + Double(stretch.ppm) / 1e6)).re
    }
    let exact: [Exact] = found.indices.map { (value($0) - value($0 - 1), 0) }
    #expect(errorDB(found.array.map { Complex($0, 0) }, exact) < -32)
  }
}

@Test(arguments: stretches, [2.9, 3.15, 3.4])
func aBandPassLineIsReadWithItsCarrier(ppm: Int32, frequency: Double) {
  withArena { arena in
    let line = line(in: &arena) {
      Complex(Int32(tone(frequency, at: $0).re), Int32(tone(frequency, at: $0).im))
    }
    let (found, stretch) = (arena.take(200) as Region<Complex>, Skew(ppm: ppm))
    line.interpolate(found, fromAge: 230 << 18 + 1 << 16, step: stretch, cycles: 3)
    let exact = found.indices.map {
      tone(frequency, at: -230.25 + Double($0) * (1 + Double(stretch.ppm) / 1e6))
    }
    #expect(errorDB(found.array, exact) < -32)
  }
}

/// Of a sine, against what its first difference would give.
private func downconverterGainDB(at hertz: Double) -> Double {
  withArena { arena in
    let samples = (0..<Downconverter.taps).map { Int16(tone(hertz / 48000, at: Double($0)).re) }
    let output = Downconverter.output(for: arena.copy(samples))
    return 20 * log10((distance(output, (0, 0)) + 1) / (16 * 30000 * 2 * sin(.pi * 18900 / 48000)))
  }
}

@Test func theDownconverterPassesItsBandAndNothingThatWouldFoldOntoIt() {
  for hertz in stride(from: 17400.0, through: 20400, by: 100) {
    #expect(abs(downconverterGainDB(at: hertz)) < 1, "\(hertz) Hz")
    for alias in [hertz - 6000, hertz - 12000, abs(hertz - 18000), 24000 - hertz, 30000 - hertz] {
      #expect(downconverterGainDB(at: alias) < -49, "\(alias) Hz")
    }
  }
}

@Test(arguments: [(8000, 24000), (15625, 24000), (44100, 48000)] as [(Int32, Int32)], [1, 7, 32])
func theUpsamplerIsCleanAndOnTimeInAnyBlocks(rates: (from: Int32, to: Int32), block: Int) {
  withArena { arena in
    let frequency = 0.4
    var input = arena.copy((0..<2000).map { Int16(tone(frequency, at: Double($0)).re) })
    var upsampler = Upsampler(from: rates.from, to: rates.to, mostOutputs: 32, in: &arena)
    let room: Region<Int16> = arena.take(32)
    var output: [Complex] = []
    while input.count > 0 {
      let (taken, made) = upsampler.convert(input.prefix(block), into: room)
      input = input.dropFirst(taken)
      output += room.prefix(made).array.map { Complex(Int32($0), 0) }
    }
    let step = Double(rates.from) / Double(rates.to)
    let exact: [Exact] = output.indices.map {
      (tone(frequency, at: Double($0) * step - Double(Upsampler.delay)).re, 0)
    }
    #expect(abs(Double(output.count) * step - 2000) < 2)
    #expect(errorDB(Array(output[100...]), Array(exact[100...])) < -30)
  }
}
