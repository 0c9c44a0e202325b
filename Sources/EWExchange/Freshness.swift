import EWBase
import EWCrypto

/// The inputs that make each ephemeral key unique. Either is enough if the other fails.
public struct Freshness {
  public var entropy: Bytes<32>
  /// Never used twice on one device.
  public var counter: UInt64

  public init(entropy: Bytes<32>, counter: UInt64) {
    (self.entropy, self.counter) = (entropy, counter)
  }
}

/// Derives hedged ephemeral keys.
///
/// Noise mixes payloads into its hash, but not into its keys. If ephemeral keys came straight from
/// a stuck random source, a GCM key and nonce would repeat, and a recorded "approved" would decrypt
/// again.
struct Hedge: BitwiseCopyable {
  private var deviceSecret: Bytes<32>
  /// 0 is never accepted, so that a counter that nobody set is noticed.
  private var lastCounter: UInt64 = 0

  init(deviceSecret: Bytes<32>) { self.deviceSecret = deviceSecret }

  /// A seed for the random pauses. It is public, but differs between devices.
  var noise: UInt32 {
    var hash = HKDF.extract(salt: Region(text: "eWallet turns").span, secret: deviceSecret.span)
    publish(&hash)
    return hash.number(at: 0)
  }

  func check(_ fresh: Freshness) throws(Failure) {
    guard fresh.counter > lastCounter else { throw .counter }
  }

  /// Derives an ephemeral secret key. `context` is a hash of the offer, and `payload` is the
  /// request, if there is one.
  @inline(never)
  mutating func key(_ fresh: Freshness, role: MessageKind, context: Bytes<32>, payload: Span<UInt8>)
    -> Bytes<32>
  {
    lastCounter = fresh.counter
    // HKDF's extraction, fed in pieces.
    var extraction = HMAC(key: deviceSecret.span)
    withBuffer(Bytes<9>.self) { buffer in
      var writer = ByteWriter(buffer)
      writer.add(UInt32(role.firstByte), width: 1)
      writer.add(wide: fresh.counter, width: 8)
      extraction.update(buffer.span)
    }
    extraction.update(fresh.entropy.span)
    extraction.update(context.span)
    extraction.update(payload)
    let (key, label) = (extraction.finish(), Region(text: "eWallet ephemeral key"))
    var secret = Bytes<32>(repeating: 0)
    var output = secret.mutableSpan
    HKDF.expand(key: key.span, info: label.span, into: &output)
    return secret
  }
}

extension ByteWriter {
  @inline(never)
  mutating func add(publicKeyOf secret: Bytes<32>) {
    var key = X25519.publicKey(of: secret)
    publish(&key)
    add(key.span)
  }
}
