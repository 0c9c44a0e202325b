/// SHA-512, from FIPS 180-4. Ed25519 gives it only a few blocks, so it is built to be small.
public struct SHA512: ~Copyable {
  private var blocks = Blocks<State, 128>()

  public init() {}

  @inline(never)
  public mutating func update(_ bytes: Span<UInt8>) { blocks.update(bytes) }

  /// The digest. The hash forgets the message, and starts anew.
  @inline(never)
  public mutating func finish() -> Bytes<64> {
    let state = blocks.finish()
    var digest = Bytes<64>(repeating: 0)
    for index in 0..<8 { digest.store(bigEndian: state.words[index], at: 8 * index) }
    return digest
  }

  @inline(never)
  public static func hash(_ bytes: Span<UInt8>) -> Bytes<64> {
    var hash = SHA512()
    hash.update(bytes)
    return hash.finish()
  }

  struct State: HashState {
    var words = sha512Start

    @inline(never)
    mutating func compress(_ block: Span<UInt8>) {
      var schedule = InlineArray<16, UInt64> { block.bigEndianDoubleWord(at: 8 &* $0) }
      var (a, b, c, d) = (words[0], words[1], words[2], words[3])
      var (e, f, g, h) = (words[4], words[5], words[6], words[7])
      for round in 0..<80 {
        if round >= 16 {
          let (early, late) = (schedule[(round &+ 1) & 15], schedule[(round &+ 14) & 15])
          let sigma0 = early.rotatedRight(1) ^ early.rotatedRight(8) ^ (early &>> 7)
          let sigma1 = late.rotatedRight(19) ^ late.rotatedRight(61) ^ (late &>> 6)
          schedule[round & 15] &+= sigma0 &+ schedule[(round &+ 9) & 15] &+ sigma1
        }
        let sum0 = a.rotatedRight(28) ^ a.rotatedRight(34) ^ a.rotatedRight(39)
        let sum1 = e.rotatedRight(14) ^ e.rotatedRight(18) ^ e.rotatedRight(41)
        let choice = g ^ (e & (f ^ g))
        let majority = b ^ ((a ^ b) & (b ^ c))
        let mixed = h &+ sha512Rounds[round] &+ schedule[round & 15] &+ choice &+ sum1
        (h, g, f, e) = (g, f, e, d &+ mixed)
        (d, c, b, a) = (c, b, a, mixed &+ sum0 &+ majority)
      }
      let worked: InlineArray<8, UInt64> = [a, b, c, d, e, f, g, h]
      for index in 0..<8 { words[index] &+= worked[index] }
    }
  }
}
