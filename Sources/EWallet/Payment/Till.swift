/// The merchant's side of a payment. It applies the rules of a sale: each step says what you must
/// do next, and the sale continues when you reply. Releasing it wipes its keys and any card.
///
/// Keep it and its link on one actor or thread. Its steps are `Sendable`, so slow work such as
/// asking an acquirer can go to another task, as long as you go on polling.
public final class Till {
  /// What to do next. A step with a `Question` needs a reply, unless another step comes first.
  public enum Step: Sendable {
    /// `recall` every stored payment of this sale. Then reply yes, or no if they cannot be read.
    case recall(Question, saleID: String)
    /// Show the check code. In the certificate's last two weeks, `certificateDays` is the number of
    /// days left, including today: show a warning.
    case offer(Offer, certificateDays: Int?)
    /// Ask the cashier whether to charge this card with the offer's amount, and reply.
    case confirm(Question, Offer, CardLabel, seconds: Double)
    /// Store the payment. Reply yes once it would survive a power cut, or no if that failed.
    case store(Question, Payment)
    /// Send it to the acquirer, and give its `answer`. Reply no only if nothing was sent.
    case authorize(Question, Attempt, seconds: Double)
    /// Show the outcome, which is `notCharged` if no card came. You may now start the next sale. If
    /// the outcome is unknown and the acquirer takes follow-ups, start a `Clerk`.
    case ended(Outcome)
    /// No wallet is asking any more, so a program may exit.
    case quiet
    /// Late wallets have had 30 s to ask again, and the sale's keys are wiped.
    case finished
  }

  /// What an acquirer takes beside plain sales by card.
  public struct Abilities: OptionSet, Sendable {
    /// It passes an attempt's `emv` on to the card's bank.
    public static let tokens = Self(rawValue: EW_TAKES_TOKENS)
    /// It may approve less, and the shop can ask for the rest.
    public static let partial = Self(rawValue: EW_TAKES_PARTIAL)
    /// Completions, refunds and reversals, for which you run a `Clerk`. A hold needs this.
    public static let followUps = Self(rawValue: EW_TAKES_FOLLOW_UPS)

    public let rawValue: UInt32

    public init(rawValue: UInt32) { self.rawValue = rawValue }
  }

  /// What to ask an acquirer.
  public struct Attempt: Sendable {
    /// The offer, which has the amount, the kind of sale and the idempotency key.
    public let offer: Offer
    /// The card, or a token's number and expiry.
    public let card: Card
    /// For a token, the EMV data to send as ISO 8583's field 55.
    public let emv: [UInt8]?
    /// Whether the acquirer may approve less.
    public let allowsPartial: Bool

    fileprivate init(_ step: ew_step) throws {
      offer = try Offer(step)
      card = try Card(copying: step.card)
      emv = step.emv.map { Array(UnsafeBufferPointer(start: $0, count: step.emv_length)) }
      allowsPartial = step.allows_partial == 1
    }
  }

  /// What to sell, and how to offer it.
  public struct Sale: Sendable {
    /// What is asked for.
    public var amount: Money
    /// Identifies the order, which is paid at most once: 1 to 64 ASCII characters.
    public var id: String
    /// The kind of sale. For an open amount or a hold, `amount` is the upper limit.
    public var kind = SaleKind.plain
    /// For the kind `tip`, and no other.
    public var tipLimit: Money?
    /// What the acquirer takes.
    public var takes: Abilities = []
    /// Whether a person confirms each card.
    public var asksCashier = false
    /// Whether every card is approved with no acquirer, so that no money moves.
    public var isTrial = false
    /// The seconds to wait for the acquirer. The cashier and the acquirer share 45 s, so the
    /// cashier gets the rest.
    public var acquirerTime = Till.maxAcquirerTime
    /// The seconds for which the offer is played, up to `maxLifetime`. Nil is 90.
    public var lifetime: Int?
    /// Whether the whole exchange stays above 17 kHz.
    public var isSilent = false
    /// Whether the offer is played only when a wallet hails. Wallets of version 0.1 never hail.
    public var waitsForHail = false

    /// It is checked when it is started.
    public init(_ amount: Money, id: String) {
      self.amount = amount
      self.id = id
    }
  }

  /// The acquirer's answer, unedited. The till cleans and shortens the texts, and masks any card
  /// number.
  public struct Answer: Sendable {
    /// Anything but approved, declined or unknown means that no clear answer came.
    public var status: Outcome.Status?
    /// The receipt or the reason, or what was unclear.
    public var text: String
    /// If it is empty, the till takes the usual one for the status.
    public var responseCode = ""
    /// The approval's code. The wallet is told it only if it has at most 6 characters.
    public var authorizationCode = ""
    /// The amount that the acquirer approved, such as "12.50", if it gave one. A smaller amount is
    /// a partial approval if the attempt allows that. Any other difference makes the sale unknown.
    public var approvedAmount = ""
    /// Such as ISO 8583's field 37.
    public var acquirerReference = ""

    /// With no codes and no amount.
    public init(_ status: Outcome.Status?, text: String = "") {
      self.status = status
      self.text = text
    }

