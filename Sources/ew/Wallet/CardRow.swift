/// A card or a token in the wallet's vault.
struct CardRow: Row {
  static let table = Table.cards

  let card: Card
  let token: Token?

  init(_ card: Card) { (self.card, token) = (card, nil) }
  init(_ token: Token) { (card, self.token) = (token.card, token) }

  init(_ fields: Fields) throws {
    do {
      let card = try Card(
        number: fields.text("number"), expiryYear: fields.number("year"),
        expiryMonth: fields.number("month"), securityCode: fields.text("code"),
        holder: fields.text("holder"), isToken: fields.number("token") == 1)
      guard fields.has("key") else {
        self.init(card)
        return
      }
      try self.init(
        Token(
          card, sequence: fields.number("sequence"), counter: fields.number("counter"),
          key: fields.key("key")))
    } catch { throw Fields.Unreadable() }
  }

  var fields: Fields {
    Fields().with("number", card.number).with("year", card.expiryYear)
      .with("month", card.expiryMonth).with("code", card.securityCode).with("holder", card.holder)
      .with("token", card.isToken ? 1 : 0).with("sequence", token?.sequence).with(
        "counter", token?.counter
      )
      .with("key", token?.key?.secret.revealed())
  }

  var needsVersion2: Bool { token != nil }
  var means: Payer.Means { token.map { .token($0) } ?? .card(card) }
  var label: String { card.label.shown + (token == nil ? "" : " (token)") }
}

extension Card {
  func isExpired(on today: Day) -> Bool { (try? check(today: today)) == nil }

  /// As cards show it, such as 04/29.
  var expiry: String { "\(String(100 + expiryMonth).suffix(2))/\(String(expiryYear).suffix(2))" }
}

/// All of a wallet's cards, as they were when it was read.
struct Cards {
  var all: [Stored<CardRow>]
  let today: Day
  private let defaultID: Int?

  init(in vault: VaultStore) throws {
    today = try .today()
    all = try vault.all(CardRow.self)
    defaultID = try vault.settings().defaultID
  }

  var usable: [Stored<CardRow>] { all.filter { !$0.value.card.isExpired(on: today) } }

  /// The default card: the one that the user chose, or else the oldest that has not expired.
  var preferred: Stored<CardRow>? { all.first { $0.id == defaultID } ?? usable.first ?? all.first }

  static let none = Problem("the wallet has no card", advice: "Add one with 'ew wallet card add'.")

  /// By its id, or by its last four digits.
  func named(_ name: String) throws -> Stored<CardRow> {
    guard !all.isEmpty else { throw Self.none }
    let matches = all.filter {
      String($0.id) == name || (name.count == 4 && $0.value.card.label.masked.hasSuffix(name))
    }
    guard matches.count == 1 else {
      // The name is not repeated, since it may be a whole card number.
      throw Problem(
        matches.isEmpty ? "no card has that id or those last four digits" : "several cards end so",
        advice: "Give an id from 'ew wallet card list'.")
    }
    return matches[0]
  }

  func listing(_ cards: [Stored<CardRow>]) -> String {
    let rows = cards.map { row in
      let card = row.value.card
      let notes = [
        card.holder, row.value.token == nil ? "" : "(token)",
        row.id == preferred?.id ? "(default)" : "",
        card.isExpired(on: today) ? "(expired)" : "",
      ]
      let rest = ([card.expiry] + notes).filter { !$0.isEmpty }.joined(separator: "  ")
      return [String(row.id), card.label.brand, card.label.masked, rest]
    }
    return table(rows, indent: "  ")
  }
}
