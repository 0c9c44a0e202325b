import EWBase

/// AES-256-GCM, from NIST SP 800-38D, in place and with whole tags. A message is under 32 GB, and
/// a key must never seal twice with one nonce.
public enum GCM {
  /// Encrypts `message` and gives its tag.
  @inline(never)
  public static func seal(
    _ message: inout MutableSpan<UInt8>, key: Bytes<32>, nonce: Bytes<12>, associated: Span<UInt8>
  ) -> Bytes<16> {
    AES.with(key: key) { cipher in
      cipher.addStream(to: &message, nonce: nonce, counter: 2)
      return cipher.tag(of: message.span, nonce: nonce, associated: associated)
    }
  }

  /// Decrypts `message` only if `tag` is right. Returns whether it was, which becomes public.
  @inline(never)
  public static func open(
    _ message: inout MutableSpan<UInt8>, tag: Span<UInt8>, key: Bytes<32>, nonce: Bytes<12>,
    associated: Span<UInt8>
  ) -> Bool {
    AES.with(key: key) { cipher in
      var expected = cipher.tag(of: message.span, nonce: nonce, associated: associated)
      let matched = isEqual(expected.span, tag)
      if matched { cipher.addStream(to: &message, nonce: nonce, counter: 2) }
      wipe(&expected)
      return matched
    }
  }
}

extension AES {
  @inline(never)
  fileprivate func tag(of sealed: Span<UInt8>, nonce: Bytes<12>, associated: Span<UInt8>)
    -> Bytes<16>
  {
    precondition(sealed.count &>> 30 < 32)
    // Block 0 is all zeros and gives the hash's key. Block 1 has counter 1 and masks the tag.
    var blocks = Slices()
    for column in 0..<3 { blocks.words[2 * column + 1] = nonce.span.word(at: 4 * column) }
    blocks.words[7] = UInt32(1).byteSwapped
    encrypt(&blocks)

    var hash = GHASH(key: blocks.number(0))
    hash.update(associated)
    hash.update(sealed)
    hash.add((associated.bitCount, sealed.bitCount))

    var tag = Bytes<16>(repeating: 0)
    tag.store(bigEndian: hash.sum.high ^ blocks.number(1).high, at: 0)
    tag.store(bigEndian: hash.sum.low ^ blocks.number(1).low, at: 8)
    wipe(&hash)
    wipe(&blocks)
    return tag
  }
}

extension Slices {
  /// One of the two blocks as a big-endian number. The words must be columns, not slices.
  @inline(__always)
  fileprivate func number(_ block: Int) -> GHASH.Block {
    (
      (words[block].wide | (words[2 + block].wide &<< 32)).byteSwapped,
      (words[4 + block].wide | (words[6 + block].wide &<< 32)).byteSwapped
    )
  }
}

extension Span where Element == UInt8 {
  fileprivate var bitCount: UInt64 {
    (UInt32(truncatingIfNeeded: count &>> 29).wide &<< 32)
      | UInt32(truncatingIfNeeded: count &<< 3).wide
  }
}
