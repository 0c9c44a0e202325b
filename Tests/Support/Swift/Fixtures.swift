import EWBase
import EWCrypto
import EWExchange
import EWPayment

public func text<let capacity: Int>(_ string: String) throws -> Text<capacity> {
  try string.withRegion { try Text($0) }
}

public func key(_ filler: Int) -> Bytes<32> { Bytes<32>(repeating: UInt8(filler)) }

/// With a random source that is stuck.
public func fresh(_ counter: UInt64) -> Freshness { Freshness(entropy: key(0), counter: counter) }

/// Nil if `body` succeeds.
public func failure<Result>(of body: () throws -> Result) -> Failure? {
  do { _ = try body() } catch { return error as? Failure }
  return nil
}

public enum Fixture {
  public static let today = try! Day(2027_03_15)
  public static let issuerSeed = key(0x15)
  public static let issuers = [UInt8](Ed25519.publicKey(of: issuerSeed))

  public static func secretKey(till: Int) -> Bytes<32> { key(0x20 + till) }

  public static func certificate(
    till: Int = 0, application: UInt32 = 1, lastDay: UInt32 = 2030_01_01,
    merchant: String = "CAFE", issuerSeed: Bytes<32> = issuerSeed
  ) throws -> Certificate {
    let identity = try Identity(
      key: X25519.publicKey(of: secretKey(till: till)), application: application,
      lastDay: Day(lastDay), merchantID: text(merchant), terminalID: text("TILL\(till)"),
      name: text("Corner Café"))
    // Never freed, since the certificate points into it.
    let buffer = Region<UInt8>(
      .allocate(capacity: Certificate.maxBytes), count: Certificate.maxBytes)
    return try Certificate(issuing: identity, issuerSeed: issuerSeed, in: buffer)
  }

  public static func credentials(
    _ certificate: Certificate, till: Int = 0, hasSecureElement: Bool = false
  ) -> Credentials {
    Credentials(
      certificate: certificate, secretKey: hasSecureElement ? nil : secretKey(till: till),
      deviceSecret: key(0x30 + till))
  }
}

public func card(
  _ number: String = "4111111111111111", year: UInt32 = 2029, month: UInt32 = 4,
  code: String = "", holder: String = ""
) throws -> Card {
  try Card(
    number: number.withRegion { Digits(typed: $0) }, isToken: false, year: year, month: month,
    securityCode: code.withRegion { Digits(typed: $0) }, holder: text(holder))
}

public func euros(cents: Int) -> Money {
  try! Money(units: UInt64(cents), Currency(number: 978, exponent: 2))
}

public func sale(_ id: String, cents: Int = 1250) throws -> Sale {
  try Sale(amount: euros(cents: cents), id: text(id))
}

public func decision(_ kind: Outcome.Kind, code: String = "A1", _ receipt: String = "") throws
  -> Outcome
{
  try Outcome(kind, responseCode: Text(), authorizationCode: text(code), text: text(receipt))
}

public func makeTerminal(_ credentials: Credentials) throws -> Placed<Terminal> {
  let terminal = Placed { Terminal(in: &$0) }
  try terminal.it.adopt(credentials)
  return terminal
}

public func makeWallet(_ number: Int = 0) throws -> Placed<Wallet> {
  let wallet = Placed { Wallet(in: &$0) }
  try wallet.it.client.adopt(number: number)
  return wallet
}

extension Client {
  /// Each number has a device secret of its own.
  public mutating func adopt(number: Int, issuers: [UInt8] = Fixture.issuers) throws {
    try issuers.withRegion { try adopt(issuers: $0, deviceSecret: key(0x40 + number)) }
  }
}

extension Wallet {
  /// Returns the record.
  public mutating func approve(offerID: UInt64, with card: Card, fresh: Freshness) throws -> [UInt8]
  {
    var draft = try draft(offerID: offerID)
    try draft.pay(with: card)
    return try [UInt8](approve(draft, fresh: fresh))
  }
}
