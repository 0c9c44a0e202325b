import EWBase

/// AES-256 from FIPS 197. There is no decryption, which none of the modes here needs.
struct AES {
  /// Not held inline, because Swift would copy all 480 bytes for each call.
  private let roundKeys: Region<Slices>

  /// Runs `use` with a cipher, and wipes its round keys afterwards.
  @inline(__always)
  static func with<Result>(key: Bytes<32>, _ use: (AES) -> Result) -> Result {
    withUnsafeTemporaryAllocation(of: Slices.self, capacity: 15) { memory in
      let cipher = AES(roundKeys: Region(memory.baseAddress.unsafelyUnwrapped, count: 15))
      cipher.expand(key)
      defer { wipe(cipher.roundKeys.base, 15 * MemoryLayout<Slices>.stride) }
      return use(cipher)
    }
  }

  @inline(never)
  private func expand(_ key: Bytes<32>) {
    var recent = InlineArray<8, UInt32> { key.span.word(at: 4 &* $0) }
    for index in 0..<60 {
      if index >= 8 {
        var word = recent[(index &- 1) & 7]
        if index & 3 == 0 { word = AES.substitute(word) }
        if index & 7 == 0 { word = word.rotatedRight(8) ^ (1 &<< UInt32(index / 8 - 1)) }
        recent[index & 7] ^= word
      }
      for block in 0..<2 { roundKeys[index / 4].words[2 * (index & 3) + block] = recent[index & 7] }
    }
    for round in 0..<15 { roundKeys[round].transpose() }
    wipe(&recent)
  }

  /// Encrypts two blocks in place. They are passed as columns: see `Slices.transpose`.
  @inline(never)
  func encrypt(_ blocks: inout Slices) {
    blocks.transpose()
    blocks.add(roundKeys[0])
    for round in 1..<15 {
      blocks.substitute()
      blocks.shiftRows()
      if round < 14 { blocks.mixColumns() }
      blocks.add(roundKeys[round])
    }
    blocks.transpose()
  }

  /// XORs in the key stream whose first counter block is `nonce` and then `counter`.
  @inline(never)
  func addStream(to message: inout MutableSpan<UInt8>, nonce: Bytes<12>, counter: UInt32) {
    var (counter, offset) = (counter, 0)
    var blocks = Slices()
    var stream = Bytes<32>(repeating: 0)
    while offset < message.count {
      for block in 0..<2 {
        for column in 0..<3 { blocks.words[2 * column + block] = nonce.span.word(at: 4 * column) }
        blocks.words[6 + block] = counter.byteSwapped
        counter &+= 1
      }
      encrypt(&blocks)
      for index in 0..<8 { stream.store(blocks.words[index], at: 16 * (index & 1) + index / 2 * 4) }
      let count = min(32, message.count - offset)
      for index in 0..<count { message[offset &+ index] ^= stream[index] }
      offset += count
    }
    wipe(&blocks)
    wipe(&stream)
  }

  /// The S-box on each byte of a word.
  private static func substitute(_ word: UInt32) -> UInt32 {
    var slices = Slices()
    for bit in 0..<8 { slices.words[bit] = word &>> UInt32(bit) }
    slices.substitute()
    var result: UInt32 = 0
    for bit in 0..<8 { result |= (slices.words[bit] & 0x0101_0101) &<< UInt32(bit) }
    return result
  }
}

/// AES-256 in counter mode, from NIST SP 800-38A. It encrypts, but does not authenticate.
public enum CTR {
  /// Encrypts or decrypts in place. Each counter block is `nonce` and then a big-endian number,
  /// which starts at `counter` and wraps. Never use a counter block twice with one key.
  @inline(never)
  public static func apply(
    to message: inout MutableSpan<UInt8>, key: Bytes<32>, nonce: Bytes<12>, counter: UInt32
  ) {
    AES.with(key: key) { $0.addStream(to: &message, nonce: nonce, counter: counter) }
  }
}
