import EWBase
import EWCrypto
import EWExchange

/// The merchant's side of a payment. It asks its host to authorise at most once for each offer.
public struct Terminal: ~Copyable {
  public enum Event {
    case offering
    /// Nobody paid in time.
    case expired
    case keyNeeded(Bytes<32>)
    /// The only time that the card is handed over. The host must then call `decide`.
    case authorize(Card)
    /// The host's decision, or the terminal's own if the card was bad or the host took too long.
    case outcome(Outcome)
    case finished
  }

  /// Days by which a cryptogram's date may differ from the terminal's, to allow for time zones.
  private static var dateSlack: UInt32 { 1 }

  public var service: Service
  /// Tokens are opt-in, because a host that does not know about them would forward the number
  /// without its cryptogram.
  public var takesTokens = false
  /// The card of the latest sale, if one was taken and is well formed.
  public private(set) var label: CardLabel?
  /// What its payer agreed to, with any tip.
  public private(set) var total: Money?
  public private(set) var welcomesPartial = false
  /// ISO 8583's field 55 for a token, until the decision. Otherwise it is empty.
  public private(set) var emv = Region<UInt8>.empty
  private let emvBuffer: Region<UInt8>
  private var today: Day?
  private var decided: Outcome?
  private var lastApproved = Text<20>()
  private let decidesWhenOverdue: Bool

  /// A host that enforces the deadline itself turns `decidesWhenOverdue` off, so that the two
  /// cannot disagree.
  public init(decidesWhenOverdue: Bool = true, in arena: inout Arena) {
    self.decidesWhenOverdue = decidesWhenOverdue
    service = Service(
      capacity: PaymentApplication.capacity, takesFurtherRequests: false, in: &arena)
    emvBuffer = arena.take(MemoryLayout<Purchase.Field55>.size)
  }

  public mutating func adopt(_ credentials: Credentials) throws(Failure) {
    guard credentials.certificate.application == PaymentApplication.number else {
      throw .application
    }
    try service.adopt(credentials)
  }

  @inline(__always)
  public var sale: Sale? { service.offer.flatMap { try? Sale($0.payload) } }

  /// Throws if the sale would not fit one frame beside this terminal's certificate.
  public mutating func check(_ sale: Sale) throws(Failure) {
    guard sale.bytes <= service.offerRoom else { throw .offerTooLong }
  }

  /// Begins to offer a sale.
  public mutating func charge(
    _ sale: Sale, _ terms: Terms, fresh: Freshness,
    on channel: inout some Channel & ~Copyable
  ) throws(Failure) {
    guard !hasDecided else { throw .order }
    guard !(sale.id == lastApproved) else { throw .alreadyPaid }
    try withBuffer(Bytes<35>.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      sale.write(to: &writer)
      try service.offer(writer.written, terms, fresh: fresh, on: &channel)
    }
    (today, label, total, welcomesPartial) = (terms.today, nil, nil, false)
  }

  /// Seals the one result of this offer. It cannot be changed afterwards.
  public mutating func decide(_ outcome: Outcome) throws(Failure) {
    try withBuffer(Bytes<96>.self) { buffer throws(Failure) in
      try answer(outcome.written(to: buffer), isApproved: outcome.kind.isApproved)
    }
    decided = outcome
  }

  /// Like `decide`, but takes an encoded outcome and gives no `outcome` event.
  @inline(never)
  public mutating func answer(_ outcome: Region<UInt8>, isApproved: Bool) throws(Failure) {
    try service.answer(outcome)
    if isApproved, let sale { lastApproved = sale.id }
    forgetEMV()
  }

  public mutating func forgetEMV() {
    wipe(emvBuffer)
    emv = .empty
  }

  public mutating func poll(now: UInt32, on channel: inout some Channel & ~Copyable) -> Event? {
    translate(hasDecided ? nil : service.poll(now: now, on: &channel))
  }

  @inline(__always)
  private var hasDecided: Bool { if case .some = decided { true } else { false } }

  /// This is separate from `poll` so that cards and outcomes, which are large, are not on the stack
  /// while the cryptography runs.
  @inline(never)
  private mutating func translate(_ event: Service.Event?) -> Event? {
    switch event {
    case nil: break
    case .offering: return .offering
    case .expired: return .expired
    case .keyNeeded(let key): return .keyNeeded(key)
    case .finished: return .finished
    case .overdue: if decidesWhenOverdue { decide(for: .acquirerLate) }
    case .request(let bytes):
      defer { wipe(bytes) }
      guard takesTokens || !Tender.isToken(bytes) else {
        decide(for: .tokensOff)
        break
      }
      do { return .authorize(try take(bytes)) } catch { decide(for: Self.reason(for: error)) }
    }
    return decided.take().map { .outcome($0) }
  }

  @inline(never)
  private mutating func decide(for reason: Reason) { try? decide(Outcome(reason)) }

  private static func reason(for failure: Failure) -> Reason {
    failure == .cardExpired ? .cardExpired : failure == .cryptogramDate ? .tokenDate : .cardInvalid
  }

  /// Throws for a card that no acquirer would take.
  @inline(never)
  private mutating func take(_ bytes: Region<UInt8>) throws(Failure) -> Card {
    guard let offer = service.offer, let today else { throw .order }
    let tender = try Tender(bytes, for: Sale(offer.payload))
    (label, total, welcomesPartial) = (tender.card.label, tender.amount, tender.welcomesPartial)
    try tender.card.check(today: today)
    if let objects = tender.objects.map({ DataObjects($0) }) {
      emv = try Purchase(tender.amount, offer).field55(with: objects, in: emvBuffer)
      guard try objects.date().days(from: today) <= Self.dateSlack else { throw .cryptogramDate }
    }
    return tender.card
  }
}
