import EWBase
import EWTestSupport
import Testing

@Test(arguments: [Int32.min, -65537, -1, 0, 1, 65537, .max])
func wideningAgreesWithTheStandardLibrary(value: Int32) {
  let unsigned = UInt32(bitPattern: value)
  #expect(value.wide == Int64(value))
  #expect(unsigned.wide == UInt64(unsigned))
  #expect((Int64(value) + 5 << 32).low == value)
}

@Test func clampingIsSymmetric() {
  #expect(Int32.min.clamped(to: .max) == -Int32.max)
  #expect(Int64.min.clamped(to: 7) == -7)
  #expect(Int64.max.clamped(to: 7) == 7)
  #expect(Int32(-3).clamped(to: 7) == -3)
}

@Test func ratioIsNearTheTrueQuotient() {
  var dice = Dice(seed: 1)
  var worst = 0.0
  for _ in 0..<100_000 {
    let numerator = Int32(dice.roll(0...Int(Int32.max)) >> dice.roll(0...30))
    let denominator = Int32(dice.roll(1 << 30...Int(Int32.max)) >> dice.roll(0...30))
    let bits = dice.roll(0...16)
    let exact = Double(numerator) / Double(denominator) * Double(1 << bits)
    // The divisor loses its low bits to a large numerator, so large quotients are rougher.
    guard exact < 1e6 else { continue }
    let error = abs(Double(ratio(numerator, denominator, bits: bits)) - exact)
    worst = max(worst, error / (1 + exact / 512))
  }
  #expect(worst <= 1)
}

@Test func ratioSaturates() {
  #expect(ratio(1, 0, bits: 8) == .max)
  #expect(ratio(.max, 1, bits: 16) == .max)
  #expect(ratio(0, 0, bits: 8) == 0)
}

@Test func coprimeStepIsTheFirstThatVisitsEveryPlace() {
  for count in 1...40 {
    for start in 1...40 {
      let first = (start...).first { step in
        Set((0..<count).map { $0 * step % count }).count == count
      }
      #expect(coprimeStep(from: start, modulo: count) == first)
    }
  }
}

@Test func squareRootRoundsDown() {
  let wrong = (1..<1 << 15).filter {
    squareRoot($0 * $0) != $0 || squareRoot($0 * $0 - 1) != $0 - 1
  }
  #expect(wrong.isEmpty)
}
