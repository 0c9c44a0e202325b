import EWBase
import EWCrypto
import EWExchange

/// The wallet's fields that a token's cryptogram covers. `Purchase` has the terminal's.
public struct Cryptogram {
  /// How the wallet verified the cardholder. The raw values are the C interface's `EW_VERIFIED_`
  /// codes.
  public enum Verification: UInt32, Sendable { case none, password, biometric }

  /// A bank accepts a cryptogram dated up to this many days before or after its own date.
  private static var goodDays: UInt32 { 3 }
  /// The issuer application data (9F10) has a byte each for this version, the kind of sale, the
  /// verification and the flags, and then 16 bytes for the merchant.
  private static var version: UInt32 { 1 }
  private static var issuerBytes: Int { 20 }

  public let day: Day
  public let counter: UInt32
  public let sequence: UInt32
  public let kind: Sale.Kind
  public let verification: Verification
  public let welcomesPartial: Bool
  let merchant: Bytes<16>

  /// Identifies a merchant. The hash includes the certificate issuer's key, because two issuers may
  /// give out the same merchant id.
  static func merchant(issuer: Span<UInt8>, id: Text<15>) -> Bytes<16> {
    var hash = SHA256()
    let context = Region(text: "eWallet merchant")
    hash.update(context.span)
    hash.update(issuer)
    id.withBytes { hash.update($0.span) }
    let digest = hash.finish()
    return Bytes(digest.span)
  }

  /// Writes a whole field 55. `country` is an ISO 3166 number, or 0.
  @inline(never)
  func write(
    for purchase: Purchase, country: UInt32, sessionKey: Bytes<32>, to writer: inout ByteWriter
  ) throws(Failure) {
    purchase.write(to: &writer)
    writer.add(.country, country.wide, radix: 10)
    writer.add(.terminalResults, 0x80_0000_0000)  // the terminal has not authenticated the card
    writer.add(.date, (day.number % 1_00_00_00).wide, radix: 10)
    writer.add(.interchangeProfile, 0)
    // An application id that begins with F is proprietary, and needs no registration.
    let application = writer.reserve(.application, length: 8)
    application[0] = 0xF0
    application.dropFirst(1).copy(from: Region(text: "eWallet"))
    writer.add(.sequenceNumber, sequence.wide, radix: 10)
    writer.add(.cryptogramKind, 0x80)  // an ARQC, which asks for an authorisation
    // CVM results: 3F0000 is "no CVM performed", and 010002 is an offline PIN that was correct.
    writer.add(.verificationResults, verification == .none ? 0x3F_00_00 : 0x01_00_02)
    writer.add(.counter, counter.wide)
    var issuerData = ByteWriter(writer.reserve(.issuerData, length: Self.issuerBytes))
    issuerData.add(Self.version, width: 1)
    issuerData.add(kind.rawValue, width: 1)
    issuerData.add(verification.rawValue, width: 1)
    issuerData.add(welcomesPartial ? 1 : 0, width: 1)
    issuerData.add(merchant.span)
    var mac = try Self.mac(of: DataObjects(writer.written), sessionKey: sessionKey)
    publish(&mac)
    var value = ByteWriter(writer.reserve(.cryptogram, length: mac.count))
    value.add(mac.span)
  }

  /// The MAC covers the data that EMV Book 2 recommends in 8.1.1, and the issuer application data.
  @inline(never)
  private static func mac(of objects: DataObjects, sessionKey: Bytes<32>) throws(Failure)
    -> Bytes<8>
  {
    let tags: InlineArray<11, Tag> = [
      .amount, .otherAmount, .country, .terminalResults, .currency, .date, .transactionType,
      .unpredictableNumber, .interchangeProfile, .counter, .issuerData,
    ]
    return try withBuffer(Bytes<65>.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      for i in tags.indices {
        let value = try objects.value(of: tags[i])
        writer.add(value.span)
      }
      let data = writer.written
      let tag = CMAC.tag(of: data.span, key: sessionKey)
      return Bytes(tag.span)
    }
  }
}

/// The bank's view of a field 55 whose cryptogram has been verified.
public struct Proof {
  public let cryptogram: Cryptogram
  public let units: UInt64
  /// The ISO 4217 number.
  public let currency: UInt32

  /// Objects that an acquirer has added are skipped.
  public init(verifying field55: Region<UInt8>, number: Digits<19>, master: Bytes<32>)
    throws(Failure)
  {
    let objects = DataObjects(field55)
    cryptogram = try Cryptogram(verifying: objects, number: number, master: master)
    units = try objects.decimal(of: .amount)
    currency = try objects.decimal(of: .currency).low
  }

  /// Checks that the cryptogram is for this sale and date. The bank must also refuse a counter that
  /// it has seen before.
  public func check(
    units: UInt64, currency: UInt32, isHold: Bool, issuer: Bytes<32>, merchantID: Text<15>,
    today: Day
  ) throws(Failure) {
    let merchant = Cryptogram.merchant(issuer: issuer.span, id: merchantID)
    guard units == self.units, currency == self.currency, isHold == (cryptogram.kind == .hold),
      isEqual(merchant.span, cryptogram.merchant.span)
    else { throw .otherSale }
    guard cryptogram.isGood(on: today) else { throw .cryptogramDate }
  }
}

extension Cryptogram {
  fileprivate init(verifying objects: DataObjects, number: Digits<19>, master: Bytes<32>)
    throws(Failure)
  {
    let counterBytes = try objects.value(of: .counter)
    counter = UInt32(counterBytes[0]) << 8 | UInt32(counterBytes[1])
    sequence = try objects.decimal(of: .sequenceNumber).low
    let key = Token.key(number: number, sequence: sequence, master: master)
    let expected = try Self.mac(
      of: objects, sessionKey: ECB.encrypt(Token.sessionBlocks(counter: counter), key: key))
    let given = try objects.value(of: .cryptogram)
    guard isEqual(expected.span, given.span) else { throw .cryptogram }

    day = try objects.date()
    var reader = ByteReader(try objects.value(of: .issuerData))
    guard reader.number(1) == Self.version, let kind = Sale.Kind(rawValue: reader.number(1)),
      let verification = Verification(rawValue: reader.number(1))
    else { throw .version }
    (self.kind, self.verification) = (kind, verification)
    welcomesPartial = reader.number(1) & 1 == 1
    merchant = reader.array()
    guard reader.isIntact else { throw .emv }
  }

  fileprivate func isGood(on today: Day) -> Bool { day.days(from: today) <= Self.goodDays }
}
