/// Giving out the certificate issuer's public key, and certifying merchants.
enum IssuerTasks {
  static let output = Option(
    name: "output", letter: "o", value: "FILE", help: "the file to write (default: standard output)"
  )
  private static let days = Option(
    name: "days", value: "N", help: "valid for this long after today (default: \(defaultDays))")
  private static let until = Option(
    name: "until", value: "DATE", help: "the last valid day, such as 2029-04-30")
  private static let name = Option(
    name: "name", value: "TEXT", help: "the name that payers see, in place of the request's")
  private static let merchantID = Option(
    name: "merchant-id", value: "ID", help: "in place of the request's")
  private static let terminalID = Option(
    name: "terminal-id", value: "ID", help: "in place of the request's")
  private static let defaultDays = 365
  private static let maxDays = 3660

  static let commands: [Command] = [
    .task(
      .issuer, "key", summary: "Give out the public key that wallets trust",
      details: "Tell payers its fingerprint by some other way than the file, so they can compare.",
      options: [output], examples: [Example("ew issuer key -o issuer.pub", "for 'ew wallet trust'")]
    ) { try key($0, asks: false) },
    .task(
      .issuer, "certify", summary: "Sign a merchant's request",
      details: """
        FILE is the request, or that line itself, or - for standard input. It shows what
        it is about to sign, and asks first.
        A certificate lasts up to 3660 days. The name has up to 48 bytes of UTF-8, the
        merchant id up to 15 ASCII characters, and the terminal id up to 8.
        """,
      operands: [Operand(name: "FILE", isRequired: false)],
      options: [output, days, until, name, merchantID, terminalID, .yes],
      examples: [
        Example("ew issuer certify cafe.request -o cafe.cert", "for a year"),
        Example("ew issuer certify cafe.request --days 30 --yes", "prints the certificate"),
      ]
    ) { try certify($0, asks: false) },
    .task(
      .issuer, "list", summary: "List the certificates that were signed",
      examples: [Example("ew issuer list --json", "with each certificate's text")], run: list),
  ]

  static var menu: [Menu.Item] {
    [
      Menu.Item("Certify a merchant") { try certify($0, asks: true) },
      Menu.Item("List the certificates", list),
      Menu.Item("Give out the public key") { try key($0, asks: true) },
    ]
  }

  /// Writes a line to a file and returns its path, or returns nil if the caller should print the
  /// line. With `asks`, as in a menu, the user is asked for the path.
  static func save(_ kind: Line.Kind, _ bytes: [UInt8], _ session: VaultSession, asks: Bool)
    throws -> Word?
  {
    func write(to path: Word) throws -> Word? {
      guard path != "", path != "-" else { return nil }
      try kind.write(bytes, to: path)
      return path
    }
    guard asks else { return try write(to: session.arguments[output] ?? "-") }
    return try session.value(nil, or: "File to write (Enter to show it here):", missing: "-o FILE")
    {
      try write(to: Word(typedPath: $0))
    }
  }

  private static func key(_ session: VaultSession, asks: Bool) throws {
    let key = try session.vault().settings().deviceSecret.issuerKey()
    let text = try Line.Kind.issuerKey.text(key.bytes)
    let path = try save(.issuerKey, key.bytes, session, asks: asks)
    try session.report(
      ["key": .text(text), "fingerprint": .text(key.fingerprint)],
      path.map { "The public key is in \($0.quoted)." } ?? text)
    if !session.isJSON { Console.say("Its fingerprint is \(key.fingerprint).") }
  }

  private static func certify(_ session: VaultSession, asks: Bool) throws {
    let lastDay = try lastDay(session.arguments)
    let vault = try session.vault()
    var request = try CertificateRequest(bytes: Line.Kind.request.ask(session))
    request.name = try session.arguments[name]?.tidied() ?? request.name
    request.merchantID = try session.arguments[merchantID]?.tidied() ?? request.merchantID
    request.terminalID = try session.arguments[terminalID]?.tidied() ?? request.terminalID
    try check(request)
    guard try !RevocationTasks.revokedKeys(in: vault).contains(request.key) else {
      throw Problem(
        "that terminal's key has been revoked",
        advice: "The till needs a new account, with a new key.")
    }

    try describe(request, until: lastDay, in: vault)
    try session.confirm("Payers will trust this name. Sign it?", else: "nothing was signed")
    let secret = try vault.settings().deviceSecret
    let certificate = try Certificate(issuing: request, until: lastDay, with: secret)
    // The row comes first: no certificate may exist that the issuer does not know of.
    let row = try vault.add(CertificateRow(certificate, for: request))
    let path: Word?
    do { path = try save(.certificate, certificate.bytes, session, asks: asks) } catch {
      try vault.delete(CertificateRow.self, id: row.id)
      throw error
    }
    try report(
      row, isRevoked: false, in: session,
      path.map { "The certificate is in \($0.quoted), for 'ew merchant account certify'." }
        ?? Line.Kind.certificate.text(certificate.bytes))
  }

