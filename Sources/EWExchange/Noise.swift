import EWBase
import EWCrypto

/// The symmetric state of Noise_IN_25519_AESGCM_SHA256 once the offer has passed.
///
///     -> e, s         the offer
///     <- e, ee, se    the reply
///
/// It is never changed: each reply is sealed or opened on a copy.
struct Handshake {
  /// Noise's `h`. It covers the prologue and all of the offer.
  private(set) var hash = Bytes<32>(repeating: 0)

  init() {}

  /// `offer` is Noise's first message: two keys, and a payload in clear.
  init(application: UInt32, offer: Region<UInt8>) {
    hash = Self.protocolName
    withBuffer(Bytes<12>.self) { prologue in
      var writer = ByteWriter(prologue)
      writer.add(Region(text: "eWallet").span)
      writer.add(UInt32(MessageKind.version), width: 1)
      writer.add(application, width: 4)
      hash = Self.mix(hash, prologue.span)
    }
    hash = Self.mix(hash, offer.prefix(32).span)
    hash = Self.mix(hash, offer.dropFirst(32).prefix(32).span)
    hash = Self.mix(hash, offer.dropFirst(64).span)
  }

  /// What seals the reply's payload, and the keys for all that follows.
  func finish(replyKey: Bytes<32>, ee: Bytes<32>, se: Bytes<32>)
    -> (reply: Cipher, associated: Bytes<32>, session: Session)
  {
    let afterEE = Self.derive(Self.protocolName, ee.span).0
    let (chainingKey, key) = Self.derive(afterEE, se.span)
    let (answers, requests) = Self.derive(chainingKey, Span())
    let session = Session(answers: Cipher(key: answers), requests: Cipher(key: requests))
    return (Cipher(key: key), Self.mix(hash, replyKey.span), session)
  }

  private static var protocolName: Bytes<32> {
    var name = ByteReader(Region(text: "Noise_IN_25519_AESGCM_SHA256"))
    return name.array()  // padded with zeros
  }

  private static func mix(_ hash: Bytes<32>, _ data: Span<UInt8>) -> Bytes<32> {
    var sha = SHA256()
    sha.update(hash.span)
    sha.update(data)
    return sha.finish()
  }

  private static func derive(_ chainingKey: Bytes<32>, _ input: Span<UInt8>)
    -> (Bytes<32>, Bytes<32>)
  {
    let key = HKDF.extract(salt: chainingKey.span, secret: input)
    return withBuffer(Bytes<64>.self) { output in
      output.withMutableSpan { HKDF.expand(key: key.span, info: Span(), into: &$0) }
      var reader = ByteReader(output)
      return (reader.array(), reader.array())
    }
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

  /// Appends `plaintext` sealed.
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
  func open(_ sealed: Region<UInt8>, nonce: UInt32, associated: Span<UInt8>) -> Region<UInt8>? {
    guard sealed.count >= Self.tagBytes else { return nil }
    let body = sealed.prefix(sealed.count - Self.tagBytes)
    let tag = sealed.dropFirst(body.count)
    let isGenuine = body.withMutableSpan {
      GCM.open(&$0, tag: tag.span, key: key, nonce: Self.bytes(of: nonce), associated: associated)
    }
    guard isGenuine else { return nil }
    publish(body.span)  // to the application: it is no longer a matter of keys
    return body
  }

  private static func bytes(of nonce: UInt32) -> Bytes<12> {
    var bytes = Bytes<12>(repeating: 0)
    for i in 0..<4 { bytes[11 - i] = UInt8((nonce >> UInt32(8 * i)) & 0xFF) }
    return bytes
  }
}
