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
  private struct State {
    var secretKey = Bytes<32>(repeating: 0)
    var hedge = Hedge(deviceSecret: Bytes<32>(repeating: 0))
    var handshake = Handshake()
    var ephemeral = Bytes<32>(repeating: 0)
    var hasEphemeral = false
    /// Noise's `se` for the reply that is being opened, or zero.
    var agreement = Bytes<32>(repeating: 0)
    var session = Session()
    /// The ephemeral key of the reply that was taken.
    var acceptedPeer = Bytes<32>(repeating: 0)
  }

  /// One. In the arena it is not copied to the stack whenever the service is read.
  private let state: Region<State>
  private var storedCertificate: StoredMessage
  private(set) var needsSecureElement = false

  init(in arena: inout Arena) {
    state = arena.take(1) { _, _ in State() }
    storedCertificate = StoredMessage(capacity: Certificate.maxBytes, in: &arena)
  }

  var certificate: Certificate? { try? Certificate(storedCertificate.bytes) }
  var handshake: Handshake { state[0].handshake }
  var offerTag: UInt32 { @inline(never) get { handshake.offerTag } }
  var session: Session { state[0].session }

  @inline(never)
  mutating func adopt(_ credentials: Credentials) throws(Failure) {
    if let secret = credentials.secretKey {
      let key = X25519.publicKey(of: secret)
      guard isEqual(key.span, credentials.certificate.key.span) else { throw .key }
      state[0].secretKey = secret
    }
    guard !isZero(credentials.deviceSecret.span) else { throw .key }
    needsSecureElement = credentials.secretKey == nil
    state[0].hedge = Hedge(deviceSecret: credentials.deviceSecret)
    storedCertificate.write { credentials.certificate.write(to: &$0) }
  }

  @inline(never)
  mutating func writeOffer(
    _ payload: Region<UInt8>, _ terms: Terms, fresh: Freshness, to message: inout StoredMessage
  ) throws(Failure) {
    guard let certificate else { throw .order }
    try certificate.check(today: terms.today)
    try state[0].hedge.check(fresh)
    forgetExchange()
    message.write {
      Offer.write(
        certificate, counter: fresh.counter, lifetime: terms.lifetime, payload: payload, to: &$0)
    }
    let context = SHA256.hash(message.bytes.span)
    let secret = state[0].hedge.key(fresh, role: .offer, context: context, payload: Span())
    (state[0].ephemeral, state[0].hasEphemeral) = (secret, true)
    let noise = message.bytes.dropFirst(1)
    var place = ByteWriter(noise)
    place.add(publicKeyOf: secret)
    state[0].handshake = Handshake(application: certificate.application, offer: noise)
  }

  /// Whether a reply with this ephemeral key could open, and is not from the client that was taken.
  /// That one must never be told "not used", whatever else its message holds.
  @inline(never)
  func isNew(peer: Region<UInt8>) -> Bool {
    let accepted = state[0].acceptedPeer
    return state[0].hasEphemeral && !isEqual(peer.span, accepted.span)
  }

  /// Does what a secure element would.
  @inline(never)
  mutating func agree(with peer: Region<UInt8>) {
    agree(X25519.sharedSecret(state[0].secretKey, with: Bytes(peer.span)))
  }

  mutating func agree(_ secret: Bytes<32>?) {
    state[0].agreement = secret ?? Bytes<32>(repeating: 0)
  }

  /// Opens Noise's second message in place, after `agree`. A bad one changes nothing.
  @inline(never)
  func open(reply: Region<UInt8>, _ chain: inout KeyChain) -> Region<UInt8>? {
    let (peer, se) = (reply.prefix(32), state[0].agreement)
    guard isNew(peer: peer), !isZero(se.span), chain.mix(state[0].ephemeral, with: peer) else {
      return nil
    }
    chain.mix(se.span)
    let hash = handshake.hash(after: peer.span)
    return chain.cipher.open(reply.dropFirst(32), nonce: 0, associated: hash.span)
  }

  mutating func accept(_ session: Session, from reply: Region<UInt8>) {
    (state[0].session, state[0].acceptedPeer) = (session, Bytes(reply.span))
  }

  mutating func forgetAgreement() { wipe(&state[0].agreement) }

  /// After this, stealing the device opens no recorded reply.
  mutating func forgetEphemeral() {
    wipe(&state[0].ephemeral)
    state[0].hasEphemeral = false
  }

  mutating func forgetExchange() {
    forgetEphemeral()
    wipe(&state[0].session)
    wipe(&state[0].acceptedPeer)
  }
}
