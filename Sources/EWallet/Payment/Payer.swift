/// The wallet's side of a payment. It applies the rules of paying, and resumes a payment that a
/// restart interrupted. Releasing it wipes its keys and any card.
///
/// Keep it and its link on one actor or thread. Only one payer at a time may use a history.
public final class Payer {
  /// What to do next. A step with a `Question` needs a reply, unless another step comes first.
  public enum Step: Sendable {
    /// `recall` the latest `recentPayments` stored payments, and all older ones that are pending or
    /// unknown, newest first. Then reply yes, or no if they cannot be read.
    case recall(Question)
    /// There is no offer to show. If one was skipped, the outcome says why. The skipped offer is
    /// included only if its certificate was trusted.
    case listening(after: Outcome?, Offer?)
    /// Show this offer, replacing any other. `unknownID` is an unknown payment to the same
    /// merchant: warn that paying may pay twice. Reply no to decline the offer at once.
    case offer(Question, Offer, unknownID: UInt64?)
    /// The offer has been shown for long enough: `approve` it, or reply no.
    case confirm(Question, Offer)
    /// Store the payment. Reply yes once it would survive a power cut, or no if that failed.
    case store(Question, Payment)
    /// Update the outcome and the record of a resumed payment, and reply as for `store`.
    case update(Question, id: UInt64, Outcome, record: Secret?)
    /// The card is being played. With an id, that stored payment is being resumed.
    case sending(resumedID: UInt64?)
    /// The till has the card, and is asking its acquirer.
    case waiting
    /// A resumed payment has ended. It did not match the wishes' limit, so the payer goes on
    /// listening.
    case resumed(Outcome)
    /// Show the outcome. This step comes once for each `start`.
    case ended(Outcome)
  }

  /// The options for one payment.
  public struct Wishes: Sendable {
    /// Whether to hail above 17 kHz.
    public var isSilent = false
    /// The seconds to listen with no offer to answer. Nil is two minutes.
    public var patience: Double?
    /// Offers of more, or of another currency, are passed over.
    public var limit: Money?
    /// Whether offers of less than the limit are passed over too.
    public var isExact = false
    /// Whether a program approves, and no person. It needs a limit, and does not pay a merchant
    /// with whom a payment is unknown.
    public var isUnattended = false

    /// The defaults: any offer is shown to a person.
    public init() {}
  }

  /// How the wallet authenticated its owner.
  public enum Verification: CaseIterable, Sendable, Coded {
    case nobody, password, biometric

    var code: UInt32 {
      switch self {
      case .nobody: EW_VERIFIED_NONE
      case .password: EW_VERIFIED_PASSWORD
      case .biometric: EW_VERIFIED_BIOMETRIC
      }
    }
  }

  /// What a payer pays with.
  public enum Means: Sendable {
    case card(Card)
    /// The session key is for a token whose key is in a key store: see `Token.sessionBlocks()`.
    case token(Token, sessionKey: SecretKey? = nil)
    /// A card network's token, with the data objects that its SDK made from `saleData`.
    case network(Card, emv: [UInt8])
  }

  /// The payer's choices when approving an offer.
  public struct Terms: Sendable {
    /// The tip, or the open amount.
    public var chosen: Money?
    /// Whether paying a part is better than a decline.
    public var welcomesPartial = false
    /// How the owner was authenticated. A token's cryptogram includes this.
    public var verification = Verification.nobody
    /// The ISO 3166 number of where the wallet is, if it is known.
    public var country: Int?

    /// For the amount as it is offered.
    public init() {}
  }

  /// A stored payment.
  public struct PastPayment: Sendable {
    fileprivate let id: UInt64
    fileprivate let status: Outcome.Status
    fileprivate let amount: Money
    fileprivate let ageSeconds: Int
    fileprivate let merchantID: String
    fileprivate let merchantName: String
    fileprivate let record: Secret?

    /// You choose `id`, which must not be 0. `amount` includes any tip. `ageSeconds` counts from
    /// when the payment was first stored.
    public init(
      id: UInt64, status: Outcome.Status, amount: Money, ageSeconds: Int, merchantID: String,
      merchantName: String,
      record: Secret?
    ) {
      self.id = id
      self.status = status
      self.amount = amount
      self.ageSeconds = ageSeconds
      self.merchantID = merchantID
      self.merchantName = merchantName
      self.record = record
    }
  }

  /// How many of the latest payments are recalled, whatever their status.
  public static let recentPayments = Int(EW_RECENT_PAYMENTS)

  /// Its speaker and microphone.
  public let link: Link
  private let object: CoreObject
  /// The core points into these.
  private var lists: [PublicKey: Memory] = [:]

  /// It pays only tills that one of `issuers` has certified. `deviceSecret` is a random key that
  /// you store permanently.
  ///
  /// - Throws: `argument` for more than `Certificate.maxIssuers`.
  public init(link: Link, issuers: [PublicKey], deviceSecret: SecretKey) throws {
    self.link = link
    object = try deviceSecret.withPointer { secret in
      try CoreObject {
        ew_payer_size(&$0)
      } initialize: {
        ew_payer_init($0, $1, link.handle, issuers.map(\.raw), issuers.count, secret, &$2)
      }
    }
  }

  /// Refuses the tills on a list from now on. Give it the newest of each certificate issuer.
  ///
  /// - Throws: `untrusted` and `olderRevocations`.
  public func revoke(_ list: RevocationList) throws {
    let copy = Memory(copying: list.bytes)
    try checked(ew_payer_revoke(object.handle, copy.start, copy.count))
    lists[list.issuer] = copy
  }

