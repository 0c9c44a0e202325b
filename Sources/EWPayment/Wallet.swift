import EWBase
import EWCrypto
import EWExchange

/// The payer's side of a payment. Once the reply has been played, the outcome is unknown unless a
/// sealed message from the terminal says otherwise.
public struct Wallet: ~Copyable {
  public enum Event {
    /// A certified terminal asks for an amount. It replaces any offer shown before.
    case offer
    case refused(Failure)
    /// The offer ran out before the payer approved it.
    case expired
    /// The terminal has the card, and is asking its acquirer.
    case pending
    /// Exactly once for each approval or resumed record.
    case outcome(Outcome)
  }

  public var client: Client
  /// The buffer for a draft's plaintext.
  private let reply: Region<UInt8>
  private var today: Day?
  private let knowsEveryKind: Bool
  private var isApproved = false
  /// An outcome that the wallet decided itself, and has yet to report.
  private var stopped: Reason?
  /// The offer of the latest payment that ended not charged.
  private var unchargedID: UInt64 = 0
  private var unresolved = Unresolved()

  /// A host that can show only an amount leaves `knowsEveryKind` off. It then gets only plain
  /// sales, and no partial approval.
  public init(knowsEveryKind: Bool = false, in arena: inout Arena) {
    self.knowsEveryKind = knowsEveryKind
    reply = arena.take(Tender.tokenBytes)
    // An unknown outcome costs the payer more than the wait does.
    client = Client(
      application: PaymentApplication.number, capacity: PaymentApplication.capacity, insists: true,
      in: &arena)
  }

  @inline(__always)
  public var sale: Sale? { client.offer.flatMap { try? Sale($0.payload) } }

  /// Whether another payment to the offer's merchant is still unknown, so that paying now may pay
  /// twice.
  @inline(__always)
  public var hasUnresolvedPayment: Bool { client.offer.map { unresolved.concerns($0) } ?? false }

  /// Begins a reply to the offer that the payer saw.
  @inline(never)
  public mutating func draft(offerID: UInt64, _ approval: Approval = Approval()) throws(Failure)
    -> Draft
  {
    guard let today, stopped == nil, let offer = client.offer, offer.id == offerID else {
      throw .offerGone
    }
    wipe(reply)
    return try Draft(approval, of: offer, issuer: client.issuer, today: today, in: reply)
  }

  /// Seals the draft. Store the returned record, with a token's new counter, and then `pay` it.
  /// After an error nothing is sealed.
  public mutating func approve(_ draft: Draft, fresh: Freshness) throws(Failure) -> Record {
    defer { wipe(reply) }
    guard draft.written.count > 0 else { throw .order }
    let record = try client.seal(draft.written, offerID: draft.offerID, fresh: fresh)
    isApproved = true
    return record
  }

  /// Plays a record's reply: the one just approved, or an older one whose outcome is not known.
  public mutating func pay(_ record: Record) throws(Failure) {
    guard stopped == nil else { throw .order }
    // The payer may have stopped while the record was being stored.
    guard try Self.offer(in: record).id != unchargedID else { throw .offerGone }
    try client.play(record)
    isApproved = true
  }

  /// Tells the wallet about a payment from before a restart, or that an unknown one has been
  /// settled.
  public mutating func remember(_ record: Record, isUnresolved: Bool) throws(Failure) {
    let offer = try Self.offer(in: record)
    client.ignore(offer)
    unresolved.note(offer, isUnresolved: isUnresolved)
  }

  /// Declines the offer, or gives up on the payment.
  public mutating func stop(on channel: inout some Channel & ~Copyable) {
    let wasPlayed = client.stop(on: &channel)
    guard isApproved, stopped == nil else { return }
    stopped = wasPlayed ? .stoppedSending : .stoppedUnsent
  }

  /// Drops a card that was sealed and never played, with no `outcome` event.
  public mutating func abandon(on channel: inout some Channel & ~Copyable) {
    isApproved = false
    stop(on: &channel)
  }

  public mutating func poll(now: UInt32, today: Day, on channel: inout some Channel & ~Copyable)
    -> Event?
  {
    self.today = today
    guard stopped == nil else { return translate(nil, on: &channel) }
    let knowsEveryKind = knowsEveryKind
    let event = client.poll(now: now, today: today, on: &channel) { payload in
      guard let sale = try? Sale(payload) else { return false }
      return knowsEveryKind || sale.kind == .plain
    }
    return translate(event, on: &channel)
  }

  /// This is separate from `poll` so that outcomes, which are large, are not on the stack while the
  /// cryptography runs.
  @inline(never)
  private mutating func translate(
    _ event: Client.Event?, on channel: inout some Channel & ~Copyable
  ) -> Event? {
    switch event {
    case nil: break
    case .offer: return .offer
    case .refused(let reason): return .refused(reason)
    case .pending: return .pending
    case .expired:
      guard isApproved else { return .expired }
      stopped = .offerEnded
    case .notUsed: stopped = .notTaken
    case .unknown: stopped = .unheard
    case .answer(let bytes):
      let outcome = try? Outcome(bytes)
      client.stop(on: &channel)
      if let outcome, knowsEveryKind || outcome.kind != .partial { return end(outcome) }
      stopped = .unreadable
    }
    guard let stopped else { return nil }
    return end(Outcome(stopped))
  }

  @inline(never)
  private mutating func end(_ outcome: Outcome) -> Event {
    (isApproved, stopped) = (false, nil)
    if let offer = client.offer {
      unresolved.note(offer, isUnresolved: outcome.kind == .unknown)
      if outcome.kind == .notCharged { unchargedID = offer.id }
    }
    return .outcome(outcome)
  }

  private static func offer(in record: Record) throws(Failure) -> Offer {
    guard let offer = try? Offer(record.offer), (try? Sale(offer.payload)) != nil else {
      throw .record
    }
    return offer
  }
}

/// The last sixteen payments that ended unknown.
private struct Unresolved {
  /// Each has 32 bits of a hash of the merchant, above 32 bits of the offer's id.
  private var payments = Recent<16>()

  mutating func note(_ offer: Offer, isUnresolved: Bool) {
    let key = Self.key(offer)
    if isUnresolved { payments.insert(key) } else { payments.remove(key) }
  }

  func concerns(_ offer: Offer) -> Bool {
    let key = Self.key(offer)
    return payments.contains { $0 != key && $0 &>> 32 == key &>> 32 }
  }

  @inline(never)
  private static func key(_ offer: Offer) -> UInt64 {
    withBuffer(Bytes<20>.self) { buffer in
      var writer = ByteWriter(buffer)
      writer.add(offer.certificate.issuerID, width: 4)
      offer.certificate.identity.merchantID.write(to: &writer)
      return SHA256.hash(writer.written.span).number(at: 0).wide &<< 32 | offer.id.low.wide
    }
  }
}
