import CJansson

/// A card as it is typed or piped in, one part after another. No error repeats any of it.
struct CardEntry {
  private var number = ""
  private var (year, month) = (2099, 12)
  private var securityCode = ""
  private var holder = ""
  private let isToken: Bool
  private let today: Day

  private static let maxInputBytes = 4096
  private static let usage =
    "Give the number, expiry, security code and holder, one a line, or as JSON."

  /// Asks for each part until it is right.
  static func typed(in session: VaultSession, isToken: Bool) throws -> Card {
    var entry = try CardEntry(isToken: isToken)
    func ask(_ question: String, isHidden: Bool = false, take: (String) throws -> Void) throws {
      try session.value(nil, or: question, missing: "the card", isHidden: isHidden, parse: take)
    }
    try ask("Card number (not shown as you type):", isHidden: true) {
      guard !$0.isEmpty else { throw EndOfInput() }
      try entry.take(number: $0)
    }
    Console.say(try entry.card().label.description)
    try ask("Expiry (MM/YY):") { try entry.take(expiry: $0) }
    try ask("Security code (not shown; Enter for none):", isHidden: true) {
      try entry.take(securityCode: $0)
    }
    try ask("Name on the card (Enter for none):") { try entry.take(holder: $0) }
    return try entry.card()
  }

  /// From up to four lines, or one JSON object.
  static func read(from file: File, isToken: Bool) throws -> Card {
    let bytes = try file.read(upTo: maxInputBytes + 1)
    guard bytes.count <= maxInputBytes else {
      throw Problem("\(file.name) is too long to be a card", advice: usage)
    }
    let text = try VaultSession.tidied(bytes)
    let parts = try text.hasPrefix("{") ? members(of: text) : lines(of: text)
    guard parts.count <= 4 else { throw Problem("\(file.name) has too many lines", advice: usage) }
    let part = try (parts + ["", "", "", ""]).map { try VaultSession.tidied(Array($0.utf8)) }
    var entry = try CardEntry(isToken: isToken)
    try entry.take(number: part[0])
    try entry.take(expiry: part[1])
    try entry.take(securityCode: part[2])
    try entry.take(holder: part[3])
    return try entry.card()
  }

  private static func lines(of text: String) -> [String] {
    text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map(String.init)
  }

  private static func members(of text: String) throws -> [String] {
    guard let root = json_loadb(text, text.utf8.count, Int(JSON_REJECT_DUPLICATES), nil) else {
      throw Problem("the card is not well-formed JSON", advice: usage)
    }
    defer { json_delete(root) }
    let names = ["number", "expiry", "security_code", "holder"]
    let values = names.map { json_object_get(root, $0) }
    guard json_object_size(root) == values.count(where: { $0 != nil }) else {
      throw Problem("the card's JSON may only have: \(names.joined(separator: ", "))")
    }
    return try zip(names, values).map { name, value in
      guard let value, value.pointee.type != JSON_NULL else { return "" }
      // A JSON number could have lost its leading zeros or its last digits.
      guard let text = json_string_value(value) else {
        throw Problem("the card's \(name) must be in quotes")
      }
      return String(cString: text)
    }
  }

  private init(isToken: Bool) throws { (self.isToken, today) = (isToken, try .today()) }

  private func card() throws -> Card {
    try Card(
      number: number, expiryYear: year, expiryMonth: month, securityCode: securityCode,
      holder: holder, isToken: isToken)
  }

  private mutating func take(number text: String) throws {
    guard !text.isEmpty else { throw Problem("the card number is missing") }
    number = text
    guard (12...19).contains(text.unicodeScalars.count { $0.properties.numericType == .decimal })
    else {
      throw Problem("a card number has 12 to 19 digits, with nothing but spaces or dashes between")
    }
    _ = try card()
  }

  private mutating func take(expiry text: String) throws {
    guard let expiry = try? Card.expiry(typed: text) else {
      throw Problem("the expiry is not a month and a year, such as 04/29")
    }
    (year, month) = expiry
    let card = try card()
    guard !card.isExpired(on: today) else {
      throw Problem("the card expired at the end of \(card.expiry)")
    }
  }

  private mutating func take(securityCode text: String) throws {
    securityCode = text
    _ = try card()
  }

  private mutating func take(holder text: String) throws {
    holder = text
    do { _ = try card() } catch EWalletError.textTooLong {
      throw Problem("the holder's name is longer than 46 bytes of UTF-8")
    } catch { throw Problem("the holder's name has a control or direction character") }
  }
}
