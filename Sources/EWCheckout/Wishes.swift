import EWPayment

/// The payer's settings for one payment.
public struct Wishes {
  public var hailsSilently = false
  /// Milliseconds for which to listen while there is no offer to answer.
  public var patience: UInt32 = 120_000
  /// The most to pay, or with `isExact` the only amount.
  public var limit: Money?
  public var isExact = false
  /// A program approves, and no person sees the offer or a warning.
  public var isUnattended = false

  public init() {}

  func allows(_ amount: Money) -> Bool { allows(amount.currency, amount.units, amount.units) }

  /// Whether the sale can be paid with some amount that is allowed.
  func allows(_ sale: Sale) -> Bool { allows(sale.amount.currency, sale.least, sale.most) }

  private func allows(_ currency: Currency, _ least: UInt64, _ most: UInt64) -> Bool {
    guard let limit else { return true }
    return currency == limit.currency && least <= limit.units && (!isExact || limit.units <= most)
  }
}
