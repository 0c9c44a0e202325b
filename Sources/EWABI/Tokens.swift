// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCoding
import EWCrypto
import EWExchange
import EWPayment
import EWTypes
import EWVault

/// A token as its line holds it: `Token.Buffer` in a `Parcel`.
private typealias SealedToken = Bytes<152>

/// Derives the token's `key` from a bank's master key, and sets its `counter` to 0. Fill in its
/// number, expiry and `sequence` first. Tokens with the same number need different sequence
/// numbers, or they get the same key.
///
/// Errors: EW_ERROR_KEY, EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH, EW_ERROR_DATE,
/// EW_ERROR_ARGUMENT.
@_cdecl("ew_token_issue")
public func ew_token_issue(
  _ masterKey: UnsafePointer<ew_key>?, _ token: UnsafeMutablePointer<ew_token>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (master, blank) = (try secret(masterKey), try Token(token))
    let key = Token.key(number: blank.card.number, sequence: blank.sequence, master: master)
    let issued = try Token(blank.card, sequence: blank.sequence, counter: 0, key: key)
    fillIn(try sizedStruct(token), with: ew_token(issued))
  }
}

/// Encrypts a token under a one-time password, and writes it as a line of text as ew_line_format()
/// does. The password, `rounds` and `entropy` are as for ew_vault_create(). Anyone who gets the
/// line can guess passwords offline, so use a long random one, and send it by another channel.
///
/// Errors: those of ew_vault_create() and of ew_token_issue().
@_cdecl("ew_token_format")
public func ew_token_format(
  _ token: UnsafePointer<ew_token>?, _ password: UnsafeRawPointer?, _ passwordLength: Int,
  _ rounds: UInt32, _ entropy: UnsafePointer<ew_key>?, _ text: UnsafeMutablePointer<CChar>?,
  _ capacity: Int, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (size, text) = (try output(size, clearedTo: 0), try bytes(text, capacity))
    let token = try Token(token)
    guard !isZero(token.key.span) else { throw .key }
    try withBuffer(SealedToken.self) { sealed throws(Failure) in
      try withBuffer(Token.Buffer.self) { contents throws(Failure) in
        var writer = ByteWriter(contents)
        token.write(to: &writer)
        try Parcel.seal(
          contents, under: Password(new: bytes(password, passwordLength)), rounds: rounds,
          entropy: secret(entropy), to: sealed)
      }
      size.pointee = try Line.write(.token, sealed, to: text)
    }
    guard size.pointee <= text.count else { throw .capacity }
  }
}

/// Reads a line from ew_token_format(), as ew_line_parse() does, and fills in `*token`. A wallet
/// must refuse a token whose number and sequence it already holds, or the counter would start
/// again.
///
/// Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_VAULT,
/// EW_ERROR_PASSWORD, EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_token_parse")
public func ew_token_parse(
  _ text: UnsafePointer<CChar>?, _ textLength: Int, _ password: UnsafeRawPointer?,
  _ passwordLength: Int, _ token: UnsafeMutablePointer<ew_token>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (token, line) = (try sizedStruct(token), try Line(bytes(text, textLength)))
    guard line.kind == .token else { throw .line }
    try withBuffer(SealedToken.self) { sealed throws(Failure) in
      guard try line.read(into: sealed) == sealed.count else { throw .lineDamaged }
      try withBuffer(Token.Buffer.self) { contents throws(Failure) in
        try Parcel.open(sealed, with: Password(bytes(password, passwordLength)), to: contents)
        fillIn(token, with: ew_token(try Token(contents)))
      }
    }
  }
}

/// Writes the input from which a key store, if it holds the token's key, derives a session key.
/// Have the store encrypt `*blocks` with AES-256 in ECB mode and no padding. The result is the
/// `session_key` for the token's next payment.
///
/// Errors: EW_ERROR_TOKEN_SPENT, and those of ew_token_issue().
@_cdecl("ew_token_session_blocks")
public func ew_token_session_blocks(
  _ token: UnsafePointer<ew_token>?, _ blocks: UnsafeMutablePointer<ew_key>?
) -> Int32 {
  secretly { () throws(Failure) in
    try aligned(blocks).pointee = ew_key(Token.sessionBlocks(counter: Token(token).nextCounter()))
  }
}

