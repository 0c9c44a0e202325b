/// A certificate issuer whose merchants the wallet pays.
struct IssuerRow: Row {
  static let table = Table.issuers

  let key: PublicKey
  /// The name that the user gave it, which may be empty.
  var name: String
  /// The newest of its revocation lists.
  var revocations: RevocationList?

  var fields: Fields {
    Fields().with("key", key.bytes).with("name", name).with("revocations", revocations?.bytes)
  }
  var needsVersion2: Bool { revocations != nil }
  var label: String { name.isEmpty ? key.fingerprint : "\(name) (\(key.fingerprint))" }
}

extension IssuerRow {
  init(_ fields: Fields) throws {
    guard let key = try? PublicKey(bytes: fields.bytes("key")) else { throw Fields.Unreadable() }
    self.init(key: key, name: try fields.text("name"))
    guard let list = try? fields.bytes("revocations") else { return }
    do { try take(list) } catch { throw Fields.Unreadable() }
  }

  /// Throws if the list is older than the stored one.
  mutating func take(_ list: [UInt8]) throws {
    revocations = try RevocationList(bytes: list, trusting: [key], replacing: revocations)
  }
}

/// Trusting, listing and distrusting issuers.
enum TrustTasks {
  static let none = Problem(
    "the wallet trusts no certificate issuer",
    advice: "Trust one's key with 'ew wallet trust FILE'.")

  private static let name = Option(name: "name", value: "TEXT", help: "what to call it")

  static let commands: [Command] = [
    .task(
      .wallet, "trust", summary: "Trust a certificate issuer, and so all that it certifies",
      details: """
        FILE is what 'ew issuer key' wrote, or that line itself, or - for standard input.
        On a terminal it shows the key's fingerprint, and asks first.
        """,
      operands: [Operand(name: "FILE", isRequired: false)], options: [name, .yes],
      examples: [Example("ew wallet trust issuer.pub --name 'Town Market'", "asks first")],
      run: trust),
    .task(
      .wallet, "distrust", summary: "Stop trusting a certificate issuer",
      details: "ISSUER is an id, a name or a fingerprint from 'ew wallet issuers'.",
      operands: [Operand(name: "ISSUER", isRequired: false)],
      examples: [Example("ew wallet distrust 1", "its merchants are then refused")], run: distrust),
    .task(
      .wallet, "issuers", summary: "List the trusted certificate issuers",
      examples: [Example("ew wallet issuers", "with their fingerprints")], run: list),
    .task(
      .wallet, "revocations", summary: "Take a certificate issuer's list of revoked tills",
      details: """
        FILE is what 'ew issuer revoke' wrote, or that line itself, or - for standard
        input. It is signed, so it may come by any way. An older list is refused.
        """,
      operands: [Operand(name: "FILE", isRequired: false)],
      examples: [Example("ew wallet revocations revoked.list", "those tills are then refused")],
      run: takeRevocations),
  ]

  static var menu: [Menu.Item] {
    [
      Menu.Item("List those that are trusted", list),
      Menu.Item("Trust a certificate issuer", trust),
      Menu.Item("Stop trusting one", distrust),
      Menu.Item("Take a revocation list", takeRevocations),
    ]
  }

  static func trust(_ session: VaultSession) throws {
    let name = try session.arguments[name]?.tidied() ?? ""
    try checkIsShortName(name, upTo: 60)
    let vault = try session.vault(creating: true)
    let issuer = IssuerRow(key: try PublicKey(bytes: Line.Kind.issuerKey.ask(session)), name: name)
    if File.standardInput.isTerminal, !session.arguments.has(.yes) {
      Console.say("The key's fingerprint is \(issuer.key.fingerprint).")
      Console.say("Whoever holds this key can certify a merchant under any name.")
      try session.confirm(
        "Is that the fingerprint that your certificate issuer gives?",
        else: "the key was not trusted")
    }
    let row = try vault.transaction { try store(issuer, in: vault) }
    try report(row, in: session, "Trusting certificate issuer \(row.id): \(row.value.label).")
  }

  /// An issuer that is already trusted keeps its id, and keeps its name unless a new one is given.
  private static func store(_ issuer: IssuerRow, in vault: VaultStore) throws -> Stored<IssuerRow> {
    let all = try vault.all(IssuerRow.self)
    if var row = all.first(where: { $0.value.key == issuer.key }) {
      if !issuer.name.isEmpty { row.value.name = issuer.name }
      try vault.save(row)
      return row
    }
    guard all.count < Certificate.maxIssuers else {
      throw Problem(
        "a wallet trusts at most \(Certificate.maxIssuers) certificate issuers",
        advice: "Make room with 'ew wallet distrust'.")
    }
    return try vault.add(issuer)
  }

  private static func takeRevocations(_ session: VaultSession) throws {
    let (vault, bytes) = try (session.vault(), Line.Kind.revocations.ask(session))
    let row = try vault.transaction {
      let all = try vault.all(IssuerRow.self)
      let list = try RevocationList(bytes: bytes, trusting: all.map(\.value.key))
      guard var row = all.first(where: { $0.value.key == list.issuer }) else { throw none }
      try row.value.take(bytes)
      try vault.save(row)
      return row
    }
    let count = counted(row.value.revocations?.keys.count ?? 0, "revoked till")
    try report(row, in: session, "Refusing \(count) of \(row.value.label).")
  }

  private static func distrust(_ session: VaultSession) throws {
    let (vault, given) = (try session.vault(), session.arguments.operands.first)
    let all = try vault.all(IssuerRow.self)
    guard !all.isEmpty else { throw none }
    if given == nil, Prompt.keyboard != nil {
      for row in all { Console.say("  \(row.id)  \(row.value.label)") }
    }
    let question = "Certificate issuer to stop trusting:"
    let row = try session.value(given, or: question, missing: "ISSUER") {
      guard !$0.isEmpty || given != nil else { throw EndOfInput() }
      return try issuer(named: $0, among: all)
    }
    try vault.delete(IssuerRow.self, id: row.id)
    try session.report(["removed": .integer(row.id)], "No longer trusting \(row.value.label).")
  }

  private static func issuer(named text: String, among all: [Stored<IssuerRow>]) throws
    -> Stored<IssuerRow>
  {
    func plain(_ text: String) -> String { text.lowercased().filter { !$0.isWhitespace } }
    if let row = all.first(where: { String($0.id) == text }) { return row }
    let matches = all.filter {
      !text.isEmpty && [$0.value.name, $0.value.key.fingerprint].map(plain).contains(plain(text))
    }
    guard matches.count == 1 else {
      throw Problem(
        "\(matches.isEmpty ? "no" : "more than one") trusted certificate issuer is '\(text)'",
        advice: "Give an id from 'ew wallet issuers'.")
    }
    return matches[0]
  }

  private static func list(_ session: VaultSession) throws {
    let all = try session.vault().all(IssuerRow.self)
    if all.isEmpty, !session.isJSON { none.tell() }
    for row in all {
      let revoked = row.value.revocations.map { "  " + counted($0.keys.count, "revoked till") }
      try report(row, in: session, "  \(row.id)  \(row.value.label)\(revoked ?? "")")
    }
  }

  private static func report(_ row: Stored<IssuerRow>, in session: VaultSession, _ text: String)
    throws
  {
    let key = row.value.key
    try session.report(
      [
        "id": .integer(row.id), "name": .text(row.value.name),
        "fingerprint": .text(key.fingerprint), "key": .text(Line.Kind.issuerKey.text(key.bytes)),
        "revoked": .integer(row.value.revocations?.keys.count ?? 0),
      ], text)
  }
}
