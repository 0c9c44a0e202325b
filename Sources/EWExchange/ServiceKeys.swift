import EWBase
import EWCrypto

/// What a service proves itself with.
public struct Credentials {
  public var certificate: Certificate
  /// Nil if it lives in a secure element, whose one X25519 the owner then asks for.
  public var secretKey: Bytes<32>?
  public var deviceSecret: Bytes<32>

  public init(certificate: Certificate, secretKey: Bytes<32>?, deviceSecret: Bytes<32>) {
    (self.certificate, self.secretKey, self.deviceSecret) = (certificate, secretKey, deviceSecret)
  }
}

/// A service's secrets, and its half of the handshake.
struct ServiceKeys: ~Copyable {
  private(set) var certificate: Certificate?
  private(set) var needsSecureElement = false
  private var secretKey = Bytes<32>(repeating: 0)
  private var hedge = Hedge(deviceSecret: Bytes<32>(repeating: 0))

  private(set) var handshake = Handshake()
  private var ephemeral = Bytes<32>(repeating: 0)
  private var hasEphemeral = false
  private(set) var session = Session()
  /// The ephemeral key of the reply that was taken.
  private var acceptedPeer = Bytes<32>(repeating: 0)

  mutating func adopt(_ credentials: Credentials) throws(Failure) {
    if let secret = credentials.secretKey {
      let key = X25519.publicKey(of: secret)
      guard isEqual(key.span, credentials.certificate.identity.key.span) else { throw .key }
      secretKey = secret
    }
    guard !isZero(credentials.deviceSecret.span) else { throw .key }
    needsSecureElement = credentials.secretKey == nil
    hedge = Hedge(deviceSecret: credentials.deviceSecret)
    certificate = credentials.certificate
  }

  mutating func writeOffer(
    _ payload: Region<UInt8>, lifetime: UInt32, fresh: Freshness, to message: inout StoredMessage
  ) throws(Failure) {
    guard let certificate else { throw .order }
    try hedge.check(fresh)
    forgetExchange()
    message.write {
      Offer.write(
        certificate, counter: fresh.counter, lifetime: lifetime, payload: payload, to: &$0)
    }
    let context = SHA256.hash(message.bytes.span)
    let key = hedge.key(fresh, role: .offer, context: context, payload: Span())
    var place = ByteWriter(message.bytes.dropFirst(1))
    place.add(key.public.span)
    (ephemeral, hasEphemeral) = (key.secret, true)
    handshake = Handshake(
      application: certificate.identity.application, offer: message.bytes.dropFirst(1))
  }

  /// The ephemeral key of a reply, if it could open and is not the client's that was taken. That
  /// one must never be told "not used", whatever else its message holds.
  func newPeer(in reply: Region<UInt8>) -> Bytes<32>? {
    var reader = ByteReader(reply)
    let peer: Bytes<32> = reader.array()
    return hasEphemeral && !isEqual(peer.span, acceptedPeer.span) ? peer : nil
  }

  /// Zero for a peer of small order.
  func staticSecret(with peer: Bytes<32>) -> Bytes<32> {
    X25519.sharedSecret(secretKey, with: peer) ?? Bytes<32>(repeating: 0)
  }

  /// Opens Noise's second message in place. A bad one changes nothing.
  func open(reply: Region<UInt8>, se: Bytes<32>) -> (Region<UInt8>, Session)? {
    guard let peer = newPeer(in: reply), !isZero(se.span),
      let ee = X25519.sharedSecret(ephemeral, with: peer)
    else { return nil }
    let (cipher, hash, session) = handshake.finish(replyKey: peer, ee: ee, se: se)
    guard let request = cipher.open(reply.dropFirst(32), nonce: 0, associated: hash.span) else {
      return nil
    }
    return (request, session)
  }

  mutating func accept(_ session: Session, from reply: Region<UInt8>) {
    var reader = ByteReader(reply)
    (self.session, acceptedPeer) = (session, reader.array())
  }

  /// After this, stealing the device opens no recorded reply.
  mutating func forgetEphemeral() {
    wipe(&ephemeral)
    hasEphemeral = false
  }

  mutating func forgetExchange() {
    forgetEphemeral()
    wipe(&session)
    wipe(&acceptedPeer)
  }
}
