import EWBase

/// AES-256-CMAC, from NIST SP 800-38B.
public enum CMAC {
  @inline(never)
  public static func tag(of message: Span<UInt8>, key: Bytes<32>) -> Bytes<16> {
    AES.with(key: key) { cipher in
      // The cipher works on two blocks at once, but CMAC is sequential and uses only the first.
      var (subkey, state) = (Bytes<32>(repeating: 0), Bytes<32>(repeating: 0))
      cipher.encrypt(bytes: &subkey)
      double(&subkey)
      var filled = 0
      for index in message.indices {
        if filled == 16 {
          cipher.encrypt(bytes: &state)
          filled = 0
        }
        state[filled] ^= message[index]
        filled += 1
      }
      if filled < 16 {
        state[filled] ^= 0x80
        double(&subkey)
      }
      for index in 0..<16 { state[index] ^= subkey[index] }
      cipher.encrypt(bytes: &state)
      defer {
        wipe(&subkey)
        wipe(&state)
      }
      return Bytes<16>(state.span)
    }
  }

  /// Multiplies the first block by x, modulo x^128 + x^7 + x^2 + x + 1.
  private static func double(_ block: inout Bytes<32>) {
    let reduction = Choice(lowestBitOf: UInt32(block[0] &>> 7)).pick(0x87, else: 0)
    for index in 0..<15 { block[index] = block[index] &<< 1 | block[index + 1] &>> 7 }
    block[15] = block[15] &<< 1 ^ UInt8(truncatingIfNeeded: reduction)
  }
}

/// AES-256 on two blocks, each by itself. It is for deriving one key from another.
public enum ECB {
  @inline(never)
  public static func encrypt(_ blocks: Bytes<32>, key: Bytes<32>) -> Bytes<32> {
    var blocks = blocks
    AES.with(key: key) { $0.encrypt(bytes: &blocks) }
    return blocks
  }
}

extension AES {
  @inline(never)
  fileprivate func encrypt(bytes: inout Bytes<32>) {
    func offset(_ word: Int) -> Int { 16 * (word & 1) + word / 2 * 4 }
    var blocks = Slices()
    for word in 0..<8 { blocks.words[word] = bytes.span.word(at: offset(word)) }
    encrypt(&blocks)
    for word in 0..<8 { bytes.store(blocks.words[word], at: offset(word)) }
    wipe(&blocks)
  }
}
