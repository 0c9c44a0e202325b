import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// An acquirer's answer, before validation.
public struct Answer {
  /// Nil if the answer's status is missing or unrecognised.
  public var kind: Outcome.Kind?
  public var responseCode: Region<UInt8>
  public var authorizationCode: Region<UInt8>
  public var text: Region<UInt8>
  /// Such as "20.00". Empty if the acquirer did not say.
  public var approvedAmount: Region<UInt8>
  /// The acquirer's reference for the payment.
  public var reference: Region<UInt8>

  public init(
    _ kind: Outcome.Kind?, responseCode: Region<UInt8>, authorizationCode: Region<UInt8>,
    text: Region<UInt8>, approvedAmount: Region<UInt8>, reference: Region<UInt8> = .empty
  ) {
    (self.kind, self.responseCode, self.authorizationCode) = (kind, responseCode, authorizationCode)
    (self.text, self.approvedAmount, self.reference) = (text, approvedAmount, reference)
  }
}

/// A payment's result as it is stored and shown. Its fields may be longer than those of an
/// `Outcome`, which must fit a frame.
public struct Ending {
  public static var textOnAir: Int { 84 }

  /// Nil while the payment is pending.
  public private(set) var kind: Outcome.Kind?
  /// Nil if the words are the acquirer's own.
  public private(set) var reason: Reason?
  public private(set) var responseCode: Phrase
  public private(set) var authorizationCode: Phrase
  public private(set) var reference: Phrase
  public private(set) var text: Phrase
  /// In minor units. Only a partial approval has it.
  public private(set) var partialUnits: UInt64 = 0
  /// The host could not store it.
  public internal(set) var isUnstored = false

  init(textCapacity: Int, in arena: inout Arena) {
    responseCode = Phrase(in: arena.take(16))
    authorizationCode = Phrase(in: arena.take(64))
    reference = Phrase(in: arena.take(64))
    text = Phrase(in: arena.take(textCapacity + 1))
  }

  @inline(never)
  mutating func clear() {
    (kind, reason, isUnstored, partialUnits) = (nil, nil, false, 0)
    responseCode.clear()
    authorizationCode.clear()
    reference.clear()
    text.clear()
  }

  @inline(never)
  mutating func set(_ reason: Reason) {
    clear()
    (kind, self.reason) = (reason.kind, reason)
    responseCode.append(reason.responseCode)
    if reason == .trial { authorizationCode.append("NOPAY") }
    text.append(reason.sentence)
  }

  mutating func set(_ reason: Reason, details: Region<UInt8>, hiding card: Card?) {
    set(reason)
    if details.count > 0 { text.append(": ") }
    text.append(details, hiding: card)
  }

  /// Takes an outcome that was heard, or that the terminal or wallet decided itself.
  @inline(never)
  mutating func set(_ outcome: Outcome) {
    clear()
    outcome.responseCode.withBytes { responseCode.append(clean: $0) }
    outcome.authorizationCode.withBytes { authorizationCode.append(clean: $0) }
    outcome.text.withBytes { text.append(clean: $0) }
    outcome.reference.withBytes { reference.append(clean: $0) }
    (kind, reason) = (outcome.kind, Reason(startOf: text.bytes))
    partialUnits = outcome.approvedUnits
  }

  /// Takes an acquirer's answer. An approval of less than was asked is partial, if that was
  /// allowed. Any other mismatch makes the payment unknown, for a clerk or a person to settle,
  /// because money has moved but the sale is not paid.
  @inline(never)
  mutating func set(_ answer: Answer, asked: Money, allowsPartial: Bool, hiding card: Card?) {
    clear()
    kind = answer.kind
    responseCode.append(answer.responseCode, hiding: card, isCode: true)
    var details = answer.text
    if kind == nil || kind == .notCharged {
      reason = .unclear
    } else if kind != .declined, kind != .unknown {
      // The status or the response code may say "in part", and the amount must then agree.
      let partialCode = Region(text: Outcome.Kind.partial.usualResponseCode)
      let code = responseCode.bytes
      let saysPartial = kind == .partial || isEqual(code.span, partialCode.span)
      let stated = Money(stated: answer.approvedAmount.trimmed, asked.currency)
      if allowsPartial, let stated, stated.units < asked.units {
        (kind, partialUnits) = (.partial, stated.units)
      } else if stated == asked || (answer.approvedAmount.count == 0 && !saysPartial) {
        kind = .approved
      } else {
        (reason, details) = (.otherAmount, answer.approvedAmount)
      }
    }
    if let reason {
      kind = reason.kind
      text.append(reason.sentence)
      if details.count > 0 { text.append(": ") }
    }
    text.append(details, hiding: card)
    authorizationCode.append(answer.authorizationCode, hiding: card, isCode: true)
    reference.append(answer.reference, hiding: card, isCode: true)
    guard let kind else { return }
    if responseCode.bytes.count == 0 { responseCode.append(kind.usualResponseCode) }
    if kind.isApproved, authorizationCode.bytes.count == 0 { authorizationCode.append("-") }
  }

  /// Encodes the outcome for the wallet. A code that does not fit is left out rather than
  /// truncated. `buffer` must be zero.
  @inline(never)
  func writtenForTheAir(to buffer: Region<UInt8>) -> Region<UInt8> {
    let (kind, reference) = (kind ?? .unknown, reference.code(of: 1, to: 12) ?? .empty)
    let response = responseCode.code(of: 2, to: 2) ?? Region(text: kind.usualResponseCode)
    let authorization =
      authorizationCode.code(of: 1, to: 6) ?? Region(text: kind.isApproved ? "-" : "")
    return withBuffer(Bytes<85>.self) { scratch in
      var short = Phrase(in: scratch.prefix(Outcome.textRoom(kind, reference: reference.count) + 1))
      short.append(clean: text.bytes)
      return Outcome.write(
        kind, response, authorization, text: short.bytes, reference: reference,
        approvedUnits: partialUnits, to: buffer)
    }
  }
}

extension Money {
  /// An acquirer's amount: ASCII digits with at most one decimal mark, never grouped or rounded.
  fileprivate init?(stated text: Region<UInt8>, _ currency: Currency) {
    var (units, missing, hasMark) = (UInt64(0), currency.exponent, false)
    for i in text.indices {
      let digit = UInt32(text[i] &- 0x30)
      // A comma before three digits would be a thousands mark.
      if !hasMark, text[i] == 0x2E || (text[i] == 0x2C && text.count - i <= 3) {
        hasMark = true
      } else if hasMark, missing == 0 {
        guard digit == 0 else { return nil }
      } else {
        guard digit <= 9, units <= Self.maxUnits else { return nil }
        units = units &* 10 &+ digit.wide
        if hasMark { missing -= 1 }
      }
    }
    for _ in 0..<missing { units &*= 10 }
    try? self.init(units: units, currency)
  }
}
