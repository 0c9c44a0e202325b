/// The kinds of sale. The raw values are stable, so you can store them. Wallets of version 0.1
/// refuse all kinds except `plain`.
public enum SaleKind: String, CaseIterable, Sendable, Coded {
  case plain
  /// The payer may add a tip, up to a limit.
  case tip
  /// The payer enters an amount, up to the sale's.
  case open
  /// The amount is set aside, and a `Clerk` completes it for that or less.
  case hold

  var code: UInt32 {
    switch self {
    case .plain: EW_SALE_PLAIN
    case .tip: EW_SALE_TIP
    case .open: EW_SALE_OPEN
    case .hold: EW_SALE_HOLD
    }
  }
}

/// What an acquirer is asked to do. The raw values are stable, so you can store them.
public enum Action: String, CaseIterable, Sendable, Coded {
  /// Charge a card, or set an amount aside on it.
  case attempt
  /// Take some or all of a hold.
  case completion
  case refund
  /// Undo an unknown attempt, or release a hold. A reversal updates the attempt's booking, and has
  /// none of its own.
  case reversal

  var code: UInt32 {
    switch self {
    case .attempt: EW_ACTION_ATTEMPT
    case .completion: EW_ACTION_COMPLETION
    case .refund: EW_ACTION_REFUND
    case .reversal: EW_ACTION_REVERSAL
    }
  }
}

/// An attempt, a completion or a refund in a till's history. Fill in its fields from the step that
/// asked you to store it.
public struct Booking: Sendable {
  /// An id that you choose. It must not be 0.
  public var id: UInt64
  /// Give a pending attempt as unknown if you know that its till has stopped.
  public var status: Outcome.Status
  /// What was asked for, with any tip.
  public var amount: Money
  /// Anything but `reversal`.
  public var action = Action.attempt
  /// The kind of sale, if the action is `attempt`.
  public var kind = SaleKind.plain
  /// The part of the amount that the payer added.
  public var tip: Money?
  /// The amount that was approved. It is required if the status is `partial`.
  public var approved: Money?
  /// The outcome's reason. `Reason(storedText:)` recovers it from the outcome's text.
  public var reason: Reason?
  /// The attempt that a completion or a refund belongs to.
  public var originalID: UInt64?
  /// Whether a clerk may ask the acquirer about it. It then needs the idempotency key.
  public var hasFollowUps = false
  /// Nil if none was stored.
  public var idempotencyKey: String?
  /// The seconds since it was first stored.
  public var ageSeconds = 0
  /// The card's number, while a reversal may need it.
  public var record: Secret?

  /// A plain sale that is never followed up.
  public init(id: UInt64, status: Outcome.Status, amount: Money) {
    self.id = id
    self.status = status
    self.amount = amount
  }

  /// What the booking adds to the takings, in minor units, and how much of that is a tip. A refund
  /// is negative. A hold adds nothing until it is completed, when its completion adds the amount.
  ///
  /// - Throws: `argument`, `amount`, `text` and `textTooLong`.
  public func takings() throws -> (units: Int64, tip: Int64) {
    var (units, tip): (Int64, Int64) = (0, 0)
    try checked(withPointer { ew_takings($0, &units, &tip) })
    return (units, tip)
  }

  func withPointer(_ body: (UnsafePointer<ew_past_payment>) -> Int32) -> Int32 {
    let kept = Loans()
    var raw = ew_past_payment(id: id, status: status)
    (raw.action, raw.kind, raw.reason) = (action.code, kind.code, reason?.code ?? 0)
    (raw.original_id, raw.has_follow_ups) = (originalID ?? 0, hasFollowUps ? 1 : 0)
    (raw.age_seconds, raw.idempotency_key) = (Int64(ageSeconds), idempotencyKey.map(kept.add))
    (raw.amount, raw.tip) = (kept.add(value: amount.raw), kept.add(value: tip?.raw))
    raw.approved = kept.add(value: approved?.raw)
    (raw.record, raw.record_length) = (kept.add(secret: record), record?.count ?? 0)
    return withExtendedLifetime(kept) { body(&raw) }
  }
}