/// Verifies the cryptogram in a field 55, for a token's `number`, and fills in `*proof`.
///
/// With a null `claim` it checks the MAC alone, which is not enough to move money. With a claim,
/// the amount, currency, merchant, kind and date must also agree. Before it authorises, the bank
/// must still check that the proof's `sequence` is that of a live token, and that it has never seen
/// the proof's `counter` for that token.
///
/// Errors: EW_ERROR_EMV, EW_ERROR_CRYPTOGRAM, EW_ERROR_VERSION, EW_ERROR_OTHER_SALE,
/// EW_ERROR_CRYPTOGRAM_DATE, EW_ERROR_CARD_NUMBER, EW_ERROR_KEY, EW_ERROR_DATE, EW_ERROR_CLOCK,
/// EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT.
@_cdecl("ew_token_verify")
public func ew_token_verify(
  _ masterKey: UnsafePointer<ew_key>?, _ number: UnsafePointer<CChar>?, _ emv: UnsafeRawPointer?,
  _ emvLength: Int, _ claim: UnsafePointer<ew_claim>?, _ proof: UnsafeMutablePointer<ew_proof>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (out, field55) = (try sizedStruct(proof), try bytes(emv, emvLength))
    fillIn(out, with: ew_proof())
    let number = try Digits<19>(pasted: typed(number), mistake: .cardNumber, tooMany: .cardNumber)
    guard emvLength <= EW_EMV_MAX_SIZE else { throw .emv }
    let proof = try Proof(verifying: field55, number: number, master: secret(masterKey))
    if claim != nil {
      let claim = try sizedInput(claim).pointee
      guard claim.is_hold <= 1 else { throw .argument }
      try proof.check(
        units: claim.units, currency: claim.currency, isHold: claim.is_hold == 1,
        issuer: key(claim.certificate_issuer), merchantID: Text(string(claim.merchant_id)),
        today: Day(today: claim.today))
    }
    fillIn(out, with: ew_proof(proof))
  }
}

extension Token {
  @inline(never)
  init(_ pointer: UnsafePointer<ew_token>?) throws(Failure) {
    let token = try sizedInput(pointer).pointee
    let card = try Card(
      number: withString(in: token.number) { Digits(typed: $0) }, isToken: true,
      year: token.expiry_year, month: token.expiry_month, securityCode: Digits(),
      holder: Text())
    try self.init(
      card, sequence: token.sequence, counter: token.counter,
      key: unsafeBitCast(token.key, to: Bytes<32>.self))
  }
}

extension ew_token {
  fileprivate init(_ token: Token) {
    self.init()
    (sequence, counter, key) = (token.sequence, token.counter, ew_key(token.key))
    (expiry_year, expiry_month) = (token.card.year, token.card.month)
    fill(&number, count: token.card.number.count) { token.card.number.character($0) }
  }
}

extension ew_proof {
  fileprivate init(_ proof: Proof) {
    let covered = proof.cryptogram
    self.init(
      size: 0, day: covered.day.number, units: proof.units, currency: proof.currency,
      sequence: covered.sequence, counter: covered.counter, kind: covered.kind.rawValue,
      verification: covered.verification.rawValue, welcomes_partial: covered.welcomesPartial ? 1 : 0
    )
  }
}

// These are out of line to save stack: the card or token is popped before the reply is sealed.
extension Draft {
  mutating func pay(as approval: UnsafePointer<ew_approval>) throws(Failure) {
    let (card, emv, length) = (
      approval.pointee.card, approval.pointee.emv, approval.pointee.emv_length
    )
    if let token = approval.pointee.token {
      guard card == nil, emv == nil else { throw .argument }
      try pay(token: token, sessionKey: approval.pointee.session_key)
    } else if emv != nil || length != 0 {
      guard length <= EW_EMV_MAX_SIZE else { throw .emv }
      try pay(card: card, objects: bytes(emv, length))
    } else {
      try pay(card: card)
    }
  }

  @inline(never)
  mutating func pay(card: UnsafePointer<ew_card>?) throws(Failure) { try pay(with: Card(card)) }

  @inline(never)
  private mutating func pay(card: UnsafePointer<ew_card>?, objects: Region<UInt8>) throws(Failure) {
    try pay(with: Card(card), objects: objects)
  }

  @inline(never)
  mutating func pay(token: UnsafePointer<ew_token>?, sessionKey: UnsafePointer<ew_key>? = nil)
    throws(Failure)
  {
    try pay(with: Token(token), sessionKey: sessionKey == nil ? nil : secret(sessionKey))
  }
}

extension Approval {
  init(_ given: ew_approval) throws(Failure) {
    guard let verification = Cryptogram.Verification(rawValue: given.verification),
      given.welcomes_partial <= 1
    else { throw .argument }
    self.init()
    (chosen, country) = (try Money?(ifAny: given.chosen), given.country)
    (welcomesPartial, self.verification) = (given.welcomes_partial == 1, verification)
  }
}
