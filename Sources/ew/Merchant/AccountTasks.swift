/// Adding, showing, choosing and removing the till's accounts, and getting them certified.
enum AccountTasks {
  private static let name = Option(
    name: "name", value: "NAME", help: "the business, as payers will see it")
  private static let currency = Option(
    name: "currency", value: "CODE", help: "for amounts that name none, such as eur")
  private static let merchantID = Option(
    name: "merchant-id", value: "ID", help: "from your acquirer (default: a random one)")
  private static let terminalID = Option(
    name: "terminal-id", value: "ID", help: "from your acquirer (default: a random one)")
  private static let output = Option(
    name: "output", letter: "o", value: "FILE", help: "write the request here, not to the screen")
  private static let account = Operand(name: "ACCOUNT", isRequired: false)
  private static let maxNameBytes = 48

  static let command = Command(
    name: "account", summary: "Keep the businesses that this till charges for",
    details: "An ACCOUNT is its number in the list, its name or its terminal id.",
    examples: [Example("ew merchant account add", "asks for a name and a currency")],
    subcommands: [
      .task(
        .merchant, "add", summary: "Make an account and its key, and a request for a certificate",
        details: "The key never leaves the vault. The request holds nothing secret.",
        options: [name, currency, merchantID, terminalID, output, .yes],
        examples: [
          Example(
            "ew merchant account add --name 'Corner Cafe' --currency eur -o cafe.request",
            "then send the file to a certificate issuer")
        ], run: add),
      .task(
        .merchant, "certify", summary: "Install a certificate, or a renewed one",
        details: "FILE may also be - for standard input, or the line itself.",
        operands: [Operand(name: "FILE", isRequired: false)], options: [.yes],
        examples: [Example("ew merchant account certify cafe.cert", "it finds its own account")],
        run: certify),
      .task(
        .merchant, "request", summary: "Give an account's request again, as for a renewal",
        operands: [account], options: [output, .yes],
        examples: [Example("ew merchant account request -o cafe.request", "the default account's")],
        run: request),
      .task(
        .merchant, "list", summary: "List the accounts",
        examples: [Example("ew merchant account list", "a * marks the default")], run: list),
      .task(
        .merchant, "show", summary: "Show one account", operands: [account],
        examples: [Example("ew merchant account show 2", "with its ids and certificate issuer")],
        run: show),
      .task(
        .merchant, "default", summary: "Choose the account that is charged for",
        operands: [account],
        examples: [Example("ew merchant account default 'Corner Cafe'", "by its name")],
        run: makeDefault),
      .task(
        .merchant, "remove", summary: "Remove an account and its key, but not its payments",
        operands: [account], options: [.yes],
        examples: [Example("ew merchant account remove 2", "asks first")], run: remove),
    ])

  static var menu: [Menu.Item] {
    [
      .init("List the accounts", list),
      .init("Show an account") { try describe(chosen(in: $0), $0) },
      .init("Add an account", enrol),
      .init("Get a certificate, or renew one") { try obtainCertificate(for: chosen(in: $0), $0) },
      .init("Choose the default account", makeDefault),
      .init("Remove an account", remove),
    ]
  }

  /// Guides the user through adding an account and getting its certificate.
  static func enrol(_ session: VaultSession) throws {
    try obtainCertificate(for: create(session) { _ in }, session)
  }

  static func obtainCertificate(for account: Stored<Account>, _ session: VaultSession) throws {
    let request = try account.value.request().line()
    Console.say("")
    Console.say("Wallets pay only a certified till. Have your certificate issuer run this line.")
    Console.say("It holds nothing secret. To try things out, run it yourself in another window,")
    Console.say("after 'ew issuer init'.")
    Console.say("")
    Console.say("  ew issuer certify \(request)")
    Console.say("")
    try session.value(
      nil, or: "Paste the answer, or name its file (just Enter to do this later):",
      missing: "the certificate"
    ) {
      guard !$0.isEmpty else { return Console.say("The menu has this again, under Accounts.") }
      try install(
        Certificate(bytes: Line.Kind.certificate.bytes(from: Word(typedPath: $0))), session)
    }
  }

