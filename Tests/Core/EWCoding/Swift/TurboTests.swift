import EWBase
import EWCoding
import EWTestSupport
import Foundation
import Testing

/// How many blocks, sent as BPSK in white noise, are not right after any of 16 passes.
private func losses(bytes: Int, rate: Double, ebN0: Double, blocks: Int) -> Int {
  withArena { arena in
    let code = TurboCode(bytes: bytes)
    let sent = min(Int(Double(code.dataBits) / rate), code.codewordBits)
    let variance = Double(sent) / Double(code.dataBits) / (2 * pow(10, ebN0 / 10))
    let codeword: Region<UInt8> = arena.take(code.codewordBits.dividedRoundingUp(by: 8))
    let heard = SoftBits(capacity: sent, in: &arena)
    let scratch = Scratch(bytes: TurboDecoder.scratchBytes, in: &arena)
    var decoder = TurboDecoder(maxBytes: bytes, in: &arena)
    var dice = Dice(seed: bytes)
    var lost = 0
    for _ in 0..<blocks {
      for i in 0..<bytes { codeword[i] = UInt8(dice.roll(0...255)) }
      code.encode(codeword)
      heard.clear()
      for i in 0..<sent {
        let value = Double(1 - 2 * codeword.bit(i)) + variance.squareRoot() * dice.gaussian()
        heard.add(Int32((8 * value / variance).rounded()), at: i)
      }
      decoder.begin(code)
      var isRight = false
      while !isRight, decoder.passes < 16 {
        decoder.pass(over: heard, scratch: scratch)
        isRight = memcmp(decoder.data.base, codeword.base, bytes) == 0
      }
      if !isRight { lost += 1 }
    }
    return lost
  }
}

/// The Eb/N0, in decibels, at which at most one block in fifty is lost.
private let thresholds: [(bytes: Int, rate: Double, ebN0: Double)] = [
  (4, 0.25, 3.1), (7, 0.5, 3.5), (22, 0.5, 2.5), (64, 0.5, 2.1), (134, 0.25, 1.1), (134, 0.5, 1.8),
  (261, 0.25, 0.9), (261, 0.5, 1.6), (261, 0.67, 2.5),
]

@Test(arguments: thresholds)
func decodingWorksDownToTheExpectedNoise(bytes: Int, rate: Double, ebN0: Double) {
  #expect(losses(bytes: bytes, rate: rate, ebN0: ebN0, blocks: 500) <= 10)
  // No code gets through 3 dB more, so this shows that the noise is really there.
  #expect(losses(bytes: bytes, rate: rate, ebN0: ebN0 - 3, blocks: 100) > 10)
}

/// A length whose permutation or puncturing is poor goes on losing blocks in little noise.
@Test func noLengthHasAnErrorFloor() {
  let poor = (7...261).filter { bytes in
    losses(bytes: bytes, rate: 0.58, ebN0: bytes < 32 ? 6 : 4, blocks: 100) > 1
  }
  #expect(poor == [])
}
