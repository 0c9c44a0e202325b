/// Someone with whom notes are exchanged.
struct ContactRow: Row {
  struct Pairing {
    let chains: Contact
    let ownKey: PublicKey
    let otherKey: PublicKey
    var time = Timestamp.now
  }

  static let table = Table.contacts

  var name: String
  var phone = ""
  var pairing: Pairing?
  /// The secret key of a pairing by text, kept until the other side's code arrives.
  var pending: SecretKey?

  init(name: String) { self.name = name }

  init(_ fields: Fields) throws {
    (name, phone) = try (fields.text("name"), fields.text("phone"))
    pending = fields.has("pending") ? try fields.key("pending") : nil
    guard fields.has("chains") else { return }
    pairing = try Pairing(
      chains: Contact(state: Secret(fields.bytes("chains"))),
      ownKey: PublicKey(bytes: fields.bytes("own key")),
      otherKey: PublicKey(bytes: fields.bytes("other key")),
      time: Timestamp(milliseconds: fields.number("paired")))
  }

  var fields: Fields {
    Fields().with("name", name).with("phone", phone).with("pending", pending?.secret.revealed())
      .with("chains", pairing?.chains.state.revealed()).with("own key", pairing?.ownKey.bytes)
      .with("other key", pairing?.otherKey.bytes).with("paired", pairing?.time.milliseconds)
  }

  /// The key that the other side needs, for the newest pairing.
  func ownKey() throws -> PublicKey? { try pending?.pairingKey() ?? pairing?.ownKey }

  var state: String {
    switch (pairing, pending) {
    case (nil, nil): "not paired"
    case (nil, _): "waiting for their code"
    case (_, nil): "paired"
    default: "paired, and waiting for their new code"
    }
  }

  /// A name cannot be a number, which would be taken for an id.
  static func checkedName(_ text: String) throws -> String {
    try checkIsShortName(text)
    guard Int(text) == nil, !text.isEmpty else {
      throw Problem("a name cannot be empty, or only a number")
    }
    return text
  }

  static func checkedPhone(_ text: String) throws -> String {
    guard text.lowercased() != "none" else { return "" }
    // A number that is copied from a phone often has direction marks, and odd spaces and hyphens.
    let plain = text.unicodeScalars.compactMap { scalar -> Character? in
      switch scalar.properties.generalCategory {
      case .format: nil
      case .spaceSeparator: " "
      case .dashPunctuation: "-"
      default: Character(scalar)
      }
    }
    guard plain.count <= 32, plain.allSatisfy("0123456789+-(). /".contains),
      plain.contains(where: \.isNumber)
    else {
      throw Problem(
        "'\(text)' is not a phone number", advice: "Give one such as '+44 7700 900123', or none.")
    }
    return String(plain)
  }
}

/// A note that was received.
struct NoteRow: Row {
  static let table = Table.notes

  let contact: Int
  /// The sender's name when the note arrived, which is shown if the contact is later removed.
  let name: String
  let text: String
  var time = Timestamp.now

  init(_ text: String, from sender: Stored<ContactRow>) {
    (contact, name, self.text) = (sender.id, sender.value.name, text)
  }

  init(_ fields: Fields) throws {
    (contact, name, text) = try (fields.number("contact"), fields.text("name"), fields.text("text"))
    time = Timestamp(milliseconds: try fields.number("time"))
  }

  var fields: Fields {
    Fields().with("contact", contact).with("name", name).with("text", text)
      .with("time", time.milliseconds)
  }
}
