import EWBase
import EWCrypto

/// The symmetric state of Noise_IN_25519_AESGCM_SHA256 once the offer has passed.
///
///     -> e, s         the offer
///     <- e, ee, se    the reply
///
/// A reply never changes this state. Each has a `KeyChain` of its own, so a bad one does no harm.
struct Handshake: BitwiseCopyable {
  /// Noise's `h`. It covers the prologue and all of the offer.
  private(set) var hash = Bytes<32>(repeating: 0)

  init() {}

  /// `offer` is Noise's first message: two keys, and a payload in clear.
  @inline(never)
  init(application: UInt32, offer: Region<UInt8>) {
    hash = protocolName()
    withBuffer(Bytes<12>.self) { prologue in
      var writer = ByteWriter(prologue)
      writer.add(Region(text: "eWallet").span)
      writer.add(UInt32(MessageKind.version), width: 1)
      writer.add(application, width: 4)
      mix(prologue.span)
    }
    mix(offer.prefix(32).span)
    mix(offer.dropFirst(32).prefix(32).span)
    mix(offer.dropFirst(64).span)
  }

  /// The associated data of a reply's payload.
  func hash(after replyKey: Span<UInt8>) -> Bytes<32> {
    var next = self
    next.mix(replyKey)
    return next.hash
  }

  @inline(never)
  private mutating func mix(_ data: Span<UInt8>) {
    var sha = SHA256()
    sha.update(hash.span)
    sha.update(data)
    hash = sha.finish()
  }
}

/// Noise's protocol name, padded with zeros.
private func protocolName<let count: Int>() -> Bytes<count> {
  var name = ByteReader(Region(text: "Noise_IN_25519_AESGCM_SHA256"))
  return name.array()
}

/// Noise's chaining key, and after it the cipher's key. Mix in `ee`, and then `se`.
struct KeyChain {
  private var keys: Bytes<64> = protocolName()

  /// What seals the reply's payload.
  var cipher: Cipher { Cipher(key: Bytes(keys.span, at: 32)) }

  /// Noise's `MixKey` of a Diffie-Hellman result. Returns false for a peer key of small order.
  @inline(never)
  mutating func mix(_ secret: Bytes<32>, with peer: Region<UInt8>) -> Bool {
    guard let shared = X25519.sharedSecret(secret, with: Bytes(peer.span)) else { return false }
    mix(shared.span)
    return true
  }

  @inline(never)
  mutating func mix(_ input: Span<UInt8>) {
    let key = HKDF.extract(salt: keys.span.extracting(first: 32), secret: input)
    var output = keys.mutableSpan
    HKDF.expand(key: key.span, info: Span(), into: &output)
  }

  /// Noise's `Split`, which gives the keys for every message after the reply.
  @inline(never)
  mutating func split() -> Session {
    mix(Span())
    return Session(answers: Cipher(key: Bytes(keys.span)), requests: cipher)
  }
}

/// Noise's two transport keys.
struct Session: BitwiseCopyable {
  var answers = Cipher()
  var requests = Cipher()
}

/// AES-256-GCM with Noise's nonces. The caller names the nonce, as messages may come in any order.
struct Cipher: BitwiseCopyable {
  static var tagBytes: Int { 16 }

  var key = Bytes<32>(repeating: 0)

  /// Appends the ciphertext and its tag.
  @inline(never)
  func seal(
    _ plaintext: Region<UInt8>, nonce: UInt32, associated: Span<UInt8>, to writer: inout ByteWriter
  ) {
    let body = writer.reserve(plaintext.count)
    body.copy(from: plaintext)
    let tag = body.withMutableSpan {
      GCM.seal(&$0, key: key, nonce: Self.bytes(of: nonce), associated: associated)
    }
    writer.add(tag.span)
    publish(writer.written.span)
  }

  /// Opens `sealed` in place. Nil, with nothing changed, if it is not genuine.
  @inline(never)
  func open(_ sealed: Region<UInt8>, nonce: UInt32, associated: Span<UInt8>) -> Region<UInt8>? {
    guard sealed.count >= Self.tagBytes else { return nil }
    let body = sealed.prefix(sealed.count - Self.tagBytes)
    let tag = sealed.dropFirst(body.count)
    let isGenuine = body.withMutableSpan {
      GCM.open(&$0, tag: tag.span, key: key, nonce: Self.bytes(of: nonce), associated: associated)
    }
    guard isGenuine else { return nil }
    publish(body.span)  // the application may branch on its plaintext
    return body
  }

  private static func bytes(of nonce: UInt32) -> Bytes<12> {
    var bytes = Bytes<12>(repeating: 0)
    for i in 0..<4 { bytes[11 - i] = UInt8((nonce >> UInt32(8 * i)) & 0xFF) }
    return bytes
  }
}