    func withPointer(_ body: (UnsafePointer<ew_answer>) -> Int32) -> Int32 {
      let kept = Loans()
      var raw = ew_answer(
        size: structSize(ew_answer.self), status: status?.code ?? 0,
        response_code: kept.add(responseCode), authorization_code: kept.add(authorizationCode),
        text: kept.add(text), approved_amount: kept.add(approvedAmount),
        acquirer_reference: kept.add(acquirerReference))
      return withExtendedLifetime(kept) { body(&raw) }
    }
  }

  /// In seconds.
  public static let maxLifetime = Int(EW_MAX_LIFETIME)
  /// The longest wait for an acquirer, since a wallet does not wait for ever.
  public static let maxAcquirerTime = Double(EW_MAX_ACQUIRER_MS) / 1000

  /// Its speaker and microphone.
  public let link: Link
  private let object: CoreObject

  /// - Throws: `key` if the certificate is for a different key.
  public init(link: Link, certificate: Certificate, key: SecretKey) throws {
    self.link = link
    object = try certificate.signed.withUnsafeBytes { bytes in
      try key.withPointer { key in
        var credentials = ew_credentials(
          size: structSize(ew_credentials.self), certificate_length: unsigned(bytes.count),
          certificate: bytes.baseAddress, secret_key: key, device_secret: nil)
        return try CoreObject {
          ew_till_size(UInt32(EW_MAX_TEXT), &$0)
        } initialize: {
          ew_till_init($0, $1, link.handle, &credentials, UInt32(EW_MAX_TEXT), &$2)
        }
      }
    }
  }

  /// Starts a sale, replacing any sale that has not yet received a card. To offer a declined sale
  /// again, start it again. `counter` must be above any that this till has used, and you must store
  /// it first.
  ///
  /// - Throws: `order` while a card is being decided, `counter`, `certificateExpired`, `clock`,
  ///   `date`, `text`, `textTooLong`, `offerTooLong`, `amount`, `currency`, `argument`, and
  ///   `profile` if the link has none for the band.
  public func start(_ sale: Sale, counter: UInt64, today: Day) throws {
    var terms = ew_terms(
      size: structSize(ew_terms.self), today: today.number, lifetime: unsigned(sale.lifetime ?? 0),
      silent: sale.isSilent ? 1 : 0, on_hail: sale.waitsForHail ? 1 : 0)
    let kept = Loans()
    defer { withExtendedLifetime(kept) {} }
    var raw = try ew_sale(
      size: structSize(ew_sale.self), asks_cashier: sale.asksCashier ? 1 : 0,
      is_trial: sale.isTrial ? 1 : 0, acquirer_ms: sale.acquirerTime.coreMilliseconds,
      amount: sale.amount.raw, id: kept.add(sale.id.withoutZeros("the sale id")),
      kind: sale.kind.code, takes: sale.takes.rawValue,
      tip_limit: kept.add(value: sale.tipLimit?.raw))
    try checked(withFreshness(counter: counter) { ew_till_start(object.handle, &raw, &terms, $0) })
  }

  /// Call it after each block of sound and each reply, until it gives nil. `now` is any clock of
  /// milliseconds that only goes forward, read afresh for each call. It may wrap.
  public func poll(now: UInt32) throws -> Step? {
    try nextStep(poll: { ew_till_poll(object.handle, now, &$0) }, translate: Self.step)
  }

  /// Hands over one stored payment or follow-up. `id` is your own, and not 0.
  ///
  /// - Throws: `order` if the question is not open, and `argument`.
  public func recall(
    id: UInt64, status: Outcome.Status, action: Action = .attempt, for question: Question
  ) throws {
    var raw = ew_past_payment(id: id, status: status)
    raw.action = action.code
    try checked(ew_till_recall(object.handle, question.number, &raw))
  }

  /// - Throws: `order` if the question is not open, as when the cashier was too late.
  public func reply(_ yes: Bool, to question: Question) throws {
    try checked(ew_till_reply(object.handle, question.number, yes ? 1 : 0))
  }

  /// - Throws: `order` if the question is not open. The sale has then ended as unknown.
  public func answer(_ answer: Answer, to question: Question) throws {
    try checked(answer.withPointer { ew_till_answer(object.handle, question.number, $0) })
  }

  /// Cancels the offer, declines a card that the acquirer has not been asked about, or stops
  /// waiting for the acquirer, which leaves the sale unknown. Go on polling until it has `ended`.
  public func stop() { assured(ew_till_stop(object.handle)) }

  private static func step(_ kind: Int32, _ raw: ew_step) throws -> Step? {
    switch kind {
    case EW_STEP_RECALL: .recall(raw.question, saleID: String(cString: raw.sale_id))
    case EW_STEP_OFFER:
      try .offer(
        Offer(raw), certificateDays: raw.certificate_days == 0 ? nil : Int(raw.certificate_days))
    case EW_STEP_CONFIRM:
      try .confirm(raw.question, Offer(raw), CardLabel(raw.label.pointee), seconds: raw.wait)
    case EW_STEP_STORE: try .store(raw.question, Payment(raw))
    case EW_STEP_AUTHORIZE:
      try .authorize(raw.question, Attempt(raw), seconds: raw.wait)
    case EW_STEP_ENDED: try .ended(Outcome(raw))
    case EW_STEP_QUIET: .quiet
    case EW_STEP_FINISHED: .finished
    default: nil
    }
  }
}
