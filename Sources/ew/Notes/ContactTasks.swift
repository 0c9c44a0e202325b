extension Command {
  static let contact = Command(
    name: "contact", summary: "Pair with people, to exchange sealed notes",
    details: """
      Contacts are kept in the vault of 'ew note', which the first 'add' makes.
      CONTACT is a name, or an id from 'ew contact list'.
      """,
    examples: [
      Example("ew contact add Bob --sound", "while Bob does the same nearby"),
      Example("ew contact add Bob", "prints a code to send to Bob"),
      Example("ew contact pair Bob bob.code", "takes the code that he sent back"),
    ],
    subcommands: ContactTasks.commands)
}

extension Option {
  static let patience = Option(
    name: "timeout", letter: "t", value: "SECONDS",
    help: "stop listening after this long (default: \(Int(Arguments.usualPatience)))")
}

extension Arguments {
  static let usualPatience = 120.0

  func patience() throws -> Double { try seconds(.patience) ?? Self.usualPatience }
}

/// Adding, pairing, listing, editing and removing contacts.
enum ContactTasks {
  private typealias Entry = AddressBook.Entry

  static let operand = Operand(name: "CONTACT")
  private static let name = Option(name: "name", value: "NAME", help: "the new name")
  private static let phone = Option(
    name: "phone", value: "NUMBER", help: "a phone number to remember, or none")
  private static let sound = Option(
    name: "sound", help: "pair by sound, while the other side does the same")
  private static let soundOptions: [Option] = Option.devices + [.profile, .volume, .patience]

  static let commands: [Command] = [
    .task(
      .note, "add", summary: "Add a contact, and begin to pair",
      details: "It prints a code for the other side. Give theirs to 'ew contact pair'.",
      operands: [Operand(name: "NAME")], options: [phone, sound] + soundOptions,
      examples: [
        Example("ew contact add Bob --phone '+44 7700 900123'", "by text"),
        Example("ew contact add Bob --sound", "in one step"),
      ], run: add),
    .task(
      .note, "pair", summary: "Finish a pairing, or pair again",
      details: """
        FILE holds the other side's code, or is the code itself, or - for standard input.
        Without it, a new pairing begins. The old one works until that is finished.
        """,
      operands: [operand, Operand(name: "FILE", isRequired: false)],
      options: [sound] + soundOptions,
      examples: [
        Example("ew contact pair Bob bob.code", "finish, and show the fingerprint"),
        Example("ew contact pair Bob", "begin again, with a new code"),
        Example("ew contact pair Bob --sound", "pair again in one step"),
      ], run: pair),
    .task(
      .note, "list", summary: "List the contacts",
      examples: [Example("ew contact list", "with their ids")], run: list),
    .task(
      .note, "show", summary: "Show a contact, with the fingerprint", operands: [operand],
      examples: [Example("ew contact show Bob", "to compare with what Bob sees")], run: show),
    .task(
      .note, "edit", summary: "Change a name or phone number", operands: [operand],
      options: [name, phone],
      examples: [Example("ew contact edit Bob --name Robert --phone none", "keeps the pairing")],
      run: edit),
    .task(
      .note, "remove", summary: "Remove a contact, and erase its keys",
      details: "The notes that came from it are kept.", operands: [operand], options: [.yes],
      examples: [Example("ew contact remove Bob", "asks first")], run: remove),
  ]

  private static func add(_ session: VaultSession) throws {
    var row = ContactRow(name: try ContactRow.checkedName(session.arguments.operands[0].tidied()))
    row.phone = try givenPhone(session) ?? ""
    let isBySound = try isBySound(session.arguments)
    let book = try AddressBook(session, creating: true)
    guard isBySound else {
      row.pending = .random()
      return try offerCode(of: book.add(row), in: session)
    }
    try book.checkIsFree(row.name)
    try pairBySound(session, book) {
      row.pairing = $0
      return try book.add(row)
    }
  }

  private static func pair(_ session: VaultSession) throws {
    let code = session.arguments.operands.dropFirst().first
    let isBySound = try isBySound(session.arguments)
    guard code == nil || !isBySound else { throw Problem("\(sound.long) takes no code") }
    let book = try AddressBook(session)
    let id = try book.contact(session.arguments.operands[0]).id
    if isBySound {
      try pairBySound(session, book) { new in
        try book.change(id) { ($0.pairing, $0.pending) = (new, nil) }
      }
    } else if let code {
      try finish(id, with: PublicKey(bytes: Line.Kind.pairing.bytes(from: code)), session, book)
    } else {
      // The secret is always new, since the other side may have used the last one, or a backup may
      // hold it.
      var replaces = false
      let contact = try book.change(id) {
        (replaces, $0.pending) = ($0.pending != nil, .random())
      }
      try offerCode(of: contact, in: session)
      if replaces { Console.say("This code replaces your last one, which will no longer work.") }
    }
  }

  private static func finish(
    _ id: Int, with key: PublicKey, _ session: VaultSession, _ book: AddressBook
  ) throws {
    let contact = try book.change(id) { row in
      guard let secret = row.pending else {
        if row.pairing?.otherKey == key { return }  // the same command again
        throw Problem(
          "no pairing with \(row.name) has been begun",
          advice: "Run 'ew contact pair \(id)' first, and send them the code that it prints.")
      }
      (row.pairing, row.pending) = (try book.pairing(own: secret, other: key), nil)
    }
    try announce(contact, in: session)
  }

