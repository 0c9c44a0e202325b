import EWBase
import EWCrypto

/// Why a payment ended as it did, when the library decided that and not an acquirer. The raw values
/// are the C interface's `EW_REASON_` codes.
///
/// On the air and in storage a reason is its English sentence, which every release can show. So a
/// sentence never changes.
public enum Reason: UInt32, Sendable, BitwiseCopyable {
  // From a till, once it has a card.
  case trial = 1
  case cardExpired, cardInvalid, cashierDeclined, cashierLate, tillUnrecorded, tillSlow, notSent
  case repeated, acquirerLate, unclear, tillStopped, otherAmount
  // From a wallet, once it has sealed a card.
  case stoppedUnsent, offerEnded, notTaken, walletUnrecorded, stoppedSending, unheard, unreadable
  case walletStopped
  // Before there is a card.
  case cancelled, nobodyPaid, alreadyPaid, unresolved, historyUnread, noTill, offerRefused
  case payerDeclined, outOfBounds
  // From a till, about tokens and about an outcome that could not be stored.
  case tokensOff, tokenDate, outcomeUnrecorded
  // From a clerk.
  case reversing, reversed, noSuchPayment, noFollowUps, nothingTaken, noOpenHold, tooMuch
  case otherCurrency

  /// The reason that a text begins with. A colon and details may follow it.
  public init?(startOf text: Region<UInt8>) {
    var number: UInt32 = 1
    while let reason = Reason(rawValue: number) {
      let sentence = Region(text: reason.sentence)
      let rest = text.dropFirst(sentence.count)
      if isEqual(text.prefix(sentence.count).span, sentence.span),
        rest.count == 0 || rest[0] == UInt8(ascii: ":")
      {
        self = reason
        return
      }
      number += 1
    }
    return nil
  }

  public var kind: Outcome.Kind {
    switch self {
    case .trial: .approved
    case .cardExpired, .cardInvalid, .cashierDeclined, .cashierLate, .tillUnrecorded, .tillSlow,
      .notSent, .repeated, .tokensOff, .tokenDate:
      .declined
    case .acquirerLate, .unclear, .tillStopped, .otherAmount, .stoppedSending, .unheard,
      .unreadable, .walletStopped, .outcomeUnrecorded, .reversing:
      .unknown
    default: .notCharged
    }
  }

  /// ISO 8583's field 39. Only a till's answer has one.
  public var responseCode: StaticString {
    switch self {
    case .cardExpired: "54"
    case .cardInvalid, .tokensOff: "14"
    case .tokenDate: "12"
    case .repeated: "94"
    case .tillUnrecorded, .tillSlow, .notSent, .outcomeUnrecorded: "96"
    default: rawValue <= Reason.otherAmount.rawValue ? kind.usualResponseCode : ""
    }
  }

  public var sentence: StaticString {
    switch self {
    case .trial: "No money moved: this till has no gateway"
    case .cardExpired: "The card has expired"
    case .cardInvalid: "The card is not valid"
    case .cashierDeclined: "Declined by the cashier"
    case .cashierLate: "The cashier did not confirm in time"
    case .tillUnrecorded: "The till could not record the payment. No money moved"
    case .tillSlow: "The till was too slow to ask its gateway. No money moved"
    case .notSent: "The till could not start its gateway. No money moved"
    case .repeated: "Another payment of this sale came first"
    case .acquirerLate: "The acquirer did not answer in time"
    case .unclear: "The gateway gave no clear answer"
    case .tillStopped: "The gateway was stopped at the till"
    case .otherAmount: "The acquirer approved another amount"
    case .stoppedUnsent: "Stopped before the card was sent"
    case .offerEnded: "The offer ended before the card was sent"
    case .notTaken: "The terminal did not take this card"
    case .walletUnrecorded: "The payment could not be recorded, so no card was sent"
    case .stoppedSending: "Stopped before the terminal answered"
    case .unheard: "The terminal's answer was not heard"
    case .unreadable: "The terminal's answer could not be read"
    case .walletStopped: "The wallet stopped while paying"
    case .cancelled: "Cancelled"
    case .nobodyPaid: "Nobody paid in time"
    case .alreadyPaid: "This sale has been paid already"
    case .unresolved: "An earlier payment is still unknown"
    case .historyUnread: "The earlier payments could not be read"
    case .noTill: "No till was heard"
    case .offerRefused: "An offer was refused"
    case .payerDeclined: "You declined, and no card was sent"
    case .outOfBounds: "The till asked for another amount"
    case .tokensOff: "This till does not take tokens"
    case .tokenDate: "The wallet's clock and the till's give different dates"
    case .outcomeUnrecorded: "The till could not record the outcome"
    case .reversing: "Being reversed"
    case .reversed: "Reversed. No money moved"
    case .noSuchPayment: "There is no such payment"
    case .noFollowUps: "The payment's gateway takes only sales"
    case .nothingTaken: "The payment has taken no money"
    case .noOpenHold: "The payment is not an open hold"
    case .otherCurrency: "The payment is in another currency"
    case .tooMuch: "That is more than is left of the payment"
    }
  }
}