  private static func add(_ session: VaultSession) throws {
    try requestFile(session).map(session.approveWriting)
    let account = try create(session) { try writeRequest(of: $0, session) }
    try reportRequest(of: account, session)
  }

  /// The account is kept only if `publish` works too.
  private static func create(_ session: VaultSession, publish: (Account) throws -> Void) throws
    -> Stored<Account>
  {
    let arguments = session.arguments
    let merchant = try Identifier.given(merchantID, in: arguments, upTo: 15)
    let terminal = try Identifier.given(terminalID, in: arguments, upTo: 8)
    let account = try Account(
      name: session.value(
        arguments[name], or: "The business's name, as payers will see it:", missing: "--name",
        parse: checkedName),
      merchantID: merchant ?? Identifier.random(length: 12),
      terminalID: terminal ?? Identifier.random(length: 8),
      currency: session.value(
        arguments[currency], or: "Its usual currency, such as EUR or USD:", missing: "--currency",
        parse: Price.currency),
      key: .random())
    let vault = try session.vault(creating: true)
    let stored = try vault.transaction {
      let twin = try vault.all(Account.self).first {
        ($0.value.merchantID, $0.value.terminalID) == (account.merchantID, account.terminalID)
      }
      if let twin { throw Problem("account \(twin.id) has these two ids already") }
      let stored = try vault.add(account)
      try publish(account)
      return stored
    }
    Console.say("Added account \(stored.id): \(account.name), in \(account.currency).")
    return stored
  }

  private static func checkedName(_ text: String) throws -> String {
    guard !text.isEmpty else { throw Problem("the name is empty") }
    guard text.utf8.count <= maxNameBytes else {
      throw Problem("the name has \(text.utf8.count) bytes of UTF-8, and \(maxNameBytes) fit")
    }
    guard printable(Array(text.utf8)) == text else {
      throw Problem("the name has a control or direction character")
    }
    return text
  }

  private static func request(_ session: VaultSession) throws {
    try requestFile(session).map(session.approveWriting)
    let account = try given(in: session)
    try writeRequest(of: account.value, session)
    try reportRequest(of: account, session)
  }

  private static func requestFile(_ session: VaultSession) -> Word? {
    session.arguments[output].flatMap { $0 == "-" ? nil : $0 }
  }

  private static func writeRequest(of account: Account, _ session: VaultSession) throws {
    guard let path = requestFile(session) else { return }
    try Line.Kind.request.write(account.request().line().bytes, to: path)
  }

  private static func reportRequest(of account: Stored<Account>, _ session: VaultSession) throws {
    guard !session.isJSON else { return try describe(account, session) }
    let path = requestFile(session)
    if path == nil { try Line.Kind.request.write(account.value.request().line().bytes, to: "-") }
    Console.say(
      "Send \(path?.quoted ?? "that line") to a certificate issuer, for 'ew issuer certify'.")
    Console.say("Then install the answer with 'ew merchant account certify'.")
  }

  private static func certify(_ session: VaultSession) throws {
    try install(Certificate(bytes: Line.Kind.certificate.ask(session)), session)
  }

