import EWBase
import EWCrypto
import EWExchange

/// The payer's choices when approving, other than the card or token.
public struct Approval {
  /// The tip, or the open amount.
  public var chosen: Money?
  public var welcomesPartial = false
  public var verification = Cryptogram.Verification.none
  /// The ISO 3166 number of the country that the wallet is in, or 0.
  public var country: UInt32 = 0

  public init() {}
}

/// A reply that is not yet sealed. The wallet creates it, one of the `pay` calls fills it in, and
/// the wallet seals it. The steps are separate so that cards and keys have left the stack before
/// X25519 needs it.
public struct Draft {
  public let purchase: Purchase
  public private(set) var label: CardLabel?
  /// The token's new counter, which the host must store together with the record. It is 0 for a
  /// card.
  public private(set) var tokenCounter: UInt32 = 0
  let offerID: UInt64
  private(set) var written = Region<UInt8>.empty
  private let buffer: Region<UInt8>
  private let approval: Approval
  private let kind: Sale.Kind
  private let today: Day
  private let merchant: Bytes<16>

  /// `buffer` must be zero.
  init(
    _ approval: Approval, of offer: Offer, issuer: Region<UInt8>, today: Day,
    in buffer: Region<UInt8>
  )
    throws(Failure)
  {
    guard approval.country < 1000 else { throw .argument }
    let sale = try Sale(offer.payload)
    purchase = Purchase(try sale.total(choosing: approval.chosen), offer)
    merchant = Cryptogram.merchant(issuer: issuer.span, id: offer.certificate.identity.merchantID)
    (offerID, kind) = (offer.id, sale.kind)
    (self.approval, self.today, self.buffer) = (approval, today, buffer)
  }

  public mutating func pay(with card: Card) throws(Failure) { try write(card, objects: nil) }

  /// Pays with a card network's token, and the data objects that its SDK made for the purchase.
  @inline(never)
  public mutating func pay(with card: Card, objects: Region<UInt8>) throws(Failure) {
    try withBuffer(Purchase.Field55.self) { scratch throws(Failure) in
      let field55 = try purchase.field55(with: DataObjects(objects), in: scratch)
      try write(card, objects: field55.dropFirst(Purchase.terminalBytes))
    }
  }

  /// Pays with a token, using its next counter. Pass `sessionKey` if the token's key is in a key
  /// store.
  @inline(never)
  public mutating func pay(with token: Token, sessionKey: Bytes<32>?) throws(Failure) {
    guard sessionKey != nil || !isZero(token.key.span) else { throw .key }
    let cryptogram = try Cryptogram(
      day: today, counter: token.nextCounter(), sequence: token.sequence, kind: kind,
      verification: approval.verification, welcomesPartial: approval.welcomesPartial,
      merchant: merchant)
    let key =
      sessionKey ?? ECB.encrypt(Token.sessionBlocks(counter: cryptogram.counter), key: token.key)
    try withBuffer(Purchase.Field55.self) { scratch throws(Failure) in
      var writer = ByteWriter(scratch)
      try cryptogram.write(for: purchase, country: approval.country, sessionKey: key, to: &writer)
      try write(token.card, objects: writer.written.dropFirst(Purchase.terminalBytes))
    }
    tokenCounter = cryptogram.counter
  }

  @inline(never)
  private mutating func write(_ card: Card, objects: Region<UInt8>?) throws(Failure) {
    try card.check(today: today)
    let tender = Tender(
      card, amount: purchase.amount, welcomesPartial: approval.welcomesPartial, objects: objects)
    (written, label) = (tender.written(to: buffer, for: kind), card.label)
  }
}
