import EWBase
import EWCrypto

/// The certified side of an exchange. It repeats an offer, takes the first reply that opens, and
/// answers that client's requests. Every other reply that opens is told that it was not used.
public struct Service: ~Copyable {
  public enum Event {
    /// An offer has begun.
    case offering
    /// The lifetime ran out before any reply.
    case expired
    /// The host must have its secure element do X25519 of the static key with this public key, and
    /// pass the result to `agree`.
    case keyNeeded(Bytes<32>)
    /// Once for each request. The bytes are wiped by the next call.
    case request(Region<UInt8>)
    /// The client will soon give up waiting for an answer.
    case overdue
    /// The keys are wiped.
    case finished
  }

  private enum Stage {
    case idle, offering
    /// Expired or cancelled: a late reply is told that it was not used.
    case closed
    case deciding, overdue, answered
  }

  private let capacity: Capacity
  private let takesFurtherRequests: Bool
  private var keys: ServiceKeys
  private var stage = Stage.idle
  private var announced = true
  private var offerMessage: StoredMessage
  private var inbox: StoredMessage
  private var answers: Answers
  private var offers = OfferSchedule()
  private var hails = HailResponder()
  /// The time until the previous offer's key is wiped, and that offer's ladder.
  private var retirement = Timer()
  private var isRetiredSilent = false
  private var clock = Clock()
  private var pacer = Pacer()
  /// Until the stage runs out.
  private var deadline: Deadline
  /// While the secure element works, the rungs on which to answer the reply in the inbox.
  private var awaitingAgreement: Rungs?
  private var hasAgreement = false
  /// A more robust copy to play straight after the current message.
  private var secondCopy: (message: Region<UInt8>, rung: Rung)?
  /// The number of damaged frames heard. It wraps around.
  public private(set) var damagedFrames: UInt32 = 0

  /// Without `takesFurtherRequests`, an offer yields one request at most, whatever the client
  /// sends.
  public init(capacity: Capacity, takesFurtherRequests: Bool = true, in arena: inout Arena) {
    (self.capacity, self.takesFurtherRequests) = (capacity, takesFurtherRequests)
    deadline = Deadline(capacity)
    keys = ServiceKeys(in: &arena)
    offerMessage = StoredMessage(capacity: Capacity.overhead + capacity.offer, in: &arena)
    inbox = StoredMessage(capacity: Capacity.replyOverhead + capacity.request, in: &arena)
    answers = Answers(capacity: capacity.answer, in: &arena)
  }

  public mutating func adopt(_ credentials: Credentials) throws(Failure) {
    try keys.adopt(credentials)
  }

  /// The latest offer.
  @inline(__always)
  public var offer: Offer? { try? Offer(offerMessage.bytes) }

  public func isLatest(offerID: UInt64) -> Bool { keys.handshake.id == offerID }

  /// Whether a request waits for its answer.
  public var isDeciding: Bool { stage == .deciding || stage == .overdue }

  /// Whether there is no offer, and no key of an earlier one.
  public var isIdle: Bool { stage == .idle }

  /// The largest payload that an offer can have with this certificate.
  public var offerRoom: Int {
    capacity.offer + min(capacity.offerSpare, Certificate.maxBytes - keys.certificateBytes)
  }

  /// Throws what `offer` would for these terms. Returns the offer's highest rung.
  @discardableResult
  public mutating func check(
    _ terms: Terms, fresh: Freshness, on channel: inout some Channel & ~Copyable
  ) throws(Failure) -> Rung {
    guard terms.lifetime > 0, terms.lifetime <= Offer.maxLifetime else { throw .argument }
    guard let top = channel.ladder.top(silent: terms.isSilent) else { throw .profile }
    try keys.check(today: terms.today, fresh: fresh)
    return top
  }

