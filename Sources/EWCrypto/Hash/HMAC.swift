/// HMAC over SHA-256, from RFC 2104.
public struct HMAC: ~Copyable {
  private var hash: SHA256
  private var outer: SHA256.State

  @inline(never)
  public init(key: Span<UInt8>) {
    var key = Key(key)
    hash = SHA256(afterOneBlock: key.inner)
    outer = key.outer
    wipe(&key)
  }

  init(_ key: Key) {
    hash = SHA256(afterOneBlock: key.inner)
    outer = key.outer
  }

  public mutating func update(_ bytes: Span<UInt8>) { hash.update(bytes) }

  /// The tag. This wipes the key, so another message needs a new `HMAC`.
  @inline(never)
  public mutating func finish() -> Bytes<32> {
    var digest = hash.finish()
    hash = SHA256(afterOneBlock: outer)
    hash.update(digest.span)
    wipe(&outer)
    wipe(&digest)
    return hash.finish()
  }

  /// The two hashes, each after its block of padded key.
  struct Key: BitwiseCopyable {
    var inner = SHA256.State()
    var outer = SHA256.State()

    @inline(never)
    init(_ key: Span<UInt8>) {
      var block = Bytes<64>(repeating: 0)
      if key.count > 64 {
        var digest = SHA256.hash(key)
        block.store(digest.span, at: 0)
        wipe(&digest)
      } else {
        block.store(key, at: 0)
      }
      Key.absorb(block.span, pad: 0x3636_3636, into: &inner)
      Key.absorb(block.span, pad: 0x5C5C_5C5C, into: &outer)
      wipe(&block)
    }

    @inline(never)
    private static func absorb(_ block: Span<UInt8>, pad: UInt32, into state: inout SHA256.State) {
      var words = InlineArray<16, UInt32> { block.word(at: 4 &* $0).byteSwapped ^ pad }
      state.compress(&words)
      wipe(&words)
    }
  }
}
