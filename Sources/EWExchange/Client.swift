import EWBase
import EWCrypto

/// The side of an exchange that listens: it checks an offer's certificate, seals requests that only
/// that service can read, and repeats each until it is answered.
public struct Client: ~Copyable {
  public enum Event {
    /// A certified offer, which replaces any that was shown before.
    case offer
    case refused(Failure)
    /// The offer ran out before any reply was played.
    case expired
    /// The service has the request, and is deciding. Once for each request.
    case pending
    /// The bytes are wiped by the next call.
    case answer(Region<UInt8>)
    /// The service says that it did not act on the reply, and never will.
    case notUsed
    /// The request was played and no answer came. The service may have acted on it.
    case unknown
  }

  private enum Stage {
    case listening, offered
    /// The reply is made, but must not be played until the caller has stored it.
    case sealed
    /// The reply is stored, and will be played once its offer has been heard recently enough.
    case released
    case asking, answered
  }

  public static var maxIssuers: Int { 32 }
  /// Tries left once the service has begun its next offer. They are worth making, because it can
  /// still repeat its last answer or say "not used".
  private static var triesOnceMovedOn: Int { 2 }

  private let capacity: Capacity
  private let insists: Bool
  private var watch: OfferWatch
  private var hedge = Hedge(deviceSecret: Bytes<32>(repeating: 0))
  private var session = Session()
  private var stage = Stage.listening
  private var request: StoredMessage
  private var inbox: StoredMessage
  private var round: UInt32 = 0
  /// Whether the exchange was resumed from a record. It can then make no further request: the
  /// record omits the request key, so that a restart cannot reuse a nonce.
  private var isResumed = false
  private var clock = Clock()
  private var pacer = Pacer()
  private var deadline: Deadline
  private var retries = Retries()
  /// Nil while only the deadline limits the tries.
  private var triesLeft: Int?
  private var isPending = false
  /// The rung on which "heard" was last sent. It is sent again after `holding` has run out.
  private var acknowledged: Rung?
  private var holding = Timer()
  private var hail = Hail()
  /// Whether a released reply may still start a hail, to hear its offer again.
  private var mayHail = false

  /// A client that `insists` keeps retrying even after the service has begun another offer.
  public init(
    application: UInt32, capacity: Capacity, insists: Bool = false, in arena: inout Arena
  ) {
    (self.capacity, self.insists) = (capacity, insists)
    deadline = Deadline(capacity)
    watch = OfferWatch(application: application, capacity: capacity, in: &arena)
    request = StoredMessage(capacity: Capacity.replyOverhead + capacity.request, in: &arena)
    inbox = StoredMessage(capacity: Capacity.answerOverhead + capacity.answer, in: &arena)
  }

  /// `issuers` holds the public keys to trust, concatenated. Call this once.
  @inline(never)
  public mutating func adopt(issuers: Region<UInt8>, deviceSecret: Bytes<32>) throws(Failure) {
    guard !isZero(deviceSecret.span) else { throw .key }
    watch.trust.adopt(issuers: issuers)
    hedge = Hedge(deviceSecret: deviceSecret)
    pacer.reseed(hedge.noise)
  }

  /// Refuses the services on a revocation list from now on. It keeps pointing into `list`.
  public func adopt(revocations list: Region<UInt8>) throws(Failure) {
    try watch.trust.adopt(list: list)
  }

  /// The offer that the latest events are about.
  @inline(__always)
  public var offer: Offer? { watch.offer }

  /// The public key of the certificate issuer that vouches for an offer that is being shown.
  public var issuer: Region<UInt8> { watch.issuer }

  /// How that offer was last heard.
  public var reception: Reception { watch.reception }

  /// Whether a request has been played and its answer is awaited.
  public var isAsking: Bool { stage == .asking }

