/// An exact amount above zero, of up to 12 digits, in a currency of ISO 4217.
public struct Money: Hashable, Sendable, CustomStringConvertible {
  /// The amount in the minor unit, such as cents.
  public let units: UInt64
  /// The ISO 4217 number, such as 978 for EUR.
  public let currencyNumber: Int
  /// The minor unit's decimal places, such as 2.
  public let exponent: Int
  /// Such as "12.50 EUR".
  public let description: String

  /// An amount as people type it, such as "12.5", "12,50 €" or "1,234.50", in a currency such as
  /// "eur". Nothing is ever rounded.
  ///
  /// - Throws: `currency`, `amount`, `tooPrecise`, `otherCurrency`, and `ambiguous` for "1,234" EUR.
  public init(_ amount: String, currency: String) throws {
    let amount = try amount.withoutZeros("the amount")
    var raw = ew_money()
    try checked(ew_money_parse(amount, currency.withoutZeros("the currency"), &raw))
    try self.init(raw)
  }

  /// An amount as it was stored.
  ///
  /// - Throws: `amount`, and `currency` if there is none with that number and exponent.
  public init(units: UInt64, currencyNumber: Int, exponent: Int) throws {
    try self.init(
      ew_money(units: units, currency: unsigned(currencyNumber), exponent: unsigned(exponent)))
  }

  init(_ given: ew_money) throws {
    var raw = given
    description = try String(capacity: EW_MONEY_TEXT_MAX_SIZE) { ew_money_format(&raw, $0, $1, $2) }
    units = raw.units
    currencyNumber = Int(raw.currency)
    exponent = Int(raw.exponent)
  }

  init?(ifAny pointer: UnsafePointer<ew_money>?) throws {
    guard let pointer else { return nil }
    try self.init(pointer.pointee)
  }

  /// Such as "12.50".
  public var decimal: String { String(description.prefix { $0 != " " }) }
  /// Such as "EUR".
  public var currencyCode: String { String(description.suffix(3)) }

  var raw: ew_money {
    ew_money(units: units, currency: UInt32(currencyNumber), exponent: UInt32(exponent))
  }
}