  /// `store` runs once each side has the other's key, and before the other side is told so.
  private static func pairBySound(
    _ session: VaultSession, _ book: AddressBook, store: (ContactRow.Pairing) throws -> Entry
  ) throws {
    let (arguments, secret) = (session.arguments, SecretKey.random())
    let (profile, volume) = try (arguments.sendingProfile(), arguments.volume())
    let timeout = try arguments.patience()
    let loop = try arguments.duplex(isSilent: false)
    let swap = try KeySwap(secret.pairingKey(), on: loop, profile: profile, volume: volume)
    Console.say("Listening for the other side. Ctrl-C stops.")
    let contact = try store(book.pairing(own: secret, other: swap.otherKey(timeout: timeout)))
    // The pairing is already stored, so it is shown even if the sound fails from here on.
    if (try? swap.finish(timeout: timeout)) == true {
      try? loop.idle(for: 0.3)
    } else {
      Console.say("The other side may not have finished. If it shows no fingerprint, pair again.")
    }
    try announce(contact, in: session)
  }

  private static func isBySound(_ arguments: Arguments) throws -> Bool {
    if !arguments.has(sound) { try arguments.refuse(soundOptions, "needs \(sound.long)") }
    return arguments.has(sound)
  }

  private static func offerCode(of contact: Entry, in session: VaultSession) throws {
    try report(contact, in: session, code(of: contact) ?? "")
    Console.say("Send that code to \(contact.value.name). It is no secret. When you have theirs:")
    Console.say("  ew contact pair \(contact.id) THEIR-CODE")
  }

  private static func announce(_ contact: Entry, in session: VaultSession) throws {
    let (name, fingerprint) = (contact.value.name, try contact.value.pairing?.chains.fingerprint())
    try report(
      contact, in: session, "Paired with \(name). The fingerprint is\n\(fingerprint ?? "")")
    Console.say("Compare all of it with \(name), in person or by voice. If it differs, pair again.")
  }

  private static func list(_ session: VaultSession) throws {
    let all = try AddressBook(session).all()
    if session.isJSON {
      for contact in all { try report(contact, in: session, "") }
    } else if all.isEmpty {
      AddressBook.none.tell()
    } else {
      let rows = all.map { [String($0.id), $0.value.name, $0.value.phone, $0.value.state] }
      try Console.output(table(rows, indent: "  "))
    }
  }

  private static func show(_ session: VaultSession) throws {
    let contact = try AddressBook(session).contact(session.arguments.operands[0])
    let row = contact.value
    let lines = [
      ["Contact", "\(contact.id), \(row.name)"], ["Phone", row.phone], ["State", row.state],
      ["Paired", row.pairing?.time.dateAndTime ?? ""],
      ["Fingerprint", try row.pairing?.chains.fingerprint() ?? ""],
      ["Your code", try code(of: contact) ?? ""],
    ]
    try report(contact, in: session, String(table(lines.filter { !$0[1].isEmpty }).dropLast()))
  }

  private static func edit(_ session: VaultSession) throws {
    let newName = try session.arguments[name].map { try ContactRow.checkedName($0.tidied()) }
    let newPhone = try givenPhone(session)
    guard newName != nil || newPhone != nil else {
      throw Problem("there is nothing to change", advice: "Give \(name.long) or \(phone.long).")
    }
    let book = try AddressBook(session)
    let id = try book.contact(session.arguments.operands[0]).id
    let contact = try book.change(id) {
      ($0.name, $0.phone) = (newName ?? $0.name, newPhone ?? $0.phone)
      try book.checkIsFree($0.name, for: id)
    }
    try report(contact, in: session, "Changed contact \(id), \(contact.value.name).")
  }

  private static func remove(_ session: VaultSession) throws {
    let book = try AddressBook(session)
    let contact = try book.contact(session.arguments.operands[0])
    try session.confirm(
      "Remove \(contact.value.name)? Their unopened notes will be lost.",
      else: "the contact was kept")
    try book.vault.delete(ContactRow.self, id: contact.id)
    try session.report(["removed": .integer(contact.id)], "Removed \(contact.value.name).")
  }

  private static func givenPhone(_ session: VaultSession) throws -> String? {
    try session.arguments[phone].map { try ContactRow.checkedPhone($0.tidied()) }
  }

  private static func code(of contact: Entry) throws -> String? {
    try contact.value.ownKey().map { try Line.Kind.pairing.text($0.bytes) }
  }

  private static func report(_ contact: Entry, in session: VaultSession, _ text: String) throws {
    let row = contact.value
    try session.report(
      [
        "id": .integer(contact.id), "name": .text(row.name), "phone": .text(row.phone),
        "paired": row.pairing.map { .text($0.time.stamp) } ?? .null,
        "fingerprint": try row.pairing.map { .text(try $0.chains.fingerprint()) } ?? .null,
        "pending": .flag(row.pending != nil), "code": try code(of: contact).map(JSON.text) ?? .null,
      ], text)
  }
}
