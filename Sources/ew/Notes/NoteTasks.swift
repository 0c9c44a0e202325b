extension Command {
  static let note = Command(
    name: "note", summary: "Exchange private notes, by SMS or by sound",
    details:
      "Only the contact that a note is sealed for can read it. Pair with 'ew contact' first.",
    examples: [
      Example("ew note seal Bob", "asks for the text, and prints 160 characters"),
      Example("ew note open", "asks you to paste a note"),
    ],
    subcommands: NoteTasks.commands + VaultTasks.commands(.note))
}

/// Sealing and opening notes, and keeping those that were received.
enum NoteTasks {
  private static let from = Option(
    name: "from", value: "CONTACT", help: "only from this contact (default: any)")
  private static let id = Operand(name: "ID")
  private static let writing = """
    The text is never an argument: type it when asked, or give it on standard input.
    It has up to 144 characters of the SMS alphabet.
    """

  static let commands: [Command] = [
    .task(
      .note, "seal", summary: "Seal a note as 160 characters, for any messenger", details: writing,
      operands: [ContactTasks.operand],
      examples: [Example("ew note seal Bob", "asks for the text")], run: seal),
    .task(
      .note, "open", summary: "Open a sealed note, and keep its text",
      details: """
        The note is in FILE, on standard input, or pasted when asked. It opens only once.
        The exit status is 1 if it is refused.
        """,
      operands: [Operand(name: "FILE", isRequired: false)], options: [from],
      examples: [Example("ew note open sms.txt", "finds out who sent it")], run: open),
    .task(
      .note, "send", summary: "Seal a note, and play it", details: writing,
      operands: [ContactTasks.operand], options: Option.devices + [.profile, .volume],
      examples: [Example("ew note send Bob", "while Bob runs 'ew note receive'")], run: send),
    .task(
      .note, "receive", summary: "Listen for a note, and keep its text",
      options: [from, .patience] + Option.devices,
      examples: [Example("ew note receive", "until one opens")], run: receive),
    .task(
      .note, "list", summary: "List the notes received, newest first", options: [from],
      examples: [Example("ew note list --from Bob", "with their ids")], run: list),
    .task(
      .note, "show", summary: "Show a note that was received", operands: [id],
      examples: [Example("ew note show 3", "its exact text")]
    ) { try show(chosen(in: $0), in: $0) },
    .task(
      .note, "delete", summary: "Delete a note that was received", operands: [id], options: [.yes],
      examples: [Example("ew note delete 3", "asks first")], run: delete),
  ]

  private static func seal(_ session: VaultSession) throws {
    let (book, contact, text) = try draft(session)
    let sealed = try book.seal(text, for: contact).text()
    if session.isJSON { return try report(sealed, text, to: contact, in: session, "") }
    Console.say("\(text.septets)/\(Note.maxSeptets)")
    try output(sealed)
  }

  private static func send(_ session: VaultSession) throws {
    let arguments = session.arguments
    let (profile, volume) = try (arguments.sendingProfile(), arguments.volume())
    let (book, contact, text) = try draft(session)
    // The device is opened before the note is sealed, so that a failure does not use up a key.
    let speaker = try Speaker(device: arguments.speaker, preferredRate: Modem.defaultRate)
    try profile.checkFits(speaker.rate)
    let note = try book.seal(text, for: contact)

    Console.say("\(text.septets)/\(Note.maxSeptets)")
    try Transmission(note.payload(), profile: profile, volume: volume).play(on: speaker)
    try report(
      note.text(), text, to: contact, in: session, "Played the note for \(contact.value.name).")
  }

  private static func draft(_ session: VaultSession) throws
    -> (AddressBook, AddressBook.Entry, Note)
  {
    let book = try AddressBook(session)
    let contact = try book.paired(session.arguments.operands[0])
    if try book.mayBeOutOfStep(contact) {
      Console.say(
        "Warning: this vault was restored from a backup, so \(contact.value.name) may be unable "
          + "to open this note. Pair again with 'ew contact pair \(contact.id)'.")
    }
    return (book, contact, try NoteInput.text(in: session))
  }

  private static func open(_ session: VaultSession) throws {
    let (book, sender) = try expecting(session)
    guard let row = try book.open(NoteInput.sealed(in: session), from: sender) else {
      throw refusal(from: sender)
    }
    try show(row, in: session)
  }

