import EWBase

/// An exact amount in a currency's minor unit, from 1 to the twelve digits that ISO 8583 allows.
public struct Money: Equatable, Sendable {
  public static var maxUnits: UInt64 { 999_999_999_999 }

  public let units: UInt64
  public let currency: Currency

  public init(units: UInt64, _ currency: Currency) throws(Failure) {
    guard units > 0, units <= Self.maxUnits else { throw .amount }
    (self.units, self.currency) = (units, currency)
  }

  /// Such as "12.50 EUR". A currency that is not in the table is shown by its number.
  public func write(to writer: inout ByteWriter) {
    writer.add(decimal: units, leastDigits: currency.exponent + 1, decimals: currency.exponent)
    writer.add(0x20, width: 1)
    guard let code = currency.code else {
      return writer.add(decimal: currency.number.wide, leastDigits: 3)
    }
    writer.add(code.span)
  }
}

extension ByteWriter {
  /// Writes a number in ASCII, with a point before its last `decimals` digits.
  @inline(never)
  mutating func add(decimal number: UInt64, leastDigits: UInt32, decimals: UInt32 = 0) {
    var (power, digits): (UInt64, UInt32) = (1, 1)
    while digits < leastDigits || number / power >= 10 {
      (power, digits) = (power &* 10, digits + 1)
    }
    while digits > 0 {
      if digits == decimals { add(0x2E, width: 1) }
      add(0x30 + (number / power % 10).low, width: 1)
      (power, digits) = (power / 10, digits - 1)
    }
  }
}
