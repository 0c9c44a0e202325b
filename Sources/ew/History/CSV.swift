/// Payments for a spreadsheet: RFC 4180, in UTF-8 with a byte-order mark.
struct CSV {
  /// For the spreadsheets of countries that write 12,50, which also expect semicolons.
  let hasDecimalComma: Bool

  var header: String {
    "\u{FEFF}"
      + line([
        "id", "time", "status", "amount", "currency", "merchant", "card", "merchant_id", "sale_id",
        "reference", "response_code", "authorization_code", "text", "settled", "note", "action",
        "kind", "original_id", "tip", "approved", "takings", "acquirer_reference",
      ])
  }

  func line(for payment: PaymentHistory.Entry) -> String {
    let row = payment.value
    let codes = [
      row.merchantID, row.saleID, row.reference, row.responseCode, row.authorizationCode,
    ]
    let card = [row.brand, row.card].filter { !$0.isEmpty }.joined(separator: " ")
    let later = [
      row.action.rawValue, row.kind.rawValue, row.originalID.map { String($0) } ?? "",
      number(row.tip?.decimal), number(row.approved?.decimal), number(payment.takingsText),
      text(row.acquirerReference, isCode: true),
    ]
    return line(
      [
        "\(payment.id)", row.time.dateAndTime, payment.statusText, number(row.signedDecimal),
        text(row.amount.currencyCode), text(row.merchant), text(card),
      ] + codes.map { text($0, isCode: true) }
        + [text(row.text), row.settled?.dateAndTime ?? "", text(row.note)] + later)
  }

  private func number(_ decimal: String?) -> String {
    String((decimal ?? "").map { $0 == "." && hasDecimalComma ? "," : $0 })
  }

  private func line(_ cells: [String]) -> String {
    cells.joined(separator: hasDecimalComma ? ";" : ",") + "\r\n"
  }

  /// Quotes a cell of text. A spreadsheet still reads quoted text as a formula, a number or a date,
  /// unless it begins with an apostrophe. Every code gets one, since even MAR1 would become a date.
  private func text(_ text: String, isCode: Bool = false) -> String {
    let scalars = printable(text.utf8.map { $0 == 0x0A ? 0x20 : $0 }).unicodeScalars
    guard let first = scalars.first else { return "" }
    var cell = isCode || !first.properties.isAlphabetic ? "\"'" : "\""
    // A spreadsheet that expects the other separator starts a new cell at it, despite the quotes.
    // So a formula character after that separator needs an apostrophe too.
    var mayStartCell = false
    for scalar in scalars {
      if mayStartCell, "=+-@".unicodeScalars.contains(scalar) { cell += "'" }
      mayStartCell =
        scalar == (hasDecimalComma ? "," : ";")
        || (mayStartCell && (scalar == " " || scalar == "\""))
      if scalar == "\"" { cell += "\"" }
      cell.unicodeScalars.append(scalar)
    }
    return cell + "\""
  }
}
