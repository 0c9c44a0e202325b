/// The lines that a gateway is given, as docs/merchant.md describes them.
enum GatewayRequest {
  /// A sale by card, which every gateway takes.
  static func version1(_ offer: Offer, _ card: Card) -> [JSON.Field] {
    [
      ("version", .integer(1)), ("sale_id", .text(offer.saleID)),
      ("reference", .text(offer.reference)), ("idempotency_key", .text(offer.idempotencyKey)),
    ] + fields(of: offer.amount) + [
      ("merchant", .text(offer.merchant.name)), ("merchant_id", .text(offer.merchant.merchantID)),
      ("terminal_id", .text(offer.merchant.terminalID)),
    ] + fields(of: card).map { ("card_" + $0.key, $0.value) }
  }

  static func version2(_ attempt: Till.Attempt, of row: PaymentRow) -> [JSON.Field] {
    let offer = attempt.offer
    return head(action(of: row), key: offer.idempotencyKey, offer.amount, of: row) + [
      ("tip", JSON(offer.tip?.decimal)), ("allows_partial", .flag(attempt.allowsPartial)),
      ("card", object(attempt.card, emv: attempt.emv)), ("original", .null),
    ]
  }

  static func version2(_ job: Clerk.Job, of original: PaymentRow, card: Card?) -> [JSON.Field] {
    // A dash is stored for an approval that came with no code.
    let code = original.authorizationCode == "-" ? "" : original.authorizationCode
    let earlier = JSON.object([
      ("action", .text(action(of: original))), ("idempotency_key", JSON(original.idempotencyKey)),
      ("acquirer_reference", optional(original.acquirerReference)),
      ("authorization_code", optional(code)),
    ])
    return head(job.action.rawValue, key: job.idempotencyKey, job.amount, of: original) + [
      ("tip", .null), ("allows_partial", .flag(false)),
      ("card", card.map { object($0, emv: nil) } ?? .null), ("original", earlier),
    ]
  }

  /// The fields that begin every request of version 2. The amount and the card are nested, so that
  /// a gateway of version 1 fails instead of charging.
  private static func head(_ action: String, key: String, _ amount: Money, of row: PaymentRow)
    -> [JSON.Field]
  {
    [
      ("version", .integer(2)), ("action", .text(action)), ("idempotency_key", .text(key)),
      ("sale_id", .text(row.saleID)), ("reference", .text(row.reference)),
      ("merchant", .text(row.merchant)), ("merchant_id", .text(row.merchantID)),
      ("terminal_id", .text(row.terminalID)), ("money", .object(fields(of: amount))),
    ]
  }

  private static func action(of row: PaymentRow) -> String { row.kind == .hold ? "hold" : "sale" }

  private static func object(_ card: Card, emv: [UInt8]?) -> JSON {
    .object(fields(of: card) + [("emv", JSON(emv.map { hex($0) }))])
  }

  private static func fields(of amount: Money) -> [JSON.Field] {
    [
      ("amount", .text(amount.decimal)), ("minor_units", .integer(Int(amount.units))),
      ("currency", .text(amount.currencyCode)),
      ("currency_number", .integer(amount.currencyNumber)),
    ]
  }

  private static func fields(of card: Card) -> [JSON.Field] {
    [
      ("brand", .text(card.label.brand)), ("number", .text(card.number)),
      ("is_token", .flag(card.isToken)), ("expiry_month", .integer(card.expiryMonth)),
      ("expiry_year", .integer(card.expiryYear)), ("holder", optional(card.holder)),
      ("security_code", optional(card.securityCode)),
    ]
  }

  private static func optional(_ text: String) -> JSON { text.isEmpty ? .null : .text(text) }
}