  /// Begins to offer, in place of any earlier offer.
  public mutating func offer(
    _ payload: Region<UInt8>, _ terms: Terms, fresh: Freshness,
    on channel: inout some Channel & ~Copyable
  ) throws(Failure) {
    guard !isDeciding else { throw .order }
    guard payload.count <= offerRoom else { throw .tooLong }
    let top = try check(terms, fresh: fresh, on: &channel)
    // Only in these two stages is it certain that the last offer has taken no reply.
    let isUnused = stage == .offering || stage == .closed
    try keys.writeOffer(payload, terms, fresh: fresh, retiring: isUnused, to: &offerMessage)
    if isUnused {
      retirement.start(stage == .closed ? deadline.left : Timing.linger)
      isRetiredSilent = offers.isSilent
    }
    if stage == .offering { channel.stop() }
    forgetReply()
    offers = OfferSchedule(top: top, pace: terms.pace)
    pacer.reseed(keys.offerTag)
    hails.beginOffer(on: top)
    pacer.takeTurn()
    if !hails.isDue { holdOffer(for: offers.firstGap, jitter: 0) }
    announced = false
    enter(.offering, for: 1000 * terms.lifetime)
  }

  /// Withdraws the offer. It is too late once a reply has been taken.
  public mutating func cancel(on channel: inout some Channel & ~Copyable) throws(Failure) {
    guard stage == .offering else { throw .order }
    channel.stop()
    enter(.closed, for: Timing.linger)
  }

  /// The secure element's result, or nil if it failed.
  public mutating func agree(_ secret: Bytes<32>?) throws(Failure) {
    guard awaitingAgreement != nil, !hasAgreement else { throw .order }
    keys.agree(secret)
    hasAgreement = true
  }

  /// Seals the one answer to the request.
  public mutating func answer(_ payload: Region<UInt8>) throws(Failure) {
    guard isDeciding else { throw .order }
    guard payload.count <= capacity.answer else { throw .tooLong }
    answers.seal(payload, with: keys.session.answers)
    if awaitingAgreement == nil { inbox.erase() }
    pacer.takeTurn()
    enter(.answered, for: Timing.linger)
  }

  public mutating func poll(now: UInt32, on channel: inout some Channel & ~Copyable) -> Event? {
    let elapsed = clock.elapsed(until: now)
    advance(by: elapsed, on: &channel)
    defer { advance(by: 0, on: &channel) }
    if awaitingAgreement == nil { inbox.erase() }
    if retirement.isOver { keys.forgetEphemeral(of: .retired) }
    if !announced {
      announced = true
      return .offering
    }
    // The deadline is checked before any message is read, so that no late reply is taken.
    if stage != .idle, deadline.isOver { return runOut(on: &channel) }
    if let rungs = awaitingAgreement, hasAgreement, let event = openReply(rungs, on: &channel) {
      return event
    }
    while let (message, heard) = channel.receive() {
      if let event = hear(message, heard, on: &channel) { return event }
    }
    if let length = channel.takeDamagedLength(silent: offers.isSilent) {
      damagedFrames &+= 1
      hearDamage(length, channel.ladder)
    }
    speak(on: &channel)
    return nil
  }

  /// The ladder of the next message. An answer may still be due to the last offer's client.
  private var speaksSilently: Bool { answers.dueRung?.isSilent ?? offers.isSilent }

  /// `channel` is `inout` only because Swift would copy a borrowed one to the stack.
  private mutating func advance(by elapsed: UInt32, on channel: inout some Channel & ~Copyable) {
    deadline.advance(by: elapsed, isPaused: channel.isCarryingLongMessage(silent: offers.isSilent))
    offers.advance(by: elapsed)
    hails.advance(by: elapsed, isPlaying: channel.isPlaying || secondCopy != nil)
    retirement.advance(by: elapsed)
    answers.advance(by: elapsed)
    pacer.advance(
      by: elapsed, isPlaying: channel.isPlaying,
      isHearing: channel.isHearing(silent: speaksSilently))
  }

