import EWBase
import EWExchange

/// Payment's place among the exchange's applications.
public enum PaymentApplication {
  public static var number: UInt32 { 1 }

  /// Each message fits one frame of 255 bytes. An offer's overhead of 226 leaves 29, and a tip
  /// needs up to 6 more. A reply's overhead of 53 leaves 202, all of which is allowed so that later
  /// versions can add fields.
  public static var capacity: Capacity {
    Capacity(offer: 29, request: 202, answer: Outcome.maxBytes, offerSpare: 6)
  }
}

/// What a terminal asks for. It travels in the offer, in clear.
public struct Sale: Sendable {
  /// The raw values are on the air, and are the C interface's `EW_SALE_` codes.
  public enum Kind: UInt32, Sendable {
    case plain = 0
    /// The payer may add a tip.
    case tip
    /// The payer enters an amount, up to the sale's.
    case open
    /// A pre-authorisation: the amount is reserved, and the merchant later takes that or less.
    case hold

    /// Whether the payer has a say in the final amount, which the reply must then state.
    var hasChoice: Bool { self == .tip || self == .open }
  }

  public let amount: Money
  /// Names the order, so it is the same each time this sale is offered.
  public let id: Text<20>
  public let kind: Kind
  /// In the amount's minor unit. Only a sale with a tip has one.
  public let tipLimit: UInt64

  public init(amount: Money, id: Text<20>, kind: Kind = .plain, tipLimit: UInt64 = 0)
    throws(Failure)
  {
    guard id.isCode else { throw .text }
    guard (kind == .tip) == (tipLimit > 0) else { throw .argument }
    guard tipLimit <= Money.maxUnits - amount.units else { throw .amount }
    (self.amount, self.id, self.kind, self.tipLimit) = (amount, id, kind, tipLimit)
  }

  /// Further bytes are refused: they could change what the payer agrees to. So a wallet that knows
  /// only plain sales refuses the other kinds.
  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    let units = reader.wideNumber(5)
    let currency = try Currency(number: reader.number(2), exponent: reader.number(1))
    let id = Text<20>(from: &reader)
    let isPlain = reader.rest.count == 0
    guard let kind = Kind(rawValue: isPlain ? 0 : reader.number(1)), isPlain == (kind == .plain)
    else { throw .offer }
    try self.init(
      amount: Money(units: units, currency), id: id, kind: kind,
      tipLimit: kind == .tip ? reader.wideNumber(5) : 0)
    guard reader.isIntact, reader.rest.count == 0 else { throw .offer }
  }

  /// The size of the encoded sale.
  var bytes: Int { 9 + id.count + (kind == .plain ? 0 : kind == .tip ? 6 : 1) }

  func write(to writer: inout ByteWriter) {
    writer.add(wide: amount.units, width: 5)
    writer.add(amount.currency.number, width: 2)
    writer.add(amount.currency.exponent, width: 1)
    id.write(to: &writer)
    if kind != .plain { writer.add(kind.rawValue, width: 1) }
    if kind == .tip { writer.add(wide: tipLimit, width: 5) }
  }

  /// The bounds of the final amount, in minor units.
  public var least: UInt64 { kind == .open ? 1 : amount.units }
  public var most: UInt64 { amount.units + tipLimit }

  /// The final amount, given the payer's tip or open amount.
  public func total(choosing chosen: Money?) throws(Failure) -> Money {
    guard let chosen else { return try total(units: kind == .open ? 0 : amount.units) }
    guard chosen.currency == amount.currency else { throw .currency }
    guard kind.hasChoice else { throw .limit }
    return try total(units: chosen.units + (kind == .tip ? amount.units : 0))
  }

  public func total(units: UInt64) throws(Failure) -> Money {
    guard units >= least, units <= most else { throw .limit }
    return try Money(units: units, amount.currency)
  }

  /// How much of a final amount is the tip.
  public func tip(in total: Money) -> UInt64 {
    kind == .tip ? total.units - min(amount.units, total.units) : 0
  }
}