  /// Asks the services nearby for their offers, until one comes or for five minutes.
  public mutating func hail(silent: Bool, on channel: inout some Channel & ~Copyable)
    throws(Failure)
  {
    guard stage == .listening || stage == .offered else { throw .order }
    guard let new = Hail(silent: silent, of: channel.ladder) else { throw .profile }
    hail = new
    pacer.takeTurn()
  }

  /// Seals the first request, which is the reply to an offer. Nothing is played until `play`.
  public mutating func seal(_ payload: Region<UInt8>, offerID: UInt64, fresh: Freshness)
    throws(Failure) -> Record
  {
    guard stage == .offered, let offer, offer.id == offerID else { throw .offerGone }
    guard payload.count <= capacity.request else { throw .tooLong }
    try hedge.check(fresh)
    try sealReply(payload, to: offer, fresh: fresh)
    watch.markDone(offerID)
    round = 0
    isResumed = false
    stage = .sealed
    hail = Hail()
    return Record(
      offer: watch.message.bytes, reply: request.bytes, answerKey: session.answers.key,
      rung: watch.reception.rung)
  }

  @inline(never)
  private mutating func sealReply(_ payload: Region<UInt8>, to offer: Offer, fresh: Freshness)
    throws(Failure)
  {
    let secret = hedge.key(
      fresh, role: .reply, context: offer.handshake.hash, payload: payload.span)
    var chain = KeyChain()
    guard chain.mix(secret, with: offer.ephemeralKey),
      chain.mix(secret, with: offer.certificate.key)
    else { throw .offer }
    request.write {
      Envelope(kind: .reply, offerTag: offer.handshake.offerTag).write(to: &$0)
      $0.add(publicKeyOf: secret)
      let hash = offer.handshake.hash(after: $0.written.dropFirst(Envelope.bytes).span)
      chain.cipher.seal(payload, nonce: 0, associated: hash.span, to: &$0)
    }
    session = chain.split()
  }

  /// Plays a stored reply. A reply that was sealed just now waits until its offer is known to be
  /// live. An older one may have been played before, so it is played at once, and ends as unknown
  /// rather than expired if no answer comes.
  public mutating func play(_ record: Record) throws(Failure) {
    if stage == .sealed, isEqual(record.reply.span, request.bytes.span) {
      stage = .released
      mayHail = true
      return pacer.takeTurn()
    }
    guard stage == .listening || stage == .offered else { throw .order }
    guard let offer = try? Offer(record.offer), watch.message.fits(record.offer.count),
      request.fits(record.reply.count)
    else { throw .record }
    watch.restore(offer, record.offer, as: Reception(on: record.rung))
    watch.markDone(offer.id)
    request.store(record.reply)
    (session, round, isResumed) = (Session(answers: Cipher(key: record.answerKey)), 0, true)
    retries = Retries(from: record.rung)
    beginAsking()
  }

  /// Keeps an offer that was replied to before a restart from being shown again.
  public mutating func ignore(_ offer: Offer) { watch.markDone(offer.id) }

  /// Lets offers that were dismissed or refused be reported again.
  public mutating func reconsider() { watch.reconsider() }

  /// Seals and sends a further request, after an answer. A resumed exchange cannot.
  public mutating func ask(_ payload: Region<UInt8>) throws(Failure) {
    guard stage == .answered, !isResumed, round < Envelope.lastRound else { throw .order }
    guard payload.count <= capacity.request else { throw .tooLong }
    round += 1
    let envelope = Envelope(kind: .request, offerTag: watch.handshake.offerTag, round: round)
    let cipher = session.requests
    request.write {
      envelope.write(to: &$0)
      cipher.seal(payload, nonce: envelope.nonce, associated: Span(), to: &$0)
    }
    inbox.erase()
    beginAsking()
  }

  /// Stops, and goes back to listening for other offers. Returns true if a request was left
  /// unanswered, so that its outcome is unknown.
  @discardableResult
  public mutating func stop(on channel: inout some Channel & ~Copyable) -> Bool {
    let wasAsking = isAsking
    if stage == .offered { watch.markPassed() }
    if wasAsking { channel.stop() }
    wipe(&session)
    stage = .listening
    hail = Hail()
    return wasAsking
  }

