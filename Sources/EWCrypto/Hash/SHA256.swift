/// SHA-256, from FIPS 180-4.
public struct SHA256: ~Copyable {
  private var blocks = Blocks<State, 64>()

  public init() {}

  init(afterOneBlock state: State) { blocks = Blocks(afterOneBlock: state) }

  @inline(never)
  public mutating func update(_ bytes: Span<UInt8>) { blocks.update(bytes) }

  /// The digest. The hash forgets the message, and starts anew.
  @inline(never)
  public mutating func finish() -> Bytes<32> { blocks.finish().digest }

  @inline(never)
  public static func hash(_ bytes: Span<UInt8>) -> Bytes<32> {
    var hash = SHA256()
    hash.update(bytes)
    return hash.finish()
  }

  struct State: HashState {
    var words = sha256Start

    var digest: Bytes<32> {
      var digest = Bytes<32>(repeating: 0)
      for index in 0..<8 { digest.store(words[index].byteSwapped, at: 4 * index) }
      return digest
    }

    @inline(never)
    mutating func compress(_ block: Span<UInt8>) {
      var schedule = InlineArray<16, UInt32> { block.word(at: 4 &* $0).byteSwapped }
      compress(&schedule)
    }

    /// `schedule` starts as the block's words, and then holds the latest 16 of the 64.
    @inline(never)
    mutating func compress(_ schedule: inout InlineArray<16, UInt32>) {
      var (a, b, c, d) = (words[0], words[1], words[2], words[3])
      var (e, f, g, h) = (words[4], words[5], words[6], words[7])
      for pass in 0..<4 {
        if pass > 0 { State.advance(&schedule) }
        // The variables rotate by one each round, so unrolling eight rounds avoids moving them.
        for half in 0..<2 {
          @inline(__always) func input(_ round: Int) -> UInt32 {
            schedule[8 &* half &+ round] &+ sha256Rounds[16 &* pass &+ 8 &* half &+ round]
          }
          State.round(a, b, c, &d, e, f, g, &h, input(0))
          State.round(h, a, b, &c, d, e, f, &g, input(1))
          State.round(g, h, a, &b, c, d, e, &f, input(2))
          State.round(f, g, h, &a, b, c, d, &e, input(3))
          State.round(e, f, g, &h, a, b, c, &d, input(4))
          State.round(d, e, f, &g, h, a, b, &c, input(5))
          State.round(c, d, e, &f, g, h, a, &b, input(6))
          State.round(b, c, d, &e, f, g, h, &a, input(7))
        }
      }
      let worked: InlineArray<8, UInt32> = [a, b, c, d, e, f, g, h]
      for index in 0..<8 { words[index] &+= worked[index] }
    }

    @inline(__always)
    private static func advance(_ schedule: inout InlineArray<16, UInt32>) {
      for index in 0..<16 {
        let (early, late) = (schedule[(index &+ 1) & 15], schedule[(index &+ 14) & 15])
        let sigma0 = early.rotatedRight(7) ^ early.rotatedRight(18) ^ (early &>> 3)
        let sigma1 = late.rotatedRight(17) ^ late.rotatedRight(19) ^ (late &>> 10)
        schedule[index] &+= sigma0 &+ schedule[(index &+ 9) & 15] &+ sigma1
      }
    }

    @inline(__always)
    private static func round(
      _ a: UInt32, _ b: UInt32, _ c: UInt32, _ d: inout UInt32,
      _ e: UInt32, _ f: UInt32, _ g: UInt32, _ h: inout UInt32, _ input: UInt32
    ) {
      let sum0 = a.rotatedRight(2) ^ a.rotatedRight(13) ^ a.rotatedRight(22)
      let sum1 = e.rotatedRight(6) ^ e.rotatedRight(11) ^ e.rotatedRight(25)
      let choice = g ^ (e & (f ^ g))
      let majority = b ^ ((a ^ b) & (b ^ c))
      h &+= input &+ choice &+ sum1
      d &+= h
      h &+= sum0 &+ majority
    }
  }
}
