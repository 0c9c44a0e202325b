import EWBase
import EWSignal
import EWTestSupport
import Foundation
import Testing

private let sizes = (1...10).map { 1 << $0 }

/// As loud as a transform of 1024 points allows.
private func noise(_ count: Int) -> [Complex] {
  var dice = Dice(seed: count)
  func part() -> Int32 { Int32(dice.roll(-1_000_000...1_000_000)) }
  return (0..<count).map { _ in Complex(part(), part()) }
}

/// Real samples that are packed two to a point.
private func unpacked(_ pairs: [Complex]) -> [Complex] {
  pairs.flatMap { [Complex($0.re, 0), Complex($0.im, 0)] }
}

@Test(arguments: sizes, [false, true])
func fftMatchesTheDefinition(size: Int, inverse: Bool) {
  withArena { arena in
    let input = noise(size)
    let points = arena.copy(input)
    if inverse { FFT.inverse(points) } else { FFT.forward(points) }
    let exact = (0..<size).map { fourierSum(input, at: Double(inverse ? -$0 : $0) / Double(size)) }
    #expect(errorDB(points.array, exact) < -85)
  }
}

@Test(arguments: sizes)
func realSpectrumMatchesTheDefinition(size: Int) {
  withArena { arena in
    let (pairs, samples) = (noise(size), unpacked(noise(size)))
    for bins in [1..<size, 1..<size / 4 + 2, size / 2..<size] {
      let spectrum = arena.copy(pairs)
      FFT.forwardReal(spectrum, bins: bins)
      let exact = bins.map { fourierSum(samples, at: Double($0) / Double(2 * size)) }
      #expect(errorDB(bins.map { spectrum[$0] }, exact) < -85)
    }
  }
}

@Test(arguments: sizes)
func inverseRealMakesTheSumOfSines(size: Int) {
  withArena { arena in
    let bins = arena.copy(noise(size).map { $0 >> 1 })
    let sounding = [Complex.zero] + bins.array.dropFirst()
    FFT.inverseReal(bins)
    let exact: [Exact] = (0..<2 * size).map {
      (2 * fourierSum(sounding, at: Double(-$0) / Double(2 * size)).re, 0)
    }
    #expect(errorDB(unpacked(bins.array), exact) < -85)
  }
}

@Test(arguments: [1, 16, 17, 40])
func goertzelMatchesTheDefinitionHoweverItIsFed(resonators: Int) {
  withArena { arena in
    let input = noise(205).map { Complex($0.re / 32, 0) }
    let samples = arena.copy(input.map(\.re))
    let bank = GoertzelBank(capacity: resonators, in: &arena)
    let thousandths = (0..<resonators).map { 87 + 9 * $0 }
    for i in 0..<resonators { bank.tune(i, to: Angle(thousandths[i], over: 1000)) }
    bank.feed(samples, to: resonators)
    let whole = (0..<resonators).map { bank[$0] }
    let exact = thousandths.map { fourierSum(input, at: Double($0) / 1000, origin: 204) }
    #expect(errorDB(whole, exact) < -40)

    bank.reset()
    bank.feed(samples.prefix(1), to: resonators)
    bank.feed(samples.dropFirst(1), to: resonators)
    #expect((0..<resonators).map { bank[$0] } == whole)
  }
}
