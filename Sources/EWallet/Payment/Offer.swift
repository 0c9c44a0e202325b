/// A till's request for an amount, which is one attempt to pay a sale. Both sides see the same
/// values.
public struct Offer: Equatable, Sendable {
  /// The merchant, from the till's certificate.
  public let merchant: Identity
  /// What is asked for. Once there is a card, it is what the payer chose, with any tip.
  public let amount: Money
  /// The kind of sale. For an open amount or a hold, `amount` is the upper limit.
  public let kind: SaleKind
  /// The most that the payer may add, if the kind is `tip`.
  public let tipLimit: Money?
  /// The part of the `amount` that the payer added.
  public let tip: Money?
  /// The merchant's id for the sale. If it is longer than 20 characters, the wallet gets a hash of
  /// it.
  public let saleID: String
  /// The till's counter, which is new for each offer.
  public let counter: UInt64
  /// The terminal id and the counter, which both sides show for looking the payment up.
  public let reference: String
  /// Names this attempt to the acquirer and in the history. The sale id would not do, since a sale
  /// that was declined may be tried again.
  public let idempotencyKey: String
  /// Four digits that tell two tills apart.
  public let checkCode: String

  init(_ step: ew_step) throws {
    merchant = Identity(step.identity.pointee)
    amount = try Money(step.amount.pointee)
    kind = try SaleKind(code: step.kind)
    tipLimit = try Money(ifAny: step.tip_limit)
    tip = try Money(ifAny: step.tip)
    saleID = String(cString: step.sale_id)
    counter = step.counter
    reference = String(cString: step.reference)
    idempotencyKey = String(cString: step.idempotency_key)
    checkCode = String(step.check_code, width: 4)
  }
}
