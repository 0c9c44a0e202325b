import EWBase
import EWCrypto
import EWPayment

/// What a till, a payer or a clerk needs its host to do next. The first six are questions: the sale
/// goes on only when the host has replied.
public enum Step {
  /// Hand over the earlier payments.
  case recall
  /// Write the payment so that it survives a power cut.
  case store
  /// Ask the cashier or the payer to confirm. For a payer the time is 0, meaning until the offer
  /// ends.
  case confirm(milliseconds: UInt32)
  case authorize(milliseconds: UInt32)
  /// Ask the acquirer for a completion, a refund or a reversal.
  case followUp(milliseconds: UInt32)
  /// Ask the secure element for X25519 of its static key with this public key.
  case agree(Bytes<32>)
  case offer
  case listening
  case sending
  /// The till has the card, and is asking its acquirer.
  case waiting
  /// A payment that was interrupted by a restart now has its outcome. It was not the payment that
  /// is wanted now, so the payer goes on listening.
  case resumed
  case ended
  /// No wallet is asking any more.
  case quiet
  /// A clerk has bookings open, and will try them again.
  case pausing(milliseconds: UInt32)
  /// The sale's keys are wiped, or a clerk has nothing left to do.
  case finished
}

/// A payment in the host's history.
public struct PastPayment {
  /// The host's id for it, which is never 0.
  public let id: UInt64
  /// Nil while it is pending.
  public let kind: Outcome.Kind?

  public init(id: UInt64, kind: Outcome.Kind?) { (self.id, self.kind) = (id, kind) }

  /// Whether money may have moved. A payment that was left pending counts as unknown.
  var isOpen: Bool { kind == nil || kind == .unknown }
}

/// The latest step, and the host's reply to it. Each step has a number, so that a reply that comes
/// too late cannot be taken for the next one's.
public struct Question {
  public private(set) var number: UInt32 = 0
  private(set) var reply: Bool?
  private var askedAt: UInt32 = 0

  mutating func ask(now: UInt32) { (number, reply, askedAt) = (number &+ 1, nil, now) }

  /// Milliseconds. A clock that is set back reads as a very long time.
  func age(now: UInt32) -> UInt32 { now &- askedAt }

  func isOpen(_ step: UInt32) -> Bool { step == number && reply == nil }

  mutating func close(_ step: UInt32, with yes: Bool) throws(Failure) {
    guard isOpen(step) else { throw .order }
    reply = yes
  }
}
