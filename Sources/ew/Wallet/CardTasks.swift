/// Adding, listing, showing and removing cards, and choosing the default.
enum CardTasks {
  private static let token = Option(
    name: "token", help: "the number is a network token, which is sent with no cryptogram")
  private static let reveal = Option(name: "reveal", help: "show the number and security code")
  private static let operand = Operand(name: "CARD", isRequired: false)
  private static let naming = "CARD is an id from 'ew wallet card list', or the last four digits."
  private static let noToken = Problem(
    "the wallet has no token", advice: "Add your bank's with 'ew wallet token add FILE'.")

  static let command = Command(
    name: "card", summary: "Add, list and remove cards",
    examples: [Example("ew wallet card add", "asks for each part of a card")],
    subcommands: [
      .task(
        .wallet, "add", summary: "Add a card, or renew one",
        details: """
          A card is never an argument. Type it when asked, or give it on standard input:
          number, expiry, security code and holder, one a line, or as a JSON object with
          the texts number, expiry, security_code and holder. The last two are optional.
          The expiry may be 04/29, 4/2029, 0429 or 2029-04. The holder has up to 46 bytes
          of UTF-8. Adding a number again renews that card and keeps what you leave out,
          but a new expiry drops the old security code.
          """,
        options: [token],
        examples: [
          Example("ew wallet card add", "asks for each part"),
          Example("ew wallet card add --password-file pw < card.json", "for a script"),
        ], run: add),
      .task(
        .wallet, "list", summary: "List the cards, masked",
        examples: [Example("ew wallet card list", "with their ids")]
      ) { try list($0) },
      .task(
        .wallet, "show", summary: "Show a card", details: naming, operands: [operand],
        options: [reveal], examples: [Example("ew wallet card show 1 --reveal", "unmasked")]
      ) { try show(choose(in: $0, "show"), in: $0, isRevealed: $0.arguments.has(reveal)) },
      .task(
        .wallet, "remove", summary: "Remove a card", details: naming, operands: [operand],
        options: [.yes], examples: [Example("ew wallet card remove 2", "asks first")]
      ) { try remove($0) },
      .task(
        .wallet, "default", summary: "Choose the card that pays unless another is picked",
        details: naming, operands: [operand],
        examples: [Example("ew wallet card default 4444", "the one that ends so")], run: prefer),
    ])

  static var menu: [Menu.Item] {
    [
      Menu.Item("List the cards") { try list($0) }, Menu.Item("Add a card", add),
      Menu.Item("Show a card's whole number", revealAfterPassword),
      Menu.Item("Choose the default card", prefer), Menu.Item("Remove a card") { try remove($0) },
      Menu.Item("Add a token", TokenTasks.add),
    ]
  }

  static func add(_ session: VaultSession) throws {
    let (vault, isToken) = (try session.vault(creating: true), session.arguments.has(token))
    let card =
      File.standardInput.isTerminal
      ? try CardEntry.typed(in: session, isToken: isToken)
      : try CardEntry.read(from: .standardInput, isToken: isToken)
    let (row, isNew) = try vault.transaction {
      try store(in: vault, like: CardRow(card)) { try CardRow(renewed($0.card, as: card)) }
    }
    try report(
      row, in: session,
      isNew
        ? "Added \(card.label) as card \(row.id)."
        : "\(card.label) was already card \(row.id), which is now up to date.")
  }

  /// Adds a card or token, and returns its row and whether that is new. If the number is already
  /// stored, `renew` updates that row instead. A card never replaces a token, nor a token a card.
  static func store(in vault: VaultStore, like new: CardRow, renew: (CardRow) throws -> CardRow)
    throws -> (Stored<CardRow>, Bool)
  {
    let cards = try Cards(in: vault)
    let twins = cards.all.filter { $0.value.card.number == new.card.number }
    guard var row = twins.first(where: { ($0.value.token == nil) == (new.token == nil) }) else {
      let row = try vault.add(new)
      if cards.usable.isEmpty { try vault.changeSettings { $0.defaultID = row.id } }
      return (row, true)
    }
    row.value = try renew(row.value)
    try vault.save(row)
    return (row, false)
  }

  /// Keeps the old value of each field that was left out. The old security code is dropped if the
  /// expiry has changed, since a reissued card has a new one.
  private static func renewed(_ old: Card, as new: Card) throws -> Card {
    let keepsCode = new.securityCode.isEmpty && new.expiry == old.expiry
    return try Card(
      number: new.number, expiryYear: new.expiryYear, expiryMonth: new.expiryMonth,
      securityCode: keepsCode ? old.securityCode : new.securityCode,
      holder: new.holder.isEmpty ? old.holder : new.holder, isToken: new.isToken || old.isToken)
  }