  private static func install(_ certificate: Certificate, _ session: VaultSession) throws {
    let identity = certificate.identity
    guard try !certificate.hasExpired() else {
      throw Problem(
        "that certificate expired after \(identity.lastDay)",
        advice: "Ask for a new one, or check this machine's date.")
    }
    let vault = try session.vault()
    let accounts = try Accounts(in: vault).all
    guard
      var account = try accounts.first(where: { try $0.value.key.terminalKey() == identity.key })
    else {
      throw Problem(
        "that certificate, for \(identity.name), is not for the key of any account here",
        advice: "Have this till's own request signed, from 'ew merchant account request'.")
    }
    if let old = account.value.certificate, try !old.hasExpired(),
      old.issuer != certificate.issuer || old.identity.lastDay > identity.lastDay
    {
      let loss =
        old.issuer == certificate.issuer ? "lasts longer" : "is from another certificate issuer"
      let warning = "certificate that \(account.value.name) has now \(loss)"
      try session.insist("The \(warning). Replace it?", else: "the \(warning)")
    }
    // Payers see what the issuer signed, which need not be what was asked for.
    (account.value.name, account.value.certificate) = (identity.name, certificate)
    (account.value.merchantID, account.value.terminalID) = (
      identity.merchantID, identity.terminalID
    )
    try vault.save(account)
    try report(account, session, "\(identity.name) is \(account.value.standing()), and can charge.")
  }

  private static func list(_ session: VaultSession) throws {
    let vault = try session.vault()
    guard try !vault.all(Account.self).isEmpty else { return Console.say("There are no accounts.") }
    let accounts = try Accounts(in: vault)
    guard session.isJSON else { return try Console.output(accounts.listing()) }
    for account in accounts.all { try describe(account, session) }
  }

  private static func show(_ session: VaultSession) throws {
    try describe(given(in: session), session)
  }

  private static func makeDefault(_ session: VaultSession) throws {
    let account = try chosen(in: session)
    try session.vault().changeSettings { $0.defaultID = account.id }
    try report(account, session, "\(account.value.name) is now the default account.")
  }

  private static func remove(_ session: VaultSession) throws {
    let account = try chosen(in: session)
    let name = account.value.name
    try session.insist(
      "Remove \(name) and its key for good? Its payments stay.",
      else: "the key of \(name) would be gone for good")
    try session.vault().delete(Account.self, id: account.id)
    try session.report(["removed": .integer(account.id)], "Removed \(name).")
  }

  /// The account named on the command line, or else the default.
  private static func given(in session: VaultSession) throws -> Stored<Account> {
    try Accounts(in: session.vault()).named(orUsual: session.arguments.operands.first)
  }

  /// The account named on the command line, or else one that the user picks.
  private static func chosen(in session: VaultSession) throws -> Stored<Account> {
    let (accounts, word) = (try Accounts(in: session.vault()), session.arguments.operands.first)
    if word == nil, Prompt.keyboard != nil {
      if accounts.all.count == 1 { return accounts.usual }
      for line in try accounts.listing().split(separator: "\n") { Console.say(String(line)) }
    }
    return try session.value(word, or: "Which account?", missing: "ACCOUNT", parse: accounts.named)
  }

  private static func describe(_ account: Stored<Account>, _ session: VaultSession) throws {
    let value = account.value
    let rows = [
      ["Account", "\(account.id)"], ["Name", value.name], ["Currency", value.currency],
      ["Merchant id", value.merchantID], ["Terminal id", value.terminalID],
      ["Key", try value.key.terminalKey().fingerprint], ["State", try value.standing()],
      ["Certificate issuer", value.certificate?.issuer.fingerprint ?? "none"],
    ]
    try report(account, session, String(table(rows).dropLast()))
  }

  private static func report(_ account: Stored<Account>, _ session: VaultSession, _ text: String)
    throws
  {
    let (value, certificate) = (account.value, account.value.certificate)
    try session.report(
      [
        "id": .integer(account.id), "name": .text(value.name), "currency": .text(value.currency),
        "merchant_id": .text(value.merchantID), "terminal_id": .text(value.terminalID),
        "default": .flag(Accounts(in: session.vault()).usual.id == account.id),
        "certified": .flag(certificate?.hasExpired() == false),
        "last_day": certificate.map { .text($0.identity.lastDay.description) } ?? .null,
        "issuer": certificate.map { .text($0.issuer.fingerprint) } ?? .null,
        "request": .text(value.request().line().description),
      ], text)
  }
}