  private static func receive(_ session: VaultSession) throws {
    let timeout = try session.arguments.patience()
    let (book, sender) = try expecting(session)
    let microphone = try Microphone(
      device: session.arguments.microphone, preferredRate: Modem.defaultRate)
    let listener = try Listener(wanted: [], rate: microphone.rate, channels: microphone.channels)
    var (opened, hasRefused) = (Stored<NoteRow>?.none, false)
    try listener.listen(to: microphone, for: "a note", timeout: timeout) { heard in
      for note in heard.compactMap(\.payload).compactMap(SealedNote.init(payload:))
      where opened == nil {
        opened = try book.open(note, from: sender)
        guard opened == nil else { break }
        hasRefused = true
        Console.say("A note was heard, but it does not open here. Still listening.")
      }
      return opened == nil
    }
    if let opened { return try show(opened, in: session) }
    try Interruption.check()
    throw hasRefused ? refusal(from: sender) : listener.problem("no note")
  }

  private static func expecting(_ session: VaultSession) throws -> (AddressBook, AddressBook.Entry?)
  {
    let book = try AddressBook(session)
    guard try !book.all().isEmpty else { throw AddressBook.none }
    return (book, try session.arguments[from].map(book.paired))
  }

  private static func refusal(from sender: AddressBook.Entry?) -> Problem {
    Problem(
      "the note is refused: it was opened before, was altered, or is not from "
        + (sender?.value.name ?? "one of your contacts") + " to you",
      advice: "See 'ew note list'. If new notes keep failing, pair again with 'ew contact pair'.",
      status: .nothingHeard)
  }

  private static func list(_ session: VaultSession) throws {
    let book = try AddressBook(session)
    let (sender, contacts) = try (session.arguments[from].map(book.contact), book.all())
    var lines: [[String]] = []
    try book.vault.visit(NoteRow.self, newestFirst: true) { row in
      guard sender == nil || sender?.id == row.value.contact else { return true }
      let name = name(of: row.value, among: contacts)
      if session.isJSON {
        try report(row, from: name, in: session)
      } else {
        let text = printable(Array(row.value.text.utf8))
        lines.append([String(row.id), row.value.time.dateAndTime, name, text])
      }
      return true
    }
    if lines.isEmpty, !session.isJSON { Console.say("There are no notes.") }
    try Console.output(table(lines, indent: "  "))
  }

  private static func show(_ row: Stored<NoteRow>, in session: VaultSession) throws {
    let name = name(of: row.value, among: try AddressBook(session).all())
    if session.isJSON { return try report(row, from: name, in: session) }
    Console.say("Note \(row.id) from \(name), \(row.value.time.dateAndTime):")
    try output(row.value.text)
  }

  private static func delete(_ session: VaultSession) throws {
    let row = try chosen(in: session)
    try session.confirm(
      "Delete note \(row.id)? It cannot be opened again.", else: "the note was kept")
    try session.vault().delete(NoteRow.self, id: row.id)
    try session.report(["deleted": .integer(row.id)], "Deleted note \(row.id).")
  }

  private static func chosen(in session: VaultSession) throws -> Stored<NoteRow> {
    let (vault, word) = (try session.vault(), session.arguments.operands[0])
    guard let id = Int(word.text), let row = try vault.row(NoteRow.self, id: id) else {
      throw Problem("there is no note \(word.quoted)", advice: "See 'ew note list'.")
    }
    return row
  }

  private static func name(of note: NoteRow, among contacts: [AddressBook.Entry]) -> String {
    contacts.first { $0.id == note.contact }?.value.name ?? note.name
  }

  /// A pipe or file gets the exact text. A terminal gets it with control characters escaped.
  private static func output(_ text: String) throws {
    try Console.output(
      File.standardOutput.isTerminal ? printable(Array(text.utf8), keepingLines: true) + "\n" : text
    )
  }

  private static func report(_ row: Stored<NoteRow>, from name: String, in session: VaultSession)
    throws
  {
    try session.report(
      [
        "id": .integer(row.id), "time": .text(row.value.time.stamp),
        "contact": .integer(row.value.contact), "name": .text(name), "text": .text(row.value.text),
      ], "")
  }

  private static func report(
    _ sealed: String, _ text: Note, to contact: AddressBook.Entry, in session: VaultSession,
    _ line: String
  ) throws {
    try session.report(
      [
        "contact": .integer(contact.id), "name": .text(contact.value.name),
        "phone": .text(contact.value.phone), "count": .integer(text.septets),
        "sealed": .text(sealed),
      ], line)
  }
}
