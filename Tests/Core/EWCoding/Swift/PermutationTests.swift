import Testing

@testable import EWCoding

/// Past the longest block that a frame holds.
private let lengths = 1...300

private func isPermutation(_ numbers: [Int]) -> Bool {
  var seen = [Bool](repeating: false, count: numbers.count)
  for number in numbers where seen.indices.contains(number) { seen[number] = true }
  return !seen.contains(false)
}

@Test func theSecondEncoderReadsEveryBitOnce() {
  let wrong = lengths.filter { bytes in
    let code = TurboCode(bytes: bytes)
    return !isPermutation((0..<code.dataBits).map { code.dataIndex(encoder: 1, step: $0) })
  }
  #expect(wrong == [])
}

@Test func everyBitOfACodewordHasOneOwner() {
  let wrong = lengths.filter { bytes in
    let code = TurboCode(bytes: bytes)
    var places = Array(0..<code.dataBits)
    for encoder in 0..<2 {
      places += (0..<code.dataBits).map { code.parityIndex(encoder: encoder, step: $0) }
      for step in 0..<TurboCode.tailSteps {
        let index = code.tailIndex(encoder: encoder, step: step)
        places += [index, index + 1]
      }
    }
    return places.count != code.codewordBits || !isPermutation(places)
  }
  #expect(wrong == [])
}

@Test func theInterleaverIsAPermutationAtEverySize() {
  let wrong = (1...8200).filter { sent in
    let interleaver = Interleaver(sent: sent, codewordBits: 9000)
    return !isPermutation((0..<sent).map(interleaver.source))
  }
  #expect(wrong == [])
}

@Test func theInterleaverRepeatsACodewordFromItsStart() {
  let interleaver = Interleaver(sent: 250, codewordBits: 108)
  #expect((0..<250).map(interleaver.source).sorted() == (0..<250).map { $0 % 108 }.sorted())
}

@Test(arguments: [0, 1, 38, 255] as [UInt8])
func theScramblerIsBalancedAndItsViewsAgree(seed: UInt8) {
  let scrambler = Scrambler(seed: seed)
  let bits = (0..<10_000).map(scrambler.bit)
  let pairs: [Int] = (0..<5000).map { bits[2 * $0] + 2 * bits[2 * $0 + 1] }
  #expect(abs(bits.reduce(0, +) - 5000) < 200)  // 4 sigma
  #expect((0..<5000).map(scrambler.pair) == pairs)
}
