/// A number that stands for an account, and the key that makes a cryptogram for each payment with
/// it. Store it encrypted, and keep it out of backups: a bank declines a counter that it has seen.
public struct Token: Sendable, CustomStringConvertible {
  /// Its number and expiry. They pay nothing without a cryptogram.
  public let card: Card
  /// From 0 to 99. It tells apart the tokens that have had this number.
  public let sequence: Int
  /// The counter of its latest payment, or 0. Update it from each `Payment.tokenCounter`.
  public var counter: Int
  /// Nil if it is in a key store.
  public var key: SecretKey?

  /// A token as it was stored. Only the number and the expiry of `card` are kept.
  public init(_ card: Card, sequence: Int, counter: Int, key: SecretKey?) throws {
    self.card = try Card(
      number: card.number, expiryYear: card.expiryYear, expiryMonth: card.expiryMonth, isToken: true
    )
    self.sequence = sequence
    self.counter = counter
    self.key = key
  }

  /// Derives a token from a bank's master key. Tokens with the same number need different sequence
  /// numbers, or they share a key.
  ///
  /// - Throws: `key`, and `argument` for the sequence.
  public init(issuing card: Card, sequence: Int = 0, with masterKey: SecretKey) throws {
    let blank = try Token(card, sequence: sequence, counter: 0, key: nil)
    try self.init { raw in
      try blank.withPointer { raw = $0.pointee }
      return masterKey.withPointer { ew_token_issue($0, &raw) }
    }
  }

  /// Opens a `Line` of the kind `token`. A wallet must refuse a token whose number and sequence it
  /// has had, or the counter would start again.
  ///
  /// - Throws: `line`, `lineDamaged`, `version`, `vault`, `password` and `textTooLong`.
  public init(opening line: Line, password: Secret) throws {
    let text = line.description
    try self.init { raw in
      password.withUnsafeBytes {
        ew_token_parse(text, text.utf8.count, $0.baseAddress, $0.count, &raw)
      }
    }
  }

  private init(filledBy fill: (inout ew_token) throws -> Int32) throws {
    let filled = try Secret(ew_token.self) { raw in
      raw.size = structSize(ew_token.self)
      try checked(fill(&raw))
    }
    self = try filled.withPointer(to: ew_token.self) { raw in
      let card = try Card(
        number: String(field: raw.pointee.number), expiryYear: Int(raw.pointee.expiry_year),
        expiryMonth: Int(raw.pointee.expiry_month))
      return try Token(
        card, sequence: Int(raw.pointee.sequence), counter: Int(raw.pointee.counter),
        key: SecretKey(Secret(ew_key.self) { $0 = raw.pointee.key }))
    }
  }

  public var description: String { card.description }

  /// Encrypts the token for its wallet. Anyone who gets the line can guess passwords offline, so
  /// use a long random password, and send it separately.
  ///
  /// - Throws: `key`, and what `Vault.init(newWith:rounds:)` does.
  public func line(password: Secret, rounds: Int = Vault.defaultRounds) throws -> Line {
    let text = try withPointer { token in
      try SecretKey.random().withPointer { entropy in
        try password.withUnsafeBytes { password in
          try String(capacity: EW_LINE_MAX_SIZE) {
            ew_token_format(
              token, password.baseAddress, password.count, unsigned(rounds), entropy, $0, $1, $2)
          }
        }
      }
    }
    return try Line(parsing: text.utf8)
  }

  /// For a key store to encrypt under the token's key, with AES-256 in ECB mode and no padding. The
  /// result is the session key of the next payment.
  ///
  /// - Throws: `tokenSpent` and `argument`.
  public func sessionBlocks() throws -> [UInt8] {
    var blocks = ew_key()
    try checked(withPointer { ew_token_session_blocks($0, &blocks) })
    return Array(field: blocks)
  }

  func withPointer<Value>(_ body: (UnsafePointer<ew_token>) throws -> Value) throws -> Value {
    let secret = try Secret(ew_token.self) { raw in
      raw.size = structSize(ew_token.self)
      (raw.sequence, raw.counter) = (unsigned(sequence), unsigned(counter))
      (raw.expiry_year, raw.expiry_month) = (unsigned(card.expiryYear), unsigned(card.expiryMonth))
      try card.number.copy(to: &raw.number, named: "the token's number")
      key?.withPointer { raw.key = $0.pointee }
    }
    return try secret.withPointer(to: ew_token.self, body)
  }
}