  @inline(never)
  private mutating func enter(_ next: Stage, for milliseconds: UInt32) {
    stage = next
    secondCopy = nil
    deadline.start(milliseconds)
  }

  private mutating func runOut(on channel: inout some Channel & ~Copyable) -> Event {
    switch stage {
    case .offering:
      channel.stop()
      enter(.closed, for: Timing.linger)
      return .expired
    case .deciding:
      enter(.overdue, for: Timing.linger)
      return .overdue
    case .idle, .closed, .overdue, .answered:
      keys.forgetExchange()
      keys.forgetEphemeral(of: .retired)
      forgetReply()
      stage = .idle
      return .finished
    }
  }

  @inline(never)
  private mutating func forgetAgreement() {
    (awaitingAgreement, hasAgreement) = (nil, false)
    keys.forgetAgreement()
  }

  private mutating func forgetReply() {
    forgetAgreement()
    inbox.erase()
  }

  /// Delays the next offer, unless that would also delay an answer that is due.
  private mutating func holdOffer(for milliseconds: UInt32, jitter: UInt32 = Timing.jitter) {
    if answers.dueRung == nil { pacer.hold(for: milliseconds, jitter: jitter) }
  }

  private mutating func hear(
    _ message: Region<UInt8>, _ heard: Reception, on channel: inout some Channel & ~Copyable
  ) -> Event? {
    if Hail.matches(message) {
      hearHail(heard, channel.ladder)
      return nil
    }
    var reader = ByteReader(message)
    guard let envelope = Envelope(from: &reader) else { return nil }
    // A second copy of a long message would take minutes.
    let rungs =
      capacity.needsLongMessages ? Rungs(heard.rung) : Rungs(answering: heard, of: channel.ladder)
    if envelope.kind.isRequest, answers.repeat(for: message, on: rungs) {
      pacer.takeTurn()
      return nil
    }
    if envelope.kind == .heard { hearAcknowledgement(envelope, heard, channel.ladder) }
    // Messages on the other ladder are ignored, so nobody can make an inaudible exchange audible.
    guard stage != .idle, let generation = keys.generation(tagged: envelope.offerTag),
      heard.rung.isSilent == (generation == .current ? offers.isSilent : isRetiredSilent),
      awaitingAgreement == nil, inbox.fits(message.count)
    else { return nil }
    switch envelope.kind {
    case .reply: return hearReply(message, to: generation, rungs, on: &channel)
    case .request where generation == .current: return hearRequest(message, envelope, rungs)
    default: return nil
    }
  }

  /// A hail on either ladder is answered on the offer's own.
  @inline(never)
  private mutating func hearHail(_ heard: Reception, _ ladder: Ladder) {
    hails.noteClient()
    guard stage == .offering, let delay = hails.schedule(for: heard, top: offers.top, of: ladder)
    else { return }
    holdOffer(for: delay.least, jitter: delay.jitter)
  }

  /// A damaged frame's header still gives its length, which tells the kinds of message apart.
  @inline(never)
  private mutating func hearDamage(_ length: Int, _ ladder: Ladder) {
    if length == Hail.bytes {
      hearHail(Reception(on: offers.top, snrDB: .min), ladder)
    } else if length >= Capacity.replyOverhead, length < Offer.leastBytes, !hails.isDue,
      answers.dueRung == nil
    {
      // This was probably a reply. Hold the offer back, so that it does not collide with the retry.
      pacer.yield(for: Timing.heldOfferGap)
    }
  }

  private mutating func hearAcknowledgement(
    _ envelope: Envelope, _ heard: Reception, _ ladder: Ladder
  ) {
    if stage == .offering, envelope.offerTag == keys.offerTag {
      guard heard.rung.isSilent == offers.isSilent else { return }
      offers.stay(on: heard.rung)
      hails.settle(isWaiting: true)
      holdOffer(for: offers.gap)
    } else if heard.snrDB < Reception.clearDB {
      // The distant client that hailed has found another service.
      if stage == .offering, hails.withdraw() { holdOffer(for: offers.gap) }
    } else if offers.pace == .sparse {
      // A nearby client is showing another service's offer, and may approve it within a second.
      // Treat that as a hail, so that this offer can take its place.
      hearHail(heard, ladder)
    }
  }