  /// `accepts` judges the application's bytes in an offer, before it is shown.
  public mutating func poll(
    now: UInt32, today: Day, on channel: inout some Channel & ~Copyable,
    accepts: (Region<UInt8>) -> Bool
  ) -> Event? {
    advance(by: clock.elapsed(until: now), on: &channel)
    defer { advance(by: 0, on: &channel) }
    inbox.erase()
    while let (message, heard) = channel.receive() {
      let event =
        Offer.isLikely(message)
        ? hearOffer(message, heard, channel.ladder, today, accepts)
        : hearAnswer(message, on: &channel)
      if let event { return event }
    }
    if let length = channel.takeDamagedLength(silent: isSilent) { hearDamage(length) }
    if let event = runOut(on: &channel) { return event }
    speak(on: &channel, noise: now)
    return nil
  }

  /// An exchange stays on its offer's ladder.
  private var isSilent: Bool { hail.isActive ? hail.isSilent : watch.reception.rung.isSilent }

  /// `channel` is `inout` only because Swift would copy a borrowed one to the stack.
  private mutating func advance(by elapsed: UInt32, on channel: inout some Channel & ~Copyable) {
    let isHearing = channel.isHearing(silent: isSilent)
    let isPaused = channel.isCarryingLongMessage(silent: isSilent)
    deadline.advance(by: elapsed, isPaused: isPaused)
    holding.advance(by: elapsed)
    watch.advance(by: elapsed, isHearing: isHearing, isPaused: isPaused)
    hail.advance(by: elapsed, isPlaying: channel.isPlaying)
    pacer.advance(
      by: elapsed, isPlaying: channel.isPlaying, isHearing: isHearing,
      inHurry: hail.isActive || (stage != .listening && retries.isQuick))
  }

  private mutating func hearOffer(
    _ message: Region<UInt8>, _ heard: Reception, _ ladder: Ladder, _ today: Day,
    _ accepts: (Region<UInt8>) -> Bool
  ) -> Event? {
    let verdict = watch.hear(
      message, as: heard, today: today, isHolding: stage != .listening,
      mayReplace: stage == .listening || stage == .offered, accepts: accepts)
    switch verdict {
    case .nothingNew:
      hail.noteUnwantedOffer()
      return nil
    case .refused(let reason):
      hail.noteUnwantedOffer()
      return .refused(reason)
    case .movedOn:
      if !insists { triesLeft = triesLeft ?? Self.triesOnceMovedOn }
      // The service listens after its offer, and can now say what became of the reply.
      if stage == .asking { pacer.hold(for: 0) }
      return nil
    case .new:
      stage = .offered
      acknowledged = nil
      retries = Retries(for: heard, after: hail, of: ladder)
      hail = Hail()
      pacer.takeTurn()
      return .offer
    case .again:
      retries.note(repeated: heard)
      hail = Hail()
      // The service is still offering, so the reply was lost, perhaps in a collision.
      if stage == .asking { pacer.hold(for: 0) } else { pacer.takeTurn() }
      if holding.isOver { acknowledged = nil }
      return nil
    }
  }

  /// Retries promptly if a damaged frame has the length of the awaited offer or answer.
  private mutating func hearDamage(_ length: Int) {
    let isAwaited =
      stage == .asking
      ? length >= Capacity.answerOverhead && inbox.fits(length)
      : length >= Offer.leastBytes && hail.mayBeAnswered
    // Wait for one preamble, in case the service follows it with a more robust copy.
    if isAwaited { pacer.holdBriefly(for: Timing.preamble) }
  }

