import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// A sale, with the terms of its offer and the settings for its cashier and acquirer.
public struct Order {
  /// The longest wait for an acquirer, in milliseconds. The cashier gets the rest of
  /// `Timing.decision`.
  public static var longestAcquirer: UInt32 { 30000 }

  /// What an acquirer supports besides plain sales by card.
  public struct Abilities {
    public var tokens: Bool
    public var partialApprovals: Bool
    /// Reversals, completions and refunds.
    public var followUps: Bool

    public init(tokens: Bool = false, partialApprovals: Bool = false, followUps: Bool = false) {
      (self.tokens, self.partialApprovals, self.followUps) = (tokens, partialApprovals, followUps)
    }
  }

  public let sale: Sale
  /// The merchant's order id, which may be longer than an offer allows.
  public let id: Text<64>
  public let terms: Terms
  public let abilities: Abilities
  let asksCashier: Bool
  /// The wait for the acquirer in milliseconds, or 0 for a trial, which approves every card and
  /// moves no money.
  let acquirer: UInt32

  public init(
    amount: Money, id: Region<UInt8>, kind: Sale.Kind = .plain, tipLimit: UInt64 = 0,
    _ terms: Terms, asksCashier: Bool, acquirer: UInt32, abilities: Abilities = Abilities()
  ) throws(Failure) {
    // A hold that nobody can complete would never be paid.
    guard acquirer <= Self.longestAcquirer, kind != .hold || abilities.followUps || acquirer == 0
    else { throw .argument }
    self.id = try Text(code: id)
    sale = try Sale(amount: amount, id: Self.onAir(id), kind: kind, tipLimit: tipLimit)
    (self.terms, self.asksCashier, self.acquirer) = (terms, asksCashier, acquirer)
    self.abilities = abilities
  }

  /// An id that is too long goes as 16 hexadecimal digits of its hash.
  @inline(never)
  private static func onAir(_ id: Region<UInt8>) throws(Failure) -> Text<20> {
    try withBuffer(Bytes<16>.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      writer.add(hexadecimalEndOf: SHA256.hash(id.span), bytes: 8)
      return try Text(id.count > 20 ? buffer : id)
    }
  }

  /// Whether a clerk will reverse an attempt that ends unknown.
  public var isReversible: Bool { abilities.followUps && acquirer > 0 }

  var cashier: UInt32 { Timing.decision - acquirer }

  /// How long to wait for the acquirer, given the milliseconds since the card arrived. Nil if too
  /// little time is left: a request that times out leaves the sale unknown, whereas one that is
  /// never sent is a clean decline.
  func acquirerTime(after elapsed: UInt32) -> UInt32? {
    let left = Timing.decision - min(elapsed, Timing.decision)
    return left > min(acquirer / 2, 5000) ? min(left, acquirer) : nil
  }
}

/// Prevents double payment: no attempt starts while another for the same sale is approved, pending
/// or unknown.
struct Repeats {
  /// Why a new attempt is refused, and the id of the payment that blocks it.
  private(set) var objection: (reason: Reason, id: UInt64)?
  /// Whether to ignore one pending payment. Once this attempt is stored, the history includes it.
  private var excusesPending: Bool

  init(excusingOwn: Bool) { excusesPending = excusingOwn }

  mutating func note(_ past: PastPayment) {
    if past.kind?.isApproved == true {
      objection = (.alreadyPaid, past.id)
    } else if past.kind == nil, excusesPending {
      excusesPending = false
    } else if past.isOpen, objection == nil {
      objection = (.unresolved, past.id)
    }
  }
}
