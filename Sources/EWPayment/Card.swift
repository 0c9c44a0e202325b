import EWBase
import EWExchange

/// A card, or a network token that stands for one. Creating one validates everything except whether
/// it has expired.
public struct Card: Sendable, BitwiseCopyable {
  /// The size of a format or version byte, the flags, the number and the expiry.
  public static var headBytes: Int { 15 }

  public let number: Digits<19>
  public let isToken: Bool
  public let year: UInt32
  public let month: UInt32
  /// The security code and the holder may both be empty.
  public let securityCode: Digits<4>
  public let holder: Text<46>

  /// A year below 100 is taken to be in this century.
  @inline(never)
  public init(
    number: Digits<19>?, isToken: Bool, year: UInt32, month: UInt32, securityCode: Digits<4>?,
    holder: Text<46>
  ) throws(Failure) {
    guard let number else { throw .cardNumber }
    let brand = Brand(of: number)
    guard brand.allows(digits: number.count) else { throw .cardLength }
    // Some of UnionPay's cards that start with 62 have no check digit.
    guard number.passesLuhn || (brand == .unionPay && number.start < 630000) else {
      throw .cardNumber
    }
    guard month >= 1, month <= 12, year < 100 || (year >= 2000 && year < 2100) else { throw .date }
    guard let securityCode, securityCode.count == 0 || brand.allows(code: securityCode.count) else {
      throw .securityCode
    }
    (self.number, self.isToken, self.year, self.month) = (number, isToken, 2000 + year % 100, month)
    (self.securityCode, self.holder) = (securityCode, holder)
  }

  /// Without `isWhole`, it reads only the flags, the number and the expiry.
  @inline(never)
  public init(from reader: inout ByteReader, isWhole: Bool) throws(Failure) {
    let (flags, number) = (reader.number(1), Digits<19>(from: &reader))
    let (year, month) = (reader.number(2), reader.number(1))
    let code = isWhole ? Digits<4>(from: &reader) : Digits()
    let holder = isWhole ? Text<46>(from: &reader) : Text()
    guard reader.isIntact else { throw .text }
    try self.init(
      number: number, isToken: flags & 1 == 1, year: year, month: month, securityCode: code,
      holder: holder)
  }

  public func write(to writer: inout ByteWriter, isWhole: Bool) {
    writer.add(isToken ? 1 : 0, width: 1)
    number.write(to: &writer)
    writer.add(year, width: 2)
    writer.add(month, width: 1)
    guard isWhole else { return }
    securityCode.write(to: &writer)
    holder.write(to: &writer)
  }

  /// A card is good through the last day of its month.
  public func check(today: Day) throws(Failure) {
    guard today.number / 100 <= 100 * year + month else { throw .cardExpired }
  }

  public var label: CardLabel { CardLabel(number) }
}

/// What may be shown and stored of a card.
public struct CardLabel: Sendable {
  public let brand: Brand
  /// Such as 411111******1111, and then zeros.
  public private(set) var masked = InlineArray<20, UInt8>(repeating: 0)

  init(_ number: Digits<19>) {
    brand = Brand(of: number)
    // Showing the first six and last four digits of a short number would reveal nearly all of it.
    let shown = number.count >= 15 ? 6 : 0
    for i in 0..<number.count {
      masked[i] = i < shown || i >= number.count - 4 ? number.character(i) : 0x2A
    }
  }
}