  @inline(never)
  private mutating func hearAnswer(
    _ message: Region<UInt8>, on channel: inout some Channel & ~Copyable
  ) -> Event? {
    var reader = ByteReader(message)
    guard let envelope = Envelope(from: &reader) else { return nil }
    if envelope.kind.isRequest, !isEqual(message.span, request.bytes.span) { pacer.yield() }
    guard stage == .asking, envelope.kind.isAnswer, envelope.round == round,
      envelope.offerTag == watch.handshake.offerTag, inbox.fits(message.count)
    else { return nil }
    inbox.store(reader.rest)
    guard let answer = session.answers.open(inbox.bytes, nonce: envelope.nonce, associated: Span())
    else { return nil }
    retries.noteAnswer()
    triesLeft = nil
    switch envelope.kind {
    case .pending:
      // Repeating a long request would keep the answer waiting.
      pacer.hold(for: request.bytes.count > 255 ? 4 * Timing.poll : Timing.poll)
      defer { isPending = true }
      return isPending ? nil : .pending
    case .answer:
      channel.stop()
      stage = .answered
      deadline.start(Timing.linger)
      return .answer(answer)
    default:
      stop(on: &channel)
      return .notUsed
    }
  }

  private mutating func runOut(on channel: inout some Channel & ~Copyable) -> Event? {
    switch stage {
    case .listening: return nil
    case .offered, .sealed, .released:
      guard watch.hasExpired else { return nil }
      stop(on: &channel)
      return .expired
    case .asking:
      let isSpent = triesLeft == 0 && pacer.isTurn(silent: isSilent, on: channel)
      guard deadline.isOver || isSpent else { return nil }
      stop(on: &channel)
      return .unknown
    case .answered:
      if deadline.isOver { stop(on: &channel) }
      return nil
    }
  }

  private mutating func beginAsking() {
    stage = .asking
    isPending = false
    triesLeft = nil
    hail = Hail()
    deadline.start(Timing.patience)
    pacer.takeTurn()
  }

  @inline(never)
  private mutating func speak(on channel: inout some Channel & ~Copyable, noise: UInt32) {
    // A hail may be answered on the other ladder, and playing now would drown that answer.
    guard pacer.isTurn(silent: isSilent, on: channel),
      !hail.isActive || !channel.isHearing(silent: !isSilent)
    else { return }
    if stage == .released, watch.wasHeardLately {
      beginAsking()
    } else if stage == .released, mayHail {
      mayHail = false
      hail = Hail(silent: isSilent, of: channel.ladder) ?? Hail()
    }
    if stage == .asking {
      pacer.reseed(noise)
      playRequest(on: &channel)
    } else if hail.isActive {
      let rateErrorPPM = stage == .listening ? 0 : retries.rateErrorPPM
      hail.play(with: &pacer, rateErrorPPM: rateErrorPPM, on: &channel)
    } else if stage == .offered, acknowledged != retries.first {
      acknowledge(on: &channel)
    }
  }

  private mutating func playRequest(on channel: inout some Channel & ~Copyable) {
    guard channel.ladder.top(silent: isSilent) != nil else { return }
    let (rung, wait) = retries.next(of: channel.ladder)
    channel.play(request.bytes, on: rung, rateErrorPPM: retries.rateErrorPPM)
    if retries.isQuick { pacer.holdBriefly(for: wait) } else { pacer.hold(for: wait) }
    triesLeft = triesLeft.map { max($0 - 1, 0) }
  }

  /// Sends "heard" on the rung that the reply will use. The service then keeps its offer there.
  private mutating func acknowledge(on channel: inout some Channel & ~Copyable) {
    withBuffer(Bytes<5>.self) { buffer in
      var writer = ByteWriter(buffer)
      Envelope(kind: .heard, offerTag: watch.handshake.offerTag).write(to: &writer)
      channel.play(writer.written, on: retries.first, rateErrorPPM: retries.rateErrorPPM)
    }
    pacer.hold(for: 0)
    acknowledged = retries.first
    // "Heard" is renewed when the offer is next repeated after this time. Repeats are less than
    // `lately` apart, so that happens before the service's own hold ends.
    holding.start(Timing.hold - Timing.lately)
  }
}