  static func list(_ session: VaultSession, onlyTokens: Bool = false) throws {
    let cards = try Cards(in: session.vault())
    let rows = cards.all.filter { !onlyTokens || $0.value.token != nil }
    guard session.isJSON else {
      let none = onlyTokens ? noToken : Cards.none
      return rows.isEmpty ? none.tell() : try Console.output(cards.listing(rows))
    }
    for row in rows { try report(row, among: cards, in: session, "") }
  }

  private static func revealAfterPassword(_ session: VaultSession) throws {
    let (row, vault) = try (choose(in: session, "show"), session.vault())
    // The password must be typed even if a file gave it at the start, since someone else may now be
    // at the keyboard.
    let typed = try Prompt("Password, to show the whole card:", isHidden: true, isWeighty: true)
      .wait(seconds: session.idleSeconds)
    guard !typed.isEmpty else { return }
    do { try vault.confirm(Password(typed), lockout: session.lockout) } catch EWalletError.password
    {
      throw Problem("that is not the password")
    }
    try show(row, in: session, isRevealed: true)
  }

  private static func show(_ row: Stored<CardRow>, in session: VaultSession, isRevealed: Bool)
    throws
  {
    let card = row.value.card
    let code = isRevealed ? card.securityCode : String(card.securityCode.map { _ in "*" })
    let lines = [
      ["Card", "\(row.id), \(card.label.brand)\(card.isToken ? " token" : "")"],
      ["Number", isRevealed ? card.number : card.label.masked],
      ["Expiry", card.expiry + (try card.isExpired(on: .today()) ? " (expired)" : "")],
      ["Security code", code], ["Holder", card.holder],
    ]
    let text = table(lines.filter { !$0[1].isEmpty }).dropLast()
    try report(row, in: session, isRevealed: isRevealed, String(text))
  }

  static func remove(_ session: VaultSession, onlyTokens: Bool = false) throws {
    let (row, vault) = try (choose(in: session, "remove", onlyTokens: onlyTokens), session.vault())
    let label = row.value.label
    if row.value.token != nil { Console.say("Only a new token from your bank can take its place.") }
    try session.confirm("Remove \(label)?", else: "the card was kept")
    let (wasDefault, next) = try vault.transaction {
      let wasDefault = try Cards(in: vault).preferred?.id == row.id
      try vault.delete(CardRow.self, id: row.id)
      let next = try Cards(in: vault).preferred
      try vault.changeSettings { $0.defaultID = next?.id }
      return (wasDefault, next)
    }
    let note = next.map { " The default is now \($0.value.label)." } ?? ""
    try session.report(
      ["removed": .integer(row.id), "default": next.map { .integer($0.id) } ?? .null],
      "Removed \(label)." + (wasDefault ? note : ""))
  }

  private static func prefer(_ session: VaultSession) throws {
    let row = try choose(in: session, "make the default")
    try row.value.card.check(today: .today())
    try session.vault().changeSettings { $0.defaultID = row.id }
    try report(row, in: session, "The default is now \(row.value.label).")
  }

  private static func choose(in session: VaultSession, _ verb: String, onlyTokens: Bool = false)
    throws -> Stored<CardRow>
  {
    var cards = try Cards(in: session.vault())
    cards.all.removeAll { onlyTokens && $0.value.token == nil }
    let given = session.arguments.operands.first
    guard let first = cards.all.first else { throw onlyTokens ? noToken : Cards.none }
    if given == nil, Prompt.keyboard != nil {
      if cards.all.count == 1 { return first }
      for line in cards.listing(cards.all).split(separator: "\n") { Console.say(String(line)) }
    }
    return try session.value(given, or: "Card to \(verb):", missing: onlyTokens ? "TOKEN" : "CARD")
    {
      guard !$0.isEmpty || given != nil else { throw EndOfInput() }
      return try cards.named($0)
    }
  }

  static func report(
    _ row: Stored<CardRow>, among cards: Cards? = nil, in session: VaultSession,
    isRevealed: Bool = false, _ text: String
  ) throws {
    let (card, cards) = (row.value.card, try cards ?? Cards(in: session.vault()))
    try session.report(
      [
        "id": .integer(row.id), "brand": .text(card.label.brand),
        "number": .text(isRevealed ? card.number : card.label.masked), "expiry": .text(card.expiry),
        "security_code": isRevealed ? .text(card.securityCode) : .null,
        "holder": .text(card.holder), "token": .flag(card.isToken),
        "expired": .flag(card.isExpired(on: cards.today)),
        "default": .flag(row.id == cards.preferred?.id),
        "sequence": JSON(row.value.token?.sequence), "counter": JSON(row.value.token?.counter),
      ], text)
  }
}
