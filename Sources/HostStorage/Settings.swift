/// The one row that every vault has.
package struct Settings: Row {
  package static let table = Table.settings

  /// In a wallet, this is mixed into each fresh key, in case the random source fails. For a
  /// certificate issuer, it is the signing key.
  package let deviceSecret: SecretKey
  /// The last counter that was used for an offer or a reply.
  package var counter: UInt64 = 0
  /// The id of the default card or account.
  package var defaultID: Int?
  /// When this file was made, by `init`, `backup` or `restore`.
  package var since = Timestamp.now
  /// The highest sequence number of each token that was ever added, keyed by the vault's tag of the
  /// token's number.
  package var tokenSequences: [[UInt8]: Int] = [:]

  private static let tagBytes = 12

  init(deviceSecret: SecretKey) { self.deviceSecret = deviceSecret }

  package init(_ fields: Fields) throws {
    deviceSecret = try fields.key("secret")
    counter = try fields.number("counter")
    since = Timestamp(milliseconds: try fields.number("since"))
    defaultID = fields.has("default") ? try fields.number("default") : nil
    var rest = ((try? fields.bytes("tokens")) ?? [])[...]
    while let sequence = rest.dropFirst(Self.tagBytes).first {
      tokenSequences[Array(rest.prefix(Self.tagBytes))] = Int(sequence)
      rest = rest.dropFirst(Self.tagBytes + 1)
    }
  }

  package var needsVersion2: Bool { !tokenSequences.isEmpty }

  package var fields: Fields {
    let tokens = tokenSequences.flatMap { $0 + [UInt8($1)] }
    return Fields().with("secret", deviceSecret).with("counter", counter).with("default", defaultID)
      .with("since", since.milliseconds).with("tokens", tokens.isEmpty ? nil : tokens)
  }
}

extension VaultStore {
  package func settings() throws -> Settings {
    guard let row = try row(Settings.self, id: 1) else {
      throw file.database.damage("its settings are missing")
    }
    return row.value
  }

  package func changeSettings<Value>(_ change: (inout Settings) throws -> Value) throws -> Value {
    try transaction {
      var settings = try settings()
      let value = try change(&settings)
      try save(Stored(id: 1, value: settings))
      return value
    }
  }

  /// Returns a new counter, after storing it. It is never below the clock's milliseconds, so a
  /// restored vault skips the counters that were used after its backup.
  package func nextCounter() throws -> UInt64 {
    try changeSettings {
      $0.counter = max($0.counter + 1, UInt64(clamping: Timestamp.now.milliseconds))
      return $0.counter
    }
  }
}
