import EWTestSupport
import Foundation
import Testing

@testable import EWSignal

/// Points in every direction, with parts from a few bits up to 2^30.
private func points(from least: Int) -> [Complex] {
  var dice = Dice(seed: 1)
  return (0..<50_000).map { _ in
    let radius = Double(dice.roll(0x2000_0000...0x3FFF_FFFF) >> dice.roll(0...29 - least))
    let angle = Double(dice.roll(0...99_999)) / 100_000 * 2 * .pi
    return Complex(Int32(radius * cos(angle)), Int32(radius * sin(angle)))
  }
}

@Test func angleIsWithinAQuarterOfADegree() {
  let errors = points(from: 2).map { z in
    let turns = Double(Angle(of: z).signed) / 0x1p32
    return 360 * abs(remainder(turns - atan2(Double(z.im), Double(z.re)) / (2 * .pi), 1))
  }
  #expect(errors.max()! <= 0.25)
  #expect(Angle(of: .zero).turns == 0)
}

@Test func magnitudeIsNearTheHypotenuse() {
  let errors = points(from: 14).map { z in
    abs(Double(z.magnitude) / hypot(Double(z.re), Double(z.im)) - 1)
  }
  #expect(errors.max()! <= 0.015)
}

@Test func phasorsFollowTheCircle() {
  var (rough, precise) = (0.0, 0.0)
  for step in 0..<10_007 {
    let (angle, radians) = (Angle(step, over: 10_007), 2 * Double.pi * Double(step) / 10_007)
    let exact = (32768 * cos(radians), 32768 * sin(radians))
    rough = max(rough, distance(angle.phasor, exact))
    precise = max(precise, distance(angle.precisePhasor, exact))
  }
  #expect(rough < 52)  // half a step of the table is 50.3
  #expect(precise < 2.2)
}

@Test func decibelsFollowTheLogarithm() {
  var dice = Dice(seed: 2)
  let powers = (0..<50_000).map { _ in Int64(dice.next() >> dice.roll(1...63)) } + [0, -1, .max]
  let errors = powers.map { power in
    abs(Double(Decibels(power: power).q8) / 256 - 10 * log10(Double(max(power, 1))))
  }
  #expect(errors.max()! <= 0.06)
  #expect(Decibels(amplitude: -1000).rounded == 60)
}

@Test func sineTableIsRight() {
  let exact = (0...512).map { UInt16((32768 * sin(Double($0) * .pi / 1024)).rounded()) }
  #expect(quarterSine.indices.map { quarterSine[$0] } == exact)
}

@Test func reversalTableIsRight() {
  for index in 0..<32 {
    let mirrored = (0..<5).reduce(0) { $0 << 1 | (index >> $1) & 1 }
    #expect(Int(reversedFiveBits[index]) == mirrored)
  }
}

@Test func sincTableIsRight() {
  // The Bessel function by its integral, where the generator sums its series.
  func bessel(_ x: Double) -> Double {
    (0..<64).reduce(0) { $0 + cosh(x * cos(.pi * (Double($1) + 0.5) / 64)) }
  }
  let errors = (0..<2 * sincRows.count).map { index in
    let x = Double(index % 32 - 15) - Double(index / 32) / 32
    let window = bessel(6.2 * (1 - x * x / 256).squareRoot()) / bessel(6.2)
    let sinc = x == 0 ? 1 : sin(.pi * x) / (.pi * x)
    let tap = sincRows.span.withTaps { $0[tap: index] }
    return abs(Double(tap) - 16384 * window * sinc)
  }
  #expect(errors.max()! <= 0.5)
}