  private static func lastDay(_ arguments: Arguments) throws -> Day {
    let count = try arguments.integer(days, in: 0...maxDays, expected: "up to \(maxDays) days")
    let first = try Day.today()
    guard let word = arguments[until] else { return first.adding(days: count ?? defaultDays) }
    try arguments.refuse(days, with: until)
    let last = first.adding(days: maxDays)
    guard let day = Day(typed: try word.tidied()), (first...last).contains(day) else {
      throw Problem(
        "--until cannot be \(word.quoted)", advice: "Give a day from \(first) to \(last).")
    }
    return day
  }

  /// The core checks these limits too, but its error does not say which field is wrong.
  private static func check(_ request: CertificateRequest) throws {
    let fields = [
      (name, request.name, 48), (merchantID, request.merchantID, 15),
      (terminalID, request.terminalID, 8),
    ]
    for (option, text, limit) in fields {
      let isName = option == name
      guard (1...limit).contains(text.utf8.count), printable(Array(text.utf8)) == text,
        isName || text.allSatisfy(\.isASCII)
      else {
        throw Problem(
          "the \(option.name.split(separator: "-").joined(separator: " ")) '\(text)' is not 1 to "
            + "\(limit) \(isName ? "bytes of printable UTF-8" : "printable ASCII characters")",
          advice: "Give another with \(option.long).")
      }
    }
  }

  /// Shows the request, and warns of any valid certificate that a payer or an acquirer could
  /// confuse with it.
  private static func describe(
    _ request: CertificateRequest, until lastDay: Day, in vault: VaultStore
  ) throws {
    Console.say("Name         \(request.name)")
    Console.say("Merchant id  \(request.merchantID)")
    Console.say("Terminal id  \(request.terminalID)")
    Console.say("Its key      \(request.key.fingerprint)")
    Console.say("Valid until  \(lastDay)")
    let revoked = try RevocationTasks.revokedKeys(in: vault)
    for row in try vault.all(CertificateRow.self) where try !row.value.certificate.hasExpired() {
      let other = row.value.identity
      guard other.key != request.key, !revoked.contains(other.key) else { continue }
      if other.merchantID != request.merchantID {
        guard other.name.lowercased() == request.name.lowercased() else { continue }
        Console.say("Warning: certificate \(row.id) gives this name to another merchant id.")
      } else if other.terminalID == request.terminalID {
        Console.say("Warning: certificate \(row.id) gives these ids to another key.")
      }
    }
  }

  static func list(_ session: VaultSession) throws {
    let all = try session.vault().all(CertificateRow.self)
    let revoked = Set(try RevocationTasks.revokedKeys(in: session.vault()))
    guard !session.isJSON else {
      for row in all {
        try report(row, isRevoked: revoked.contains(row.value.identity.key), in: session, "")
      }
      return
    }
    guard !all.isEmpty else { return Console.say("No certificate has been signed yet.") }
    let rows = try all.map { row in
      let identity = row.value.identity
      let lapse = try row.value.certificate.hasExpired() ? " (expired)" : ""
      return [
        String(row.id), row.value.time.date,
        identity.lastDay.description + (revoked.contains(identity.key) ? " (revoked)" : lapse),
        identity.merchantID, identity.terminalID, identity.name,
      ]
    }
    try Console.output(table([["Id", "Signed", "Until", "Merchant", "Terminal", "Name"]] + rows))
  }

  private static func report(
    _ row: Stored<CertificateRow>, isRevoked: Bool, in session: VaultSession, _ text: String
  ) throws {
    let identity = row.value.identity
    try session.report(
      [
        "id": .integer(row.id), "time": .text(row.value.time.stamp), "name": .text(identity.name),
        "merchant_id": .text(identity.merchantID), "terminal_id": .text(identity.terminalID),
        "fingerprint": .text(identity.key.fingerprint),
        "last_day": .text(identity.lastDay.description),
        "expired": .flag(row.value.certificate.hasExpired()), "revoked": .flag(isRevoked),
        "certificate": .text(Line.Kind.certificate.text(row.value.certificate.bytes)),
      ], text)
  }
}
