/// One business at this till: its key, and what an issuer has certified of it.
struct Account: Row {
  static let table = Table.accounts

  var name: String
  var merchantID: String
  var terminalID: String
  /// The ISO 4217 letters for an amount that names none.
  let currency: String
  let key: SecretKey
  var certificate: Certificate?

  var fields: Fields {
    Fields().with("name", name).with("merchant id", merchantID).with("terminal id", terminalID)
      .with("currency", currency).with("key", key).with("certificate", certificate?.bytes)
  }

  /// Such as "certified until 2029-04-30".
  func standing() throws -> String {
    guard let certificate else { return "not certified" }
    let words = try certificate.hasExpired() ? "expired after" : "certified until"
    return "\(words) \(certificate.identity.lastDay)"
  }

  func request() throws -> CertificateRequest {
    try CertificateRequest(
      name: name, merchantID: merchantID, terminalID: terminalID, key: key.terminalKey())
  }
}

extension Account {
  init(_ fields: Fields) throws {
    try self.init(
      name: fields.text("name"), merchantID: fields.text("merchant id"),
      terminalID: fields.text("terminal id"), currency: fields.text("currency"),
      key: fields.key("key"),
      certificate: fields.has("certificate") ? Certificate(bytes: fields.bytes("certificate")) : nil
    )
  }
}

extension Stored<Account> {
  /// The certificate, if a wallet would take it today.
  func validCertificate() throws -> Certificate {
    if let certificate = value.certificate, try !certificate.hasExpired() { return certificate }
    let cause =
      value.certificate.map {
        "the certificate of \(value.name) expired after \($0.identity.lastDay)"
      }
      ?? "\(value.name) has no certificate yet"
    throw Problem(
      cause + ", so no wallet would pay it",
      advice: "Send your certificate issuer what 'ew merchant account request \(id)' gives, "
        + "and install the answer with 'ew merchant account certify'.")
  }
}

extension Identity {
  /// `days` is the number of days left, including today.
  func expiryWarning(days: Int) -> String {
    "Warning: the certificate of \(name) has \(counted(days, "day")) left, and ends after "
      + "\(lastDay). Renew it with 'ew merchant account request'."
  }
}

/// The accounts of one vault, of which there is at least one.
struct Accounts {
  let all: [Stored<Account>]
  /// The default account: the one that the user chose, or else the oldest.
  let usual: Stored<Account>

  init(in vault: VaultStore) throws {
    all = try vault.all(Account.self)
    let chosen = try vault.settings().defaultID
    guard let usual = all.first(where: { $0.id == chosen }) ?? all.first else {
      throw Problem("this till has no account", advice: "Add one with 'ew merchant account add'.")
    }
    self.usual = usual
  }

  /// Finds an account by its number, or else by its name or terminal id, ignoring case.
  func named(_ text: String) throws -> Stored<Account> {
    if let numbered = all.first(where: { $0.id == Int(text) }) { return numbered }
    let matches = all.filter {
      [$0.value.name.lowercased(), $0.value.terminalID.lowercased()].contains(text.lowercased())
    }
    if matches.count == 1 { return matches[0] }
    let choices = (matches.isEmpty ? all : matches).map { "\($0.id) (\($0.value.name))" }
    throw Problem(
      matches.isEmpty ? "there is no account '\(text)'" : "several accounts are called '\(text)'",
      advice: "Give its number: \(choices.joined(separator: ", ")).")
  }

  func named(orUsual word: Word?) throws -> Stored<Account> {
    try word.map { try named(VaultSession.tidied($0.bytes)) } ?? usual
  }

  func listing() throws -> String {
    let rows = try all.map {
      try [
        "\($0.id)\($0.id == usual.id ? "*" : "")", $0.value.currency, $0.value.terminalID,
        $0.value.standing(), $0.value.name,
      ]
    }
    return table([["NO.", "CURRENCY", "TERMINAL", "STATE", "NAME"]] + rows)
  }
}

/// An id of a merchant, a terminal or a sale, as card networks take them.
enum Identifier {
  /// Five random bits a character, and none that is mistaken for another when read aloud.
  static func random(length: Int) -> String {
    let alphabet = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ")
    let random = Secret.random(count: length).revealed()
    // It begins with a letter, so that no spreadsheet takes it for a number.
    return String(random.enumerated().map { alphabet[Int($1) % 32 | ($0 == 0 ? 16 : 0)] })
  }

  static func isValid(_ text: String, upTo length: Int) -> Bool {
    (1...length).contains(text.utf8.count) && text.utf8.allSatisfy { (0x20...0x7E).contains($0) }
  }

  /// The option's value, if it was given.
  static func given(_ option: Option, in arguments: Arguments, upTo length: Int) throws -> String? {
    guard let word = arguments[option] else { return nil }
    let text = try VaultSession.tidied(word.bytes)
    guard isValid(text, upTo: length) else {
      throw Problem(
        "\(option.long) cannot be \(word.quoted)",
        advice: "Give 1 to \(length) characters of ASCII, such as letters, digits and dashes.")
    }
    return text
  }
}
