/// Why a payment ended as it did, when the library decided that and not an acquirer. Translate the
/// ones that you know, and show the outcome's text for any other.
public struct Reason: Hashable, Sendable, CustomStringConvertible {
  /// One of the `EW_REASON_` codes of ewallet.h, which says what each of them means.
  public let code: UInt32

  /// In English. It never changes, so it is also the text that is stored.
  public var description: String { String(cString: ew_reason_text(code)) }
}

extension Reason {
  /// The reason of a stored payment, from its text. Nil for an acquirer's own words.
  public init?(storedText: String) {
    code = ew_reason_of(storedText)
    if code == 0 { return nil }
  }

  // From a till, once it has a card.
  public static let trial = Self(code: EW_REASON_TRIAL)
  public static let cardExpired = Self(code: EW_REASON_CARD_EXPIRED)
  public static let cardInvalid = Self(code: EW_REASON_CARD_INVALID)
  public static let cashierDeclined = Self(code: EW_REASON_CASHIER_DECLINED)
  public static let cashierLate = Self(code: EW_REASON_CASHIER_LATE)
  public static let tillUnrecorded = Self(code: EW_REASON_TILL_UNRECORDED)
  public static let tillSlow = Self(code: EW_REASON_TILL_SLOW)
  public static let notSent = Self(code: EW_REASON_NOT_SENT)
  public static let repeated = Self(code: EW_REASON_REPEATED)
  public static let acquirerLate = Self(code: EW_REASON_ACQUIRER_LATE)
  public static let unclear = Self(code: EW_REASON_UNCLEAR)
  public static let tillStopped = Self(code: EW_REASON_TILL_STOPPED)
  public static let otherAmount = Self(code: EW_REASON_OTHER_AMOUNT)
  public static let tokensOff = Self(code: EW_REASON_TOKENS_OFF)
  public static let tokenDate = Self(code: EW_REASON_TOKEN_DATE)
  public static let outcomeUnrecorded = Self(code: EW_REASON_OUTCOME_UNRECORDED)

  // From a payer, once it has sealed a card.
  public static let stoppedUnsent = Self(code: EW_REASON_STOPPED_UNSENT)
  public static let offerEnded = Self(code: EW_REASON_OFFER_ENDED)
  public static let notTaken = Self(code: EW_REASON_NOT_TAKEN)
  public static let walletUnrecorded = Self(code: EW_REASON_WALLET_UNRECORDED)
  public static let stoppedSending = Self(code: EW_REASON_STOPPED_SENDING)
  public static let unheard = Self(code: EW_REASON_UNHEARD)
  public static let unreadable = Self(code: EW_REASON_UNREADABLE)
  public static let walletStopped = Self(code: EW_REASON_WALLET_STOPPED)

  // Before there is a card. Nothing is charged, and nothing is stored.
  public static let cancelled = Self(code: EW_REASON_CANCELLED)
  public static let nobodyPaid = Self(code: EW_REASON_NOBODY_PAID)
  public static let alreadyPaid = Self(code: EW_REASON_ALREADY_PAID)
  public static let unresolved = Self(code: EW_REASON_UNRESOLVED)
  public static let historyUnread = Self(code: EW_REASON_HISTORY_UNREAD)
  public static let noTill = Self(code: EW_REASON_NO_TILL)
  public static let offerRefused = Self(code: EW_REASON_OFFER_REFUSED)
  public static let payerDeclined = Self(code: EW_REASON_PAYER_DECLINED)
  public static let outOfBounds = Self(code: EW_REASON_OUT_OF_BOUNDS)

  // From a clerk. Except for the first two, these mean that nothing was stored or sent.
  public static let reversing = Self(code: EW_REASON_REVERSING)
  public static let reversed = Self(code: EW_REASON_REVERSED)
  public static let noSuchPayment = Self(code: EW_REASON_NO_SUCH_PAYMENT)
  public static let noFollowUps = Self(code: EW_REASON_NO_FOLLOW_UPS)
  public static let nothingTaken = Self(code: EW_REASON_NOTHING_TAKEN)
  public static let noOpenHold = Self(code: EW_REASON_NO_OPEN_HOLD)
  public static let tooMuch = Self(code: EW_REASON_TOO_MUCH)
  public static let otherCurrency = Self(code: EW_REASON_OTHER_CURRENCY)
}
