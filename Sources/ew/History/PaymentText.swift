/// How a payment is shown to people and scripts.
extension Stored<PaymentRow> {
  static let headings = ["ID", "TIME", "AMOUNT", "STATUS", "CARD", "MERCHANT"]

  /// A line of the list, under `headings`.
  var cells: [String] {
    [
      "\(id)", value.time.dateAndTime, value.amountText, statusText, value.cardText,
      value.merchant,
    ]
    .map { printable(Array($0.utf8)) }
  }

  var details: String {
    let lines: KeyValuePairs = [
      "Payment": "\(id)", "Time": value.time.dateAndTime, "Amount": value.amountText,
      "Of which tip": tipShown?.description ?? "",
      "Status": statusText, "Merchant": value.merchant, "Card": value.cardText,
      "Merchant id": value.merchantID, "Sale": value.saleID, "Reference": value.reference,
      "Response": value.responseCode, "Authorisation": value.authorizationCode,
      "Acquirer ref.": value.acquirerReference,
      value.approved != nil && value.settled == nil ? "Receipt" : "Reason": value.text,
      "Settled": value.settled?.dateAndTime ?? "", "Note": value.note,
    ]
    let rows = lines.flatMap { label, text in
      text.split(separator: "\n").enumerated().map {
        [$0 == 0 ? label : "", printable(Array($1.utf8))]
      }
    }
    return String(table(rows).dropLast())
  }

  var json: KeyValuePairs<String, JSON> {
    [
      "id": .integer(id), "time": .text(value.time.stamp), "status": .text(value.status.rawValue),
      "amount": .text(value.signedDecimal), "currency": .text(value.amount.currencyCode),
      "units": .integer(value.sign * Int(value.amount.units)), "merchant": .text(value.merchant),
      "merchant_id": .text(value.merchantID), "terminal_id": .text(value.terminalID),
      "sale_id": .text(value.saleID), "reference": .text(value.reference),
      "brand": .text(value.brand), "card": .text(value.card),
      "response_code": .text(value.responseCode),
      "authorization_code": .text(value.authorizationCode), "text": .text(value.text),
      "gateway": value.hasGateway.map(JSON.flag) ?? .null,
      "settled": value.settled.map { .text($0.stamp) } ?? .null, "note": .text(value.note),
      "action": .text(value.action.rawValue), "kind": .text(value.kind.rawValue),
      "original_id": JSON(value.originalID), "tip": JSON(value.tip?.decimal),
      "approved": JSON(value.approved?.decimal), "takings": JSON(takingsText),
      "acquirer_reference": .text(value.acquirerReference),
    ]
  }

  /// A partial approval pays for the goods first, and so has less of the tip, or none.
  private var tipShown: Money? {
    guard value.status == .partial else { return value.tip }
    return takings.flatMap { value.amount.with(units: UInt64($0.tip)) }
  }

  private var takings: (units: Int64, tip: Int64)? {
    var booking = booking
    booking.id = max(booking.id, 1)  // the core needs an id, and an unstored row has 0
    return try? booking.takings()
  }

  /// What the row adds to a till's takings. Nil in a wallet.
  var takingsText: String? {
    guard let hasGateway = value.hasGateway, let units = takings?.units else { return nil }
    return decimal(hasGateway ? units : 0, exponent: value.amount.exponent)
  }

  var statusText: String {
    switch value.status {
    case .pending: "under way"
    case .notCharged: "not charged"
    case .declined: "declined"
    case .approved, .partial, .unknown:
      (value.status == .approved && value.kind == .hold ? "held" : value.status.rawValue)
        + (value.hasGateway == false ? " (no money moved)" : "")
    }
  }
}

/// Formats minor units as a decimal. Unlike `Money`, it takes zero and negative numbers.
func decimal(_ units: some BinaryInteger, exponent: Int) -> String {
  let digits = String(units.magnitude)
  let padded = String(repeating: "0", count: max(0, exponent + 1 - digits.count)) + digits
  let number = exponent == 0 ? padded : "\(padded.dropLast(exponent)).\(padded.suffix(exponent))"
  return (units < 0 ? "-" : "") + number
}

extension Offer {
  var amountText: String { (kind == .hold || kind == .open ? "up to " : "") + amount.description }

  /// What a till asks for, before the payer has chosen.
  var request: String {
    switch kind {
    case .plain: amountText
    case .tip: "\(amountText), and any tip"
    case .open: "an amount of your choice, \(amountText)"
    case .hold: "\(amountText), to be taken later"
    }
  }
}

extension PaymentRow {
  /// A refund's amount is below zero, so that whatever adds up amounts takes it away.
  var sign: Int { action == .refund ? -1 : 1 }
  var signedDecimal: String { (sign < 0 ? "-" : "") + amount.decimal }

  var amountText: String {
    let part = status == .partial ? approvedPart.map { "\($0.decimal) of " } : nil
    let origin = originalID.map { " (\(action) of \($0))" }
    return (kind == .hold ? "up to " : "") + (part ?? "")
      + "\(signedDecimal) \(amount.currencyCode)"
      + (origin ?? "")
  }

  var cardText: String { cardName(brand: brand, masked: card) + (isToken ? " (token)" : "") }
}

extension CardLabel {
  var shown: String { cardName(brand: brand, masked: masked) }
}

/// The brand and the masked number. An unknown scheme's brand is "Card", which is left out because
/// it would only repeat the heading.
private func cardName(brand: String, masked: String) -> String {
  [brand == "Card" ? "" : brand, masked].filter { !$0.isEmpty }.joined(separator: " ")
}
