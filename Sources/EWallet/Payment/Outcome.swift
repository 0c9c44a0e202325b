/// The state of a payment. Its texts are safe to show and to store, and hold no card number.
public struct Outcome: Equatable, Sendable {
  /// Whether money moved. The raw values are stable, so you can store them.
  public enum Status: String, CaseIterable, Sendable, CustomStringConvertible, Coded {
    /// Stored just before the irreversible step. A payment that is left pending counts as unknown.
    case pending
    case approved, declined
    /// Approved for less than was asked. Any `remainder` is a new sale.
    case partial
    /// Money may have moved.
    case unknown
    /// The till never took a card.
    case notCharged = "not-charged"

    public var description: String { self == .notCharged ? "not charged" : rawValue }

    var code: UInt32 {
      switch self {
      case .pending: EW_OUTCOME_PENDING
      case .approved: EW_OUTCOME_APPROVED
      case .partial: EW_OUTCOME_PARTIAL
      case .declined: EW_OUTCOME_DECLINED
      case .unknown: EW_OUTCOME_UNKNOWN
      case .notCharged: EW_OUTCOME_NOT_CHARGED
      }
    }
  }

  /// Whether money moved.
  public let status: Status
  /// Nil if the text is the acquirer's own.
  public let reason: Reason?
  /// ISO 8583's field 39, such as "00". Empty unless a till answered a card.
  public let responseCode: String
  /// Only an approval is sure to have one.
  public let authorizationCode: String
  /// The acquirer's id for the payment, if any. The wallet is told it only if it has at most 12
  /// characters.
  public let acquirerReference: String
  /// What was approved, in whole or in part.
  public let approved: Money?
  /// After a partial approval of a plain or tipped sale, what is still owed for the goods, if any.
  public let remainder: Money?
  /// The receipt, or the reason in English.
  public let text: String
  /// The id of the stored payment that was resumed, or that prevents this one.
  public let pastID: UInt64?
  /// What was wrong with the offer, if the reason is `offerRefused`.
  public let refusal: EWalletError?
  /// The outcome could not be stored, so ask a person to write it down.
  public let isUnstored: Bool

  init(_ step: ew_step) throws {
    status = try Status(code: step.status)
    approved = try Money(ifAny: step.approved)
    remainder = try Money(ifAny: step.remainder)
    acquirerReference = String(cString: step.acquirer_reference)
    reason = step.reason == 0 ? nil : Reason(code: step.reason)
    responseCode = String(cString: step.response_code)
    authorizationCode = String(cString: step.authorization_code)
    text = String(cString: step.text)
    pastID = step.past_id == 0 ? nil : step.past_id
    refusal = step.error == 0 ? nil : EWalletError(code: step.error)
    isUnstored = step.store_failed == 1
  }
}
