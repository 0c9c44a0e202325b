/// Revoking terminals. The issuer keeps its latest list in an `IssuerRow`, as a wallet does.
enum RevocationTasks {
  static let commands: [Command] = [
    .task(
      .issuer, "revoke", summary: "Revoke a terminal, and give out the new list",
      details: """
        ID is from 'ew issuer list'. Every certificate of that terminal's key is revoked,
        for good. A wallet refuses it once it has the list: see 'ew wallet revocations'.
        """,
      operands: [Operand(name: "ID")], options: [IssuerTasks.output, .yes],
      examples: [Example("ew issuer revoke 3 -o revoked.list", "for a till that was stolen")]
    ) { try revoke($0, asks: false) },
    .task(
      .issuer, "revocations", summary: "Give out the latest revocation list again",
      options: [IssuerTasks.output],
      examples: [Example("ew issuer revocations -o revoked.list", "for 'ew wallet revocations'")]
    ) { try giveOut($0, asks: false) },
  ]

  static var menu: [Menu.Item] {
    [
      Menu.Item("Revoke a terminal") { try revoke($0, asks: true) },
      Menu.Item("Give out the revocation list") { try giveOut($0, asks: true) },
    ]
  }

  static func revokedKeys(in vault: VaultStore) throws -> [PublicKey] {
    try vault.all(IssuerRow.self).first?.value.revocations?.keys ?? []
  }

  private static func revoke(_ session: VaultSession, asks: Bool) throws {
    let vault = try session.vault()
    if asks { try IssuerTasks.list(session) }
    let identity = try session.value(
      session.arguments.operands.first, or: "Which certificate's id?", missing: "ID"
    ) {
      if $0.isEmpty, asks { throw EndOfInput() }
      guard let id = Int($0), let row = try vault.row(CertificateRow.self, id: id) else {
        throw Problem(
          "there is no certificate \(Word($0.utf8).quoted)", advice: "See 'ew issuer list'.")
      }
      return row.value.identity
    }
    try session.insist(
      "Revoke terminal \(identity.terminalID) of \(identity.name) for good?",
      else: "revoking a terminal cannot be undone")
    try vault.transaction { try add(identity.key, in: vault) }
    try giveOut(session, asks: asks)
  }

  private static func add(_ key: PublicKey, in vault: VaultStore) throws {
    let (held, secret) = try (vault.all(IssuerRow.self).first, vault.settings().deviceSecret)
    var keys = held?.value.revocations?.keys ?? []
    guard !keys.contains(key) else { return }
    if keys.count == RevocationList.maxKeys {
      let valid = try vault.all(CertificateRow.self).filter {
        try !$0.value.certificate.hasExpired()
      }
      keys = keys.filter(Set(valid.map(\.value.identity.key)).contains)
    }
    guard keys.count < RevocationList.maxKeys else {
      throw Problem(
        "a list holds \(RevocationList.maxKeys) terminals, and none of these has expired")
    }
    // The list's number comes from the clock. After a restore, a new list is then still numbered
    // above the lists that were given out since the backup.
    let last = Int(held?.value.revocations?.number ?? 0)
    let number = UInt32(clamping: max(last + 1, Timestamp.now.seconds))
    let list = try RevocationList(revoking: keys + [key], number: number, with: secret)
    let row = IssuerRow(key: list.issuer, name: "", revocations: list)
    if let held { try vault.save(Stored(id: held.id, value: row)) } else { try vault.add(row) }
  }

  private static func giveOut(_ session: VaultSession, asks: Bool) throws {
    guard let list = try session.vault().all(IssuerRow.self).first?.value.revocations else {
      throw Problem("no terminal has been revoked")
    }
    let (text, count) = (try Line.Kind.revocations.text(list.bytes), list.keys.count)
    let path = try IssuerTasks.save(.revocations, list.bytes, session, asks: asks)
    try session.report(
      ["number": .integer(Int(list.number)), "revoked": .integer(count), "list": .text(text)],
      path.map {
        "The list of \(counted(count, "terminal")) is in \($0.quoted). Give it to every payer."
      }
        ?? text)
  }
}