  /// Starts a payment, or resumes one that a restart interrupted.
  ///
  /// - Throws: `order` until the last has ended, and `argument` if it is unattended with no limit.
  public func start(_ wishes: Wishes = Wishes()) throws {
    var raw = ew_wishes()
    raw.size = structSize(ew_wishes.self)
    raw.silent = wishes.isSilent ? 1 : 0
    raw.patience_ms = wishes.patience?.coreMilliseconds ?? 0
    raw.is_unattended = wishes.isUnattended ? 1 : 0
    raw.is_exact = wishes.isExact ? 1 : 0
    try withUnsafePointer(to: wishes.limit?.raw ?? ew_money()) { limit in
      raw.limit = wishes.limit == nil ? nil : limit
      _ = try checked(ew_payer_start(object.handle, &raw))
    }
  }

  /// Call it as you would `Till.poll(now:)`.
  ///
  /// - Throws: `clock` and `date`.
  public func poll(now: UInt32, today: Day) throws -> Step? {
    try nextStep(
      poll: { ew_payer_poll(object.handle, now, today.number, &$0) }, translate: Self.step)
  }

  /// Hands over one stored payment.
  ///
  /// - Returns: True if it was left pending and is too old to resume. Store it as unknown, with the
  ///   text of `Reason.walletStopped`.
  /// - Throws: `order` if the question is not open, and `argument`.
  public func recall(_ past: PastPayment, for question: Question) throws -> Bool {
    var raw = ew_past_payment(id: past.id, status: past.status)
    let kept = Loans()
    defer { withExtendedLifetime(kept) {} }
    raw.amount = kept.add(value: past.amount.raw)
    raw.age_seconds = Int64(past.ageSeconds)
    raw.merchant_id = kept.add(past.merchantID)
    raw.merchant_name = kept.add(past.merchantName)
    (raw.record, raw.record_length) = (kept.add(secret: past.record), past.record?.count ?? 0)
    return try checked(ew_payer_recall(object.handle, question.number, &raw)) != EW_OK
  }

  /// - Throws: `order` if the question is not open, or for a yes to an offer.
  public func reply(_ yes: Bool, to question: Question) throws {
    try checked(ew_payer_reply(object.handle, question.number, yes ? 1 : 0))
  }

  /// Pays the offer that the payer saw. `counter` must be above any that this wallet has used, and
  /// you must store it first.
  ///
  /// - Throws: `offerGone`, `order` before the step `confirm`, `counter`, `cardExpired`, `limit`,
  ///   `currency`, `key`, `tokenSpent`, `emv` and `otherSale`. Nothing has then been sealed.
  public func approve(
    _ question: Question, with means: Means, _ terms: Terms = Terms(), counter: UInt64
  ) throws {
    let kept = Loans()
    defer { withExtendedLifetime(kept) {} }
    var raw = ew_approval()
    raw.size = structSize(ew_approval.self)
    raw.welcomes_partial = terms.welcomesPartial ? 1 : 0
    (raw.verification, raw.country) = (terms.verification.code, unsigned(terms.country ?? 0))
    raw.chosen = kept.add(value: terms.chosen?.raw)
    switch means {
    case .card(let card): raw.card = card.withPointer { kept.add(value: $0.pointee) }
    case .token(let token, let sessionKey):
      raw.token = try token.withPointer { kept.add(value: $0.pointee) }
      raw.session_key = sessionKey?.withPointer { kept.add(value: $0.pointee) }
    case .network(let card, let emv):
      raw.card = card.withPointer { kept.add(value: $0.pointee) }
      raw.emv = kept.add(secret: Secret(emv))?.assumingMemoryBound(to: UInt8.self)
      raw.emv_length = emv.count
    }
    try checked(
      withFreshness(counter: counter) { ew_payer_approve(object.handle, question.number, &raw, $0) }
    )
  }

  /// What a card network's SDK must make its cryptogram for: the EMV data objects 9F02, 9F03, 5F2A,
  /// 9C and 9F37. `chosen` is the tip or the open amount.
  ///
  /// - Throws: `offerGone`, `limit` and `currency`.
  public func saleData(for question: Question, chosen: Money? = nil) throws -> [UInt8] {
    let kept = Loans()
    defer { withExtendedLifetime(kept) {} }
    return try [UInt8](capacity: EW_EMV_MAX_SIZE) {
      ew_payer_sale_data(object.handle, question.number, kept.add(value: chosen?.raw), $0, $1, $2)
    }
  }

  /// Stops listening, or abandons the payment. If the card has already been played, the outcome is
  /// unknown. Keep polling until `ended`, which needs no more sound.
  public func stop() { assured(ew_payer_stop(object.handle)) }

  private static func step(_ kind: Int32, _ raw: ew_step) throws -> Step? {
    let outcome = try Outcome(raw)
    switch kind {
    case EW_STEP_RECALL: return .recall(raw.question)
    case EW_STEP_LISTENING:
      return try .listening(
        after: outcome.reason == nil ? nil : outcome, raw.amount == nil ? nil : Offer(raw))
    case EW_STEP_OFFER: return try .offer(raw.question, Offer(raw), unknownID: outcome.pastID)
    case EW_STEP_CONFIRM: return try .confirm(raw.question, Offer(raw))
    case EW_STEP_STORE:
      guard let id = outcome.pastID else { return try .store(raw.question, Payment(raw)) }
      return .update(raw.question, id: id, outcome, record: raw.copyRecord())
    case EW_STEP_SENDING: return .sending(resumedID: outcome.pastID)
    case EW_STEP_WAITING: return .waiting
    case EW_STEP_RESUMED: return .resumed(outcome)
    case EW_STEP_ENDED: return .ended(outcome)
    default: return nil
    }
  }
}
