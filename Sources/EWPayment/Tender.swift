import EWBase
import EWCrypto
import EWExchange

/// What a payer hands over in a reply: a card, or a token's number with its cryptogram.
public struct Tender {
  /// The first byte. A terminal of version 0.1 knows only `card`, and declines `token`.
  private enum Format: UInt32 {
    case card = 1
    case token
  }

  /// A card is padded to this size, so that a reply's length reveals only its format.
  private static var cardBytes: Int { 64 }
  static var tokenBytes: Int { Card.headBytes + 5 + Purchase.walletBytes }
  private static var tokenFlag: UInt8 { 1 }
  private static var partialFlag: UInt8 { 2 }

  public let card: Card
  /// The final amount.
  public let amount: Money
  public let welcomesPartial: Bool
  /// The wallet's EMV data objects. Only a token has them.
  public let objects: Region<UInt8>?

  public init(_ card: Card, amount: Money, welcomesPartial: Bool, objects: Region<UInt8>? = nil) {
    (self.card, self.amount) = (card, amount)
    (self.welcomesPartial, self.objects) = (welcomesPartial, objects)
  }

  static func isToken(_ bytes: Region<UInt8>) -> Bool {
    bytes.count > 0 && bytes[0] == Format.token.rawValue
  }

  /// A later version may append fields, which this one skips.
  init(_ bytes: Region<UInt8>, for sale: Sale) throws(Failure) {
    var reader = ByteReader(bytes)
    guard let format = Format(rawValue: reader.number(1)) else { throw .version }
    card = try Card(from: &reader, isWhole: format == .card)
    if format == .card { reader = ByteReader(bytes.dropFirst(Self.cardBytes)) }
    let statesAmount = format == .token || sale.kind.hasChoice
    amount = try sale.total(units: statesAmount ? reader.wideNumber(5) : sale.amount.units)
    objects = format == .token ? reader.bytes(Purchase.walletBytes) : nil
    guard reader.isIntact, bytes.count >= Self.cardBytes else { throw .version }
    welcomesPartial = bytes[1] & Self.partialFlag != 0
  }

  /// `buffer` must be zero.
  func written(to buffer: Region<UInt8>, for kind: Sale.Kind) -> Region<UInt8> {
    var writer = ByteWriter(buffer)
    writer.add((objects == nil ? Format.card : .token).rawValue, width: 1)
    card.write(to: &writer, isWhole: objects == nil)
    if objects != nil { buffer[1] |= Self.tokenFlag }
    if welcomesPartial { buffer[1] |= Self.partialFlag }
    guard let objects else {
      _ = writer.reserve(Self.cardBytes - writer.written.count)
      if kind.hasChoice { writer.add(wide: amount.units, width: 5) }
      return writer.written
    }
    writer.add(wide: amount.units, width: 5)
    writer.add(objects.span)
    return buffer.prefix(Self.tokenBytes)
  }
}
