import EWABI
import EWTypes

/// An exact amount that the core has checked.
struct Money: Equatable {
  /// Of the minor unit, such as cents.
  let units: UInt64
  /// The ISO 4217 number, and the minor unit's decimal places.
  let currency: UInt32
  let exponent: UInt32
  /// Such as "12.50 EUR".
  let text: String

  /// An amount as people type it, in a currency such as "eur".
  init(typed amount: String, currency: String) throws {
    var raw = ew_money()
    try checked(
      ew_money_parse(amount.withoutZeros("the amount"), currency.withoutZeros("the currency"), &raw)
    )
    try self.init(raw)
  }

  init(_ raw: ew_money) throws {
    var (raw, size) = (raw, 0)
    var characters = [CChar](repeating: 0, count: Int(EW_MONEY_TEXT_MAX_SIZE))
    try checked(ew_money_format(&raw, &characters, characters.count, &size))
    (units, currency, exponent) = (raw.units, raw.currency, raw.exponent)
    text = String(decoding: characters.prefix(size - 1).map(UInt8.init), as: UTF8.self)
  }

  var raw: ew_money { ew_money(units: units, currency: currency, exponent: exponent) }
}
