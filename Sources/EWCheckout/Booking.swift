import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// What an acquirer is asked to do. The raw values are the C interface's `EW_ACTION_` codes.
public enum Action: UInt32, Sendable {
  /// Charge a card, or place a hold on it.
  case attempt = 0
  /// Take some or all of a hold.
  case completion
  case refund
  /// Undo an attempt. It changes the attempt's booking instead of adding one.
  case reversal
}

/// An attempt, a completion or a refund in a till's history.
public struct Booking {
  public let payment: PastPayment
  public let action: Action
  /// What was asked for, with any tip.
  public let amount: Money
  public var kind = Sale.Kind.plain
  /// These two are in the amount's minor unit. Only a partial approval needs the second.
  public var tip: UInt64 = 0
  public var partialUnits: UInt64 = 0
  /// The attempt that a completion or a refund belongs to.
  public var originalID: UInt64 = 0
  public var reason: Reason?
  public var hasFollowUps = false
  /// Seconds since it was first stored.
  public var age: Int64 = 0
  public var idempotencyKey = Text<32>()
  /// The card's `KeptNumber` record, while a reversal may need it.
  public var record = Region<UInt8>.empty

  public init(_ payment: PastPayment, _ action: Action, amount: Money) {
    (self.payment, self.action, self.amount) = (payment, action, amount)
  }

  /// What the acquirer has agreed to.
  var approvedUnits: UInt64 {
    payment.kind == .approved ? amount.units : payment.kind == .partial ? partialUnits : 0
  }

  /// What it adds to the takings, in minor units. A hold adds nothing until it is completed.
  public var takings: Int64 {
    let units = Int64(bitPattern: approvedUnits)
    return action == .refund ? -units : action == .attempt && kind == .hold ? 0 : units
  }

  /// How much of that is a tip. A partial approval pays for the goods first.
  public var tipTaken: UInt64 {
    let goods = amount.units - min(tip, amount.units)
    return action == .attempt ? approvedUnits - min(goods, approvedUnits) : 0
  }
}

/// A card's number and expiry, kept for as long as its attempt may have to be reversed.
public struct KeptNumber {
  private static var version: UInt32 { 1 }

  private let buffer: Region<UInt8>
  /// Empty if none is kept.
  public private(set) var record = Region<UInt8>.empty

  init(in arena: inout Arena) { buffer = arena.take(Card.headBytes) }

  /// Nil if the record cannot be read. That is no error, since many acquirers can reverse a payment
  /// without its number.
  public var card: Card? {
    var reader = ByteReader(record)
    return reader.number(1) == Self.version ? try? Card(from: &reader, isWhole: false) : nil
  }

  mutating func keep(_ card: Card) {
    var writer = ByteWriter(buffer)
    writer.add(Self.version, width: 1)
    card.write(to: &writer, isWhole: false)
    record = writer.written
  }

  mutating func keep(record stored: Region<UInt8>) {
    record = buffer.prefix(stored.count)
    record.copy(from: stored.prefix(record.count))
  }

  mutating func erase() {
    wipe(buffer)
    record = .empty
  }
}
