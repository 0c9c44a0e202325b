/// HKDF over SHA-256, from RFC 5869.
public enum HKDF {
  @inline(never)
  public static func extract(salt: Span<UInt8>, secret: Span<UInt8>) -> Bytes<32> {
    var mac = HMAC(key: salt)
    mac.update(secret)
    return mac.finish()
  }

  /// Fills `output`, which has at most 8,160 bytes.
  @inline(never)
  public static func expand(
    key: Span<UInt8>, info: Span<UInt8>, into output: inout MutableSpan<UInt8>
  ) {
    precondition(output.count <= 255 * 32)
    var block = Bytes<32>(repeating: 0)
    for index in output.indices {
      if index % 32 == 0 {
        let number: Bytes<1> = [UInt8(index / 32 + 1)]
        var mac = HMAC(key: key)
        if index > 0 { mac.update(block.span) }
        mac.update(info)
        mac.update(number.span)
        block = mac.finish()
      }
      output[index] = block[index % 32]
    }
    wipe(&block)
  }
}

/// PBKDF2 with HMAC-SHA-256, from RFC 8018.
public enum PBKDF2 {
  /// Fills `output`. Every 32 bytes of it cost `rounds` rounds; 0 rounds count as 1.
  @inline(never)
  public static func derive(
    password: Span<UInt8>, salt: Span<UInt8>, rounds: UInt32, into output: inout MutableSpan<UInt8>
  ) {
    var key = HMAC.Key(password)
    var block = Bytes<32>(repeating: 0)
    for index in output.indices {
      if index % 32 == 0 {
        var number = Bytes<4>(repeating: 0)
        number.store(UInt32(truncatingIfNeeded: index / 32 + 1).byteSwapped, at: 0)
        var mac = HMAC(key)
        mac.update(salt)
        mac.update(number.span)
        block = mac.finish()
        stretch(&block, key: key, rounds: rounds)
      }
      output[index] = block[index % 32]
    }
    wipe(&key)
    wipe(&block)
  }

  /// XORs the later rounds into the first. The digests stay as words, so a round costs only two
  /// compressions.
  private static func stretch(_ block: inout Bytes<32>, key: HMAC.Key, rounds: UInt32) {
    var link = SHA256.State()
    for index in 0..<8 { link.words[index] = block.span.word(at: 4 * index).byteSwapped }
    var sum = link
    for _ in 1..<max(rounds, 1) {
      link = finish(key.outer, with: finish(key.inner, with: link))
      for index in 0..<8 { sum.words[index] ^= link.words[index] }
    }
    block = sum.digest
    wipe(&link)
    wipe(&sum)
  }

  /// Finishes a hash whose message is one block of padded key, already absorbed, and one digest.
  @inline(__always)
  private static func finish(_ keyed: SHA256.State, with digest: SHA256.State) -> SHA256.State {
    var padded = InlineArray<16, UInt32>(repeating: 0)
    for index in 0..<8 { padded[index] = digest.words[index] }
    padded[8] = 0x8000_0000
    padded[15] = 8 * (64 + 32)
    var state = keyed
    state.compress(&padded)
    return state
  }
}
