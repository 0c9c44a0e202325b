// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWExchange
import EWPayment
import EWTypes

/// Reads an amount as people type it, such as "12.5", "12,50 €" or "1,234.50", in any script's
/// digits. The currency is three ISO 4217 letters, in either case. Nothing is ever rounded.
///
/// Errors: EW_ERROR_CURRENCY, EW_ERROR_AMOUNT, EW_ERROR_TOO_PRECISE, EW_ERROR_OTHER_CURRENCY,
/// EW_ERROR_TEXT_TOO_LONG from 256 bytes, and EW_ERROR_AMBIGUOUS for "1,234" or "1500,000" in EUR.
@_cdecl("ew_money_parse")
public func ew_money_parse(
  _ amount: UnsafePointer<CChar>?, _ currency: UnsafePointer<CChar>?,
  _ money: UnsafeMutablePointer<ew_money>?
) -> Int32 {
  result { () throws(Failure) in
    let money = try output(money, clearedTo: ew_money())
    money.pointee = try ew_money(Money(typed: typed(amount), Currency(code: string(currency))))
  }
}

/// Writes an amount as a string such as "12.50 EUR". `*size` is set to its bytes with the final 0,
/// also when they do not fit; EW_MONEY_TEXT_MAX_SIZE are enough.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_CURRENCY, EW_ERROR_AMOUNT.
@_cdecl("ew_money_format")
public func ew_money_format(
  _ money: UnsafePointer<ew_money>?, _ text: UnsafeMutablePointer<CChar>?, _ capacity: Int,
  _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (size, text) = (try output(size, clearedTo: 0), try bytes(text, capacity))
    let money = try Money(money)
    try withBuffer(Bytes<20>.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      money.write(to: &writer)
      size.pointee = writer.written.count + 1
      guard size.pointee <= text.count else { throw .capacity }
      text.copy(from: buffer.prefix(size.pointee))
    }
  }
}

/// Reads a card's number and security code as people type or paste them, in any script's digits,
/// into the card's `number` and `security_code` as ASCII digits. The code may be empty.
///
/// Errors: EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH beyond 19 digits, EW_ERROR_SECURITY_CODE,
/// EW_ERROR_TEXT_TOO_LONG from 256 bytes. The card is then as it was.
@_cdecl("ew_card_parse_digits")
public func ew_card_parse_digits(
  _ number: UnsafePointer<CChar>?, _ security_code: UnsafePointer<CChar>?,
  _ card: UnsafeMutablePointer<ew_card>?
) -> Int32 {
  secretly { () throws(Failure) in
    let card = try sizedStruct(card)
    let number = try Digits<19>(pasted: typed(number), mistake: .cardNumber, tooMany: .cardLength)
    let code = try Digits<4>(
      pasted: typed(security_code), mistake: .securityCode, tooMany: .securityCode)
    (card.pointee.number, card.pointee.security_code) = (ew_card().number, ew_card().security_code)
    fill(&card.pointee.number, count: number.count) { number.character($0) }
    fill(&card.pointee.security_code, count: code.count) { code.character($0) }
  }
}

/// Reads an expiry as people type it, such as "04/29", "4/2029", "0429" or "2029-04", into the
/// card's `expiry_year` and `expiry_month`.
///
/// Errors: EW_ERROR_DATE, EW_ERROR_TEXT_TOO_LONG from 256 bytes.
@_cdecl("ew_card_parse_expiry")
public func ew_card_parse_expiry(
  _ text: UnsafePointer<CChar>?, _ card: UnsafeMutablePointer<ew_card>?
)
  -> Int32
{
  result { () throws(Failure) in
    let card = try sizedStruct(card)
    (card.pointee.expiry_year, card.pointee.expiry_month) = try Card.expiry(typed: typed(text))
  }
}

/// Checks a card's digits, length for its brand, security code and expiry, and fills in `*label`.
/// The label is also filled in for EW_ERROR_CARD_EXPIRED. A card is valid through the last day of
/// its month.
///
/// Errors: EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH, EW_ERROR_SECURITY_CODE,
/// EW_ERROR_CARD_EXPIRED, EW_ERROR_DATE, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT.
@_cdecl("ew_card_check")
public func ew_card_check(
  _ card: UnsafePointer<ew_card>?, _ today: UInt32, _ label: UnsafeMutablePointer<ew_card_label>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (label, today, card) = (try sizedStruct(label), try Day(today: today), try Card(card))
    fillIn(label, with: ew_card_label(card.label))
    try card.check(today: today)
  }
}

/// A C string that a person typed, whose digits may take four bytes each.
func typed(_ text: UnsafePointer<CChar>?) throws(Failure) -> Region<UInt8> {
  try string(text, limit: TypedText.maxBytes)
}
