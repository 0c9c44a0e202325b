/// Adding, listing and removing tokens. They lie among the cards, and share their ids.
enum TokenTasks {
  private static let passwordFile = Option(
    name: "token-password-file", value: "FILE", help: "read the one-time password from this file")

  static let command = Command(
    name: "token", summary: "Add, list and remove tokens, which pay with a cryptogram",
    details: "A token is chosen as a card is, with --card or 'ew wallet card default'.",
    examples: [Example("ew wallet token add bank.token", "asks for its one-time password")],
    subcommands: [
      .task(
        .wallet, "add", summary: "Add a token from your bank, or replace one",
        details: """
          FILE is what the bank sent, or that line itself, or - for standard input. A
          token is for one wallet, once: it is not in backups, and cannot be added again.
          A token with a higher sequence number replaces it.
          """,
        operands: [Operand(name: "FILE", isRequired: false)],
        options: [passwordFile, .tokenPasswordDescriptor],
        examples: [Example("ew wallet token add bank.token", "asks for its one-time password")],
        run: add),
      .task(
        .wallet, "list", summary: "List the tokens, masked",
        examples: [Example("ew wallet token list", "with their ids")]
      ) { try CardTasks.list($0, onlyTokens: true) },
      .task(
        .wallet, "remove", summary: "Remove a token for good",
        details: "TOKEN is an id from 'ew wallet token list', or the last four digits.",
        operands: [Operand(name: "TOKEN", isRequired: false)], options: [.yes],
        examples: [Example("ew wallet token remove 2", "asks first")]
      ) { try CardTasks.remove($0, onlyTokens: true) },
    ])

  static func add(_ session: VaultSession) throws {
    let vault = try session.vault(creating: true)
    let line = try Line(.token, bytes: Line.Kind.token.ask(session))
    let token = try session.withPassword(
      "The token's one-time password:", called: "one-time password", file: passwordFile,
      descriptor: .tokenPasswordDescriptor
    ) { try Token(opening: line, password: $0.secret) }
    try token.card.check(today: .today())
    let (row, isNew) = try vault.transaction {
      try note(token, in: vault)
      return try CardTasks.store(in: vault, like: CardRow(token)) { _ in CardRow(token) }
    }
    let isDefault = try Cards(in: vault).preferred?.id == row.id
    try CardTasks.report(
      row, in: session,
      (isNew ? "Added \(row.value.label) as card \(row.id)." : "Replaced \(row.value.label).")
        + (isDefault ? "" : " To pay with it always, run 'ew wallet card default \(row.id)'."))
  }

  /// Records the token's sequence number, and refuses a token that was added before. That would
  /// restart its counter, and the bank declines a counter that it has seen.
  private static func note(_ token: Token, in vault: VaultStore) throws {
    let tag = try vault.key.tag(token.card.number)
    try vault.changeSettings {
      guard token.sequence > $0.tokenSequences[tag] ?? -1 else {
        throw Problem(
          "this wallet has had that token already, or a newer one",
          advice: "Ask your bank for a new token.")
      }
      $0.tokenSequences[tag] = token.sequence
    }
  }

  /// Stores the token's new counter. Throws, which stops the payment, if another program has
  /// removed or replaced the token since it was read.
  static func store(counter: Int, in paying: Stored<CardRow>?, _ vault: VaultStore) throws {
    guard let paying, var row = try vault.row(CardRow.self, id: paying.id),
      var token = row.value.token, token.sequence == paying.value.token?.sequence,
      token.counter < counter
    else { throw Problem("another program has just changed the token") }
    token.counter = counter
    row.value = CardRow(token)
    try vault.save(row)
  }
}

extension Option {
  static let tokenPasswordDescriptor = Option(
    name: "token-password-fd", value: "N", help: "or from this file descriptor")
}
