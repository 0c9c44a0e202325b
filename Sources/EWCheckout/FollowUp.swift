import EWBase
import EWPayment

/// A request to complete, refund or reverse an earlier attempt, and the rules for allowing it.
public struct FollowUp {
  let action: Action
  let originalID: UInt64
  /// Nil asks for the whole remaining amount.
  private let asked: Money?
  /// What the history has shown so far.
  private(set) var original: Booking?
  private(set) var openID: UInt64 = 0
  private var completed: UInt64 = 0
  private var refunded: UInt64 = 0

  public init(_ action: Action, of originalID: UInt64, amount: Money?) throws(Failure) {
    guard action != .attempt, originalID != 0, action != .reversal || amount == nil else {
      throw .argument
    }
    (self.action, self.originalID, asked) = (action, originalID, amount)
  }

  mutating func note(_ booking: Booking) {
    if booking.payment.id == originalID, booking.action == .attempt { original = booking }
    guard booking.payment.id == originalID || booking.originalID == originalID else { return }
    if booking.payment.isOpen { openID = booking.payment.id }
    if booking.action == .completion { completed += booking.approvedUnits }
    if booking.action == .refund { refunded += booking.approvedUnits }
  }

  enum Verdict {
    case allowed(Money)
    case refused(Reason)
  }

  /// A hold is completed or reversed once, and refunds never add up to more than was taken. Nothing
  /// begins while an earlier answer is missing, so asking twice cannot refund twice.
  var verdict: Verdict {
    guard let original else { return .refused(.noSuchPayment) }
    guard original.hasFollowUps || original.reason == .trial else { return .refused(.noFollowUps) }
    guard openID == 0 else { return .refused(.unresolved) }
    let isHold = original.kind == .hold
    var left = original.approvedUnits
    if action == .refund {
      if isHold { left = completed }
      guard left > 0 else { return .refused(.nothingTaken) }
      left -= min(refunded, left)
    } else {
      guard isHold, left > 0, completed == 0 else { return .refused(.noOpenHold) }
    }
    guard let most = try? Money(units: left, original.amount.currency) else {
      return .refused(.tooMuch)
    }
    guard let asked else { return .allowed(most) }
    guard asked.currency == most.currency else { return .refused(.otherCurrency) }
    return asked.units <= left ? .allowed(asked) : .refused(.tooMuch)
  }
}
