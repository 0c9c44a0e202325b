/// What a token's cryptogram vouches for. Before authorising, a bank must also check that
/// `sequence` belongs to a live token, and that it has never seen `counter`.
public struct Proof: Equatable, Sendable {
  /// What an acquirer asks a bank to authorise.
  public struct Claim: Sendable {
    fileprivate let amount: Money
    fileprivate let isHold: Bool
    fileprivate let merchantID: String
    fileprivate let certificateIssuer: PublicKey
    fileprivate let today: Day

    /// `certificateIssuer` is whoever gave the merchant that id, and `today` is the bank's.
    public init(
      _ amount: Money, isHold: Bool = false, merchantID: String, certificateIssuer: PublicKey,
      today: Day
    ) {
      self.amount = amount
      self.isHold = isHold
      self.merchantID = merchantID
      self.certificateIssuer = certificateIssuer
      self.today = today
    }
  }

  /// The day of the payment, by the wallet's clock.
  public let day: Day
  /// The amount in the currency's minor unit, including any tip.
  public let units: UInt64
  /// The ISO 4217 number.
  public let currencyNumber: Int
  /// The token's sequence number.
  public let sequence: Int
  /// New for each of the token's payments.
  public let counter: Int
  /// What the payer agreed to.
  public let kind: SaleKind
  /// How the wallet authenticated its owner.
  public let verification: Payer.Verification
  /// Whether the bank may approve less.
  public let welcomesPartial: Bool

  /// Verifies a field 55. With no claim it checks the MAC alone, which is not enough to move money.
  ///
  /// - Throws: `emv`, `cryptogram`, `version`, `cardNumber`, and for a claim `otherSale` and
  ///   `cryptogramDate`.
  public init(verifying emv: [UInt8], number: String, for claim: Claim?, with masterKey: SecretKey)
    throws
  {
    let (number, kept) = (try number.withoutZeros("the token's number"), Loans())
    defer { withExtendedLifetime(kept) {} }
    let asked = try claim.map { claim in
      try ew_claim(
        size: structSize(ew_claim.self), today: claim.today.number, units: claim.amount.units,
        currency: claim.amount.raw.currency, is_hold: claim.isHold ? 1 : 0,
        merchant_id: kept.add(claim.merchantID.withoutZeros("the merchant id")),
        certificate_issuer: kept.add(value: claim.certificateIssuer.raw))
    }
    var raw = ew_proof()
    raw.size = structSize(ew_proof.self)
    try checked(
      masterKey.withPointer {
        ew_token_verify($0, number, emv, emv.count, kept.add(value: asked), &raw)
      })
    day = Day(number: raw.day)
    units = raw.units
    currencyNumber = Int(raw.currency)
    sequence = Int(raw.sequence)
    counter = Int(raw.counter)
    kind = try SaleKind(code: raw.kind)
    verification = try Payer.Verification(code: raw.verification)
    welcomesPartial = raw.welcomes_partial == 1
  }
}
