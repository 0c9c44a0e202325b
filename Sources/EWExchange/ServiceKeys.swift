import EWBase
import EWCrypto

/// A service's certificate and secrets.
public struct Credentials {
  public var certificate: Certificate
  /// The static key. Nil if it is in a secure element, which then does one X25519 for each reply.
  public var secretKey: Bytes<32>?
  public var deviceSecret: Bytes<32>

  public init(certificate: Certificate, secretKey: Bytes<32>?, deviceSecret: Bytes<32>) {
    (self.certificate, self.secretKey, self.deviceSecret) = (certificate, secretKey, deviceSecret)
  }
}

/// A service's secrets, and its half of the handshake.
struct ServiceKeys: ~Copyable {
  /// The offers for which a reply can be opened.
  enum Generation {
    case current
    /// The previous offer, if it ended without taking a reply. Its replies are only told "not
    /// used".
    case retired
  }

  /// What opens the replies to one offer.
  private struct OfferKey: BitwiseCopyable {
    var handshake = Handshake()
    var ephemeral = Bytes<32>(repeating: 0)
    var isKept = false
  }

  private struct State {
    var secretKey = Bytes<32>(repeating: 0)
    var hedge = Hedge(deviceSecret: Bytes<32>(repeating: 0))
    /// Noise's `se` for the reply that is being opened, or zero.
    var agreement = Bytes<32>(repeating: 0)
    var session = Session()
    /// The ephemeral key of the reply that was taken.
    var acceptedPeer = Bytes<32>(repeating: 0)
  }

  /// A single element, kept in the arena so that reading the service does not copy it to the stack.
  private let state: Region<State>
  /// One for each generation.
  private let offerKeys: Region<OfferKey>
  private var storedCertificate: StoredMessage
  private(set) var needsSecureElement = false

  init(in arena: inout Arena) {
    state = arena.take(1) { _, _ in State() }
    offerKeys = arena.take(2) { _, _ in OfferKey() }
    storedCertificate = StoredMessage(capacity: Certificate.maxBytes, in: &arena)
  }

  var certificate: Certificate? { try? Certificate(storedCertificate.bytes) }
  var certificateBytes: Int { storedCertificate.bytes.count }
  var handshake: Handshake { self[.current].handshake }
  var offerTag: UInt32 { @inline(never) get { handshake.offerTag } }
  var session: Session { state[0].session }

  private subscript(generation: Generation) -> OfferKey {
    unsafeAddress { UnsafePointer(offerKeys.base + (generation == .current ? 0 : 1)) }
    nonmutating unsafeMutableAddress { offerKeys.base + (generation == .current ? 0 : 1) }
  }

  /// The offer that a message with this tag refers to. The current offer wins if both tags match.
  @inline(never)
  func generation(tagged tag: UInt32) -> Generation? {
    if tag == offerTag { return .current }
    return self[.retired].isKept && tag == self[.retired].handshake.offerTag ? .retired : nil
  }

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
  func check(today: Day, fresh: Freshness) throws(Failure) {
    guard let certificate else { throw .order }
    try certificate.check(today: today)
    try state[0].hedge.check(fresh)
  }

  /// Call `check` first. With `retiring`, the previous offer's key is kept, which is only allowed
  /// if that offer took no reply.
  @inline(never)
  mutating func writeOffer(
    _ payload: Region<UInt8>, _ terms: Terms, fresh: Freshness, retiring: Bool,
    to message: inout StoredMessage
  ) throws(Failure) {
    guard let certificate else { throw .order }
    if retiring { self[.retired] = self[.current] }
    forgetExchange()
    message.write {
      Offer.write(
        certificate, counter: fresh.counter, lifetime: terms.lifetime, payload: payload, to: &$0)
    }
    let context = SHA256.hash(message.bytes.span)
    let secret = state[0].hedge.key(fresh, role: .offer, context: context, payload: Span())
    self[.current].ephemeral = secret
    self[.current].isKept = true
    let noise = message.bytes.dropFirst(1)
    var place = ByteWriter(noise)
    place.add(publicKeyOf: secret)
    self[.current].handshake = Handshake(application: certificate.application, offer: noise)
  }

  /// Whether the offer's key is still kept, and `peer` is not the ephemeral key of the reply that
  /// was taken. That client may have been charged, so it must never be told "not used".
  @inline(never)
  func isNew(peer: Region<UInt8>, for generation: Generation) -> Bool {
    let accepted = state[0].acceptedPeer
    return self[generation].isKept && !isEqual(peer.span, accepted.span)
  }

  /// Computes `se` in software, when there is no secure element.
  @inline(never)
  mutating func agree(with peer: Region<UInt8>) {
    agree(X25519.sharedSecret(state[0].secretKey, with: Bytes(peer.span)))
  }

  mutating func agree(_ secret: Bytes<32>?) {
    state[0].agreement = secret ?? Bytes<32>(repeating: 0)
  }

  /// Opens Noise's second message in place, after `agree`. A bad one changes nothing.
  @inline(never)
  func open(reply: Region<UInt8>, to generation: Generation, _ chain: inout KeyChain)
    -> Region<UInt8>?
  {
    let (peer, se) = (reply.prefix(32), state[0].agreement)
    guard isNew(peer: peer, for: generation), !isZero(se.span),
      chain.mix(self[generation].ephemeral, with: peer)
    else { return nil }
    chain.mix(se.span)
    let hash = self[generation].handshake.hash(after: peer.span)
    return chain.cipher.open(reply.dropFirst(32), nonce: 0, associated: hash.span)
  }

  mutating func accept(_ session: Session, from reply: Region<UInt8>) {
    (state[0].session, state[0].acceptedPeer) = (session, Bytes(reply.span))
  }

  mutating func forgetAgreement() { wipe(&state[0].agreement) }

  /// After this, someone who steals the device cannot decrypt a recorded reply.
  mutating func forgetEphemeral(of generation: Generation) {
    wipe(&self[generation].ephemeral)
    self[generation].isKept = false
  }

  mutating func forgetExchange() {
    forgetEphemeral(of: .current)
    wipe(&state[0].session)
    wipe(&state[0].acceptedPeer)
  }
}
