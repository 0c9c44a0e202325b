/// Why a call was refused. Everything in this module throws this type, and nothing else.
///
///     do { try card.check(today: today) } catch EWalletError.cardExpired { ... }
///
/// Two errors are equal if their codes are, whatever their descriptions.
public struct EWalletError: Error, Equatable, Sendable, CustomStringConvertible {
  /// One of the `EW_ERROR_` codes of ewallet.h.
  public let code: Int32
  /// The cause in English, for a log or a person. It never quotes a secret.
  public let description: String

  /// The error for a negative result of the C interface.
  public init(code: Int32) { self.init(code, String(cString: ew_strerror(code))) }

  init(_ code: Int32, _ description: String) {
    self.code = code
    self.description = description
  }

  /// `subject` says which input is at fault, such as "the sale id".
  init(code: Int32, about subject: String) {
    self.init(code, "\(subject): \(Self(code: code))")
  }

  public static func == (one: Self, other: Self) -> Bool { one.code == other.code }

  /// Allows patterns such as `catch EWalletError.cardExpired`.
  public static func ~= (pattern: Self, error: any Error) -> Bool { error as? Self == pattern }
}

// The errors that a program may want to tell apart. ewallet.h says what each of them means.
extension EWalletError {
  public static let argument = Self(code: EW_ERROR_ARGUMENT)
  public static let profile = Self(code: EW_ERROR_PROFILE)
  public static let rate = Self(code: EW_ERROR_RATE)
  public static let band = Self(code: EW_ERROR_BAND)
  public static let empty = Self(code: EW_ERROR_EMPTY)
  public static let tooLong = Self(code: EW_ERROR_TOO_LONG)
  public static let silence = Self(code: EW_ERROR_SILENCE)
  public static let clipping = Self(code: EW_ERROR_CLIPPING)
  public static let damaged = Self(code: EW_ERROR_DAMAGED)
  public static let noFrame = Self(code: EW_ERROR_NO_FRAME)
  public static let incomplete = Self(code: EW_ERROR_INCOMPLETE)

  public static let notAKey = Self(code: EW_ERROR_NOT_A_KEY)
  public static let notADigit = Self(code: EW_ERROR_NOT_A_DIGIT)
  public static let cutShort = Self(code: EW_ERROR_CUT_SHORT)
  public static let garbled = Self(code: EW_ERROR_GARBLED)
  public static let checksum = Self(code: EW_ERROR_CHECKSUM)

  public static let key = Self(code: EW_ERROR_KEY)
  public static let version = Self(code: EW_ERROR_VERSION)
  public static let certificate = Self(code: EW_ERROR_CERTIFICATE)
  public static let untrusted = Self(code: EW_ERROR_UNTRUSTED)
  public static let certificateExpired = Self(code: EW_ERROR_CERTIFICATE_EXPIRED)
  public static let application = Self(code: EW_ERROR_APPLICATION)
  public static let text = Self(code: EW_ERROR_TEXT)
  public static let textTooLong = Self(code: EW_ERROR_TEXT_TOO_LONG)
  public static let date = Self(code: EW_ERROR_DATE)
  public static let clock = Self(code: EW_ERROR_CLOCK)
  public static let line = Self(code: EW_ERROR_LINE)
  public static let lineDamaged = Self(code: EW_ERROR_LINE_DAMAGED)
  public static let revoked = Self(code: EW_ERROR_REVOKED)
  public static let revocations = Self(code: EW_ERROR_REVOCATIONS)
  public static let olderRevocations = Self(code: EW_ERROR_OLDER_REVOCATIONS)

  public static let currency = Self(code: EW_ERROR_CURRENCY)
  public static let amount = Self(code: EW_ERROR_AMOUNT)
  public static let ambiguous = Self(code: EW_ERROR_AMBIGUOUS)
  public static let otherCurrency = Self(code: EW_ERROR_OTHER_CURRENCY)
  public static let tooPrecise = Self(code: EW_ERROR_TOO_PRECISE)
  public static let cardNumber = Self(code: EW_ERROR_CARD_NUMBER)
  public static let cardLength = Self(code: EW_ERROR_CARD_LENGTH)
  public static let securityCode = Self(code: EW_ERROR_SECURITY_CODE)
  public static let cardExpired = Self(code: EW_ERROR_CARD_EXPIRED)
  public static let counter = Self(code: EW_ERROR_COUNTER)
  public static let order = Self(code: EW_ERROR_ORDER)
  public static let offerGone = Self(code: EW_ERROR_OFFER_GONE)
  public static let offerTooLong = Self(code: EW_ERROR_OFFER_TOO_LONG)
  public static let limit = Self(code: EW_ERROR_LIMIT)

  public static let emv = Self(code: EW_ERROR_EMV)
  public static let cryptogram = Self(code: EW_ERROR_CRYPTOGRAM)
  public static let otherSale = Self(code: EW_ERROR_OTHER_SALE)
  public static let cryptogramDate = Self(code: EW_ERROR_CRYPTOGRAM_DATE)
  public static let tokenSpent = Self(code: EW_ERROR_TOKEN_SPENT)

  public static let password = Self(code: EW_ERROR_PASSWORD)
  public static let passwordTooShort = Self(code: EW_ERROR_PASSWORD_TOO_SHORT)
  public static let vault = Self(code: EW_ERROR_VAULT)

  public static let ownKey = Self(code: EW_ERROR_OWN_KEY)
  public static let pairingKey = Self(code: EW_ERROR_PAIRING_KEY)
  public static let contact = Self(code: EW_ERROR_CONTACT)
  public static let alphabet = Self(code: EW_ERROR_ALPHABET)
  public static let noteTooLong = Self(code: EW_ERROR_NOTE_TOO_LONG)
  public static let noteCutShort = Self(code: EW_ERROR_NOTE_CUT_SHORT)
  public static let noteExcess = Self(code: EW_ERROR_NOTE_EXCESS)
  public static let noteCharacter = Self(code: EW_ERROR_NOTE_CHARACTER)
  public static let noteRange = Self(code: EW_ERROR_NOTE_RANGE)
}
