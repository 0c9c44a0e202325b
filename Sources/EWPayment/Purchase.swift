import EWBase
import EWCrypto
import EWExchange

/// The terminal's fields that a cryptogram covers. The wallet and the terminal each compute them
/// from the offer and the final amount.
public struct Purchase {
  /// The terminal's five data objects, with their tags and lengths.
  public static var terminalBytes: Int { 33 }
  /// The wallet's eleven data objects at their longest.
  static var walletBytes: Int { 104 }
  /// Holds both.
  public typealias Field55 = Bytes<137>

  /// With any tip.
  public let amount: Money
  private let unpredictableNumber: UInt32

  init(_ amount: Money, _ offer: Offer) {
    self.amount = amount
    // Bytes 0 to 11 of the hash are already used for the offer's id and check code.
    unpredictableNumber = offer.hash.number(at: 12).byteSwapped
  }

  /// Writes the terminal's data objects.
  @inline(never)
  public func write(to writer: inout ByteWriter) {
    writer.add(.amount, amount.units, radix: 10)
    writer.add(.otherAmount, 0)
    writer.add(.currency, amount.currency.number.wide, radix: 10)
    writer.add(.transactionType, 0)  // goods and services
    writer.add(.unpredictableNumber, unpredictableNumber.wide)
  }

  /// Writes the terminal's data objects to `buffer`, and then the wallet's. A wallet may repeat the
  /// terminal's but not contradict them, so a cryptogram for any other purchase fails at the bank.
  @inline(never)
  func field55(with objects: DataObjects, in buffer: Region<UInt8>) throws(Failure) -> Region<UInt8>
  {
    var (writer, rest) = (ByteWriter(buffer), objects)
    write(to: &writer)
    let own = DataObjects(writer.written)
    while let object = try rest.next() {
      guard let tag = object.tag else { throw .emv }
      let value = try objects.value(of: tag)
      if let expected = try own.find(tag) {
        guard isEqual(value.span, expected.span) else { throw .otherSale }
      } else {
        writer.add(tag, value)
      }
    }
    _ = try (objects.value(of: .cryptogram), objects.value(of: .counter), objects.date())
    return writer.written
  }
}