  private mutating func hearReply(
    _ message: Region<UInt8>, to generation: ServiceKeys.Generation, _ rungs: Rungs,
    on channel: inout some Channel & ~Copyable
  ) -> Event? {
    let peer = message.dropFirst(Envelope.bytes).prefix(32)
    guard message.count >= Capacity.replyOverhead, keys.isNew(peer: peer, for: generation) else {
      return nil
    }
    inbox.store(message)
    guard keys.needsSecureElement else {
      keys.agree(with: peer)
      return openReply(rungs, on: &channel)
    }
    awaitingAgreement = rungs
    return .keyNeeded(Bytes(peer.span))
  }

  @inline(never)
  private mutating func hearRequest(_ message: Region<UInt8>, _ envelope: Envelope, _ rungs: Rungs)
    -> Event?
  {
    guard takesFurtherRequests, stage == .answered, envelope.round == answers.round + 1 else {
      return nil
    }
    inbox.store(message)
    let fingerprint = Fingerprint(of: message)
    let sealed = inbox.bytes.dropFirst(Envelope.bytes)
    guard
      let request = keys.session.requests.open(sealed, nonce: envelope.nonce, associated: Span())
    else { return nil }
    keys.forgetEphemeral(of: .current)
    return take(request, fingerprint, envelope, rungs)
  }

  @inline(never)
  private mutating func openReply(_ rungs: Rungs, on channel: inout some Channel & ~Copyable)
    -> Event?
  {
    defer { forgetAgreement() }
    let fingerprint = Fingerprint(of: inbox.bytes)
    var reader = ByteReader(inbox.bytes)
    guard let envelope = Envelope(from: &reader),
      let generation = keys.generation(tagged: envelope.offerTag)
    else { return nil }
    let body = reader.rest
    var chain = KeyChain()
    guard let request = keys.open(reply: body, to: generation, &chain) else { return nil }
    let session = chain.split()
    guard stage == .offering, generation == .current else {
      inbox.erase()
      answers.refuse(fingerprint, envelope, with: session.answers, on: rungs)
      pacer.takeTurn()
      return nil
    }
    keys.accept(session, from: body)
    hails.settle(isWaiting: false)
    channel.stop()
    return take(request, fingerprint, envelope, rungs)
  }

  @inline(never)
  private mutating func take(
    _ request: Region<UInt8>, _ fingerprint: Fingerprint, _ envelope: Envelope, _ rungs: Rungs
  ) -> Event {
    answers.begin(fingerprint, envelope, with: keys.session.answers, on: rungs)
    pacer.takeTurn()
    enter(.deciding, for: Timing.decision)
    return .request(request)
  }

  @inline(never)
  private mutating func speak(on channel: inout some Channel & ~Copyable) {
    if !channel.isPlaying, let (message, rung) = secondCopy.take() {
      return channel.play(message, on: rung, rateErrorPPM: 0)
    }
    guard pacer.isTurn(silent: speaksSilently, on: channel) else { return }
    if let (message, rungs) = answers.next() {
      play(message, on: rungs, &channel)
      pacer.hold(for: stage == .offering ? Timing.yield : 0)
    } else if stage == .offering,
      let rungs = hails.take() ?? offers.next(of: channel.ladder).map({ Rungs($0) })
    {
      play(offerMessage.bytes, on: rungs, &channel)
      pacer.hold(for: offers.gap)
    }
  }

  private mutating func play(
    _ message: Region<UInt8>, on rungs: Rungs, _ channel: inout some Channel & ~Copyable
  ) {
    channel.play(message, on: rungs.first, rateErrorPPM: 0)
    if let rung = rungs.second, message.count <= 255 { secondCopy = (message, rung) }
  }
}
