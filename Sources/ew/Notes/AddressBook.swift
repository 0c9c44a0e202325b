/// The contacts in a vault. Each change reads its row afresh in the transaction that stores it, so
/// two programs at once never use one key twice.
struct AddressBook {
  typealias Entry = Stored<ContactRow>

  let vault: VaultStore

  static let none = Problem("there are no contacts", advice: "Add one with 'ew contact add NAME'.")

  init(_ session: VaultSession, creating: Bool = false) throws {
    vault = try session.vault(creating: creating)
  }

  func all() throws -> [Entry] { try vault.all(ContactRow.self) }

  /// Finds a contact by its id or name, ignoring case.
  func contact(_ word: Word) throws -> Entry {
    let (text, all) = try (word.tidied(), all())
    let found = all.first {
      String($0.id) == text || $0.value.name.lowercased() == text.lowercased()
    }
    guard let found else {
      let hint = suggestion(for: text, among: all.map { $0.value.name.lowercased() })
      throw Problem("there is no contact '\(text)'", advice: hint + "See 'ew contact list'.")
    }
    return found
  }

  func checkIsFree(_ name: String, for id: Int? = nil) throws {
    guard
      try all().contains(where: { $0.id != id && $0.value.name.lowercased() == name.lowercased() })
    else { return }
    throw Problem(
      "there is already a contact '\(name)'",
      advice: "Choose another name, or use 'ew contact pair' to pair again.")
  }

  func add(_ row: ContactRow) throws -> Entry {
    try vault.transaction {
      try checkIsFree(row.name)
      return try vault.add(row)
    }
  }

  @discardableResult
  func change(_ id: Int, _ body: (inout ContactRow) throws -> Void) throws -> Entry {
    try vault.transaction {
      guard var contact = try vault.row(ContactRow.self, id: id) else {
        throw Problem("another program has just removed that contact")
      }
      try body(&contact.value)
      try vault.save(contact)
      return contact
    }
  }

  /// Makes a pairing. It refuses a key that this vault made or has paired with before, since the
  /// user must then have given the wrong code.
  func pairing(own: SecretKey, other: PublicKey) throws -> ContactRow.Pairing {
    for row in try all().map(\.value) {
      if try row.ownKey() == other || row.pairing?.ownKey == other {
        throw Problem("that is your own code", advice: "Give the one that the other side shows.")
      }
      if row.pairing?.otherKey == other {
        throw Problem(
          "that code was already used to pair with \(row.name)",
          advice: "Ask for their newest, or both begin again with 'ew contact pair'.")
      }
    }
    return try .init(
      chains: Contact(own: own, other: other), ownKey: own.pairingKey(), otherKey: other)
  }

  /// Finds a contact by its id or name, and throws unless it is paired.
  func paired(_ word: Word) throws -> Entry {
    let contact = try contact(word)
    guard contact.value.pairing != nil else { throw Self.unpaired(contact.value) }
    return contact
  }

  /// Whether a backup has been restored since the two paired.
  func mayBeOutOfStep(_ contact: Entry) throws -> Bool {
    try contact.value.pairing.map { try $0.time < vault.settings().since } ?? false
  }

  /// The advanced key chain is stored before the note is returned, so that no key is used twice.
  func seal(_ text: Note, for contact: Entry) throws -> SealedNote {
    var note: SealedNote?
    try change(contact.id) { note = try $0.pairing?.chains.seal(text) }
    guard let note else { throw Self.unpaired(contact.value) }
    return note
  }

  /// Opens a note, and stores its text and the sender's advanced key chains in one transaction.
  /// With no `sender`, it tries every contact. Returns nil and changes nothing if no key fits.
  func open(_ note: SealedNote, from sender: Entry?) throws -> Stored<NoteRow>? {
    // Each contact gets its own transaction, so that a long search does not block other programs.
    for id in try (sender.map { [$0] } ?? all()).map(\.id) {
      try Interruption.check()
      let opened: Stored<NoteRow>? = try vault.transaction {
        guard let contact = try vault.row(ContactRow.self, id: id),
          let text = try contact.value.pairing?.chains.open(note)
        else { return nil }
        try vault.save(contact)
        return try vault.add(NoteRow(text, from: contact))
      }
      if let opened { return opened }
    }
    return nil
  }

  private static func unpaired(_ row: ContactRow) -> Problem {
    Problem("you have not yet paired with \(row.name)", advice: "See 'ew contact pair --help'.")
  }
}
