/// The one row that every vault has.
struct Settings: Row {
  static let table = Table.settings

  /// Hedges a wallet's or a terminal's fresh keys. For an issuer, it is the signing key.
  let deviceSecret: SecretKey
  /// The last that was used for an offer or a reply.
  var counter: UInt64 = 0
  /// The id of the default card or account.
  var defaultID: Int?
  /// When this file was made, by `init`, `backup` or `restore`.
  var since = Moment.now

  init(deviceSecret: SecretKey) { self.deviceSecret = deviceSecret }

  init(_ fields: Fields) throws {
    deviceSecret = try fields.key("secret")
    counter = try fields.number("counter")
    since = Moment(milliseconds: try fields.number("since"))
    defaultID = fields.has("default") ? try fields.number("default") : nil
  }

  var fields: Fields {
    Fields().with("secret", deviceSecret).with("counter", counter).with("default", defaultID)
      .with("since", since.milliseconds)
  }
}

extension Vault {
  func settings() throws -> Settings {
    guard let row = try row(Settings.self, id: 1) else {
      throw file.database.damage("its settings are missing")
    }
    return row.value
  }

  func changeSettings<Value>(_ change: (inout Settings) throws -> Value) throws -> Value {
    try transaction {
      var settings = try settings()
      let value = try change(&settings)
      try save(Stored(id: 1, value: settings))
      return value
    }
  }

  /// A counter that is stored before it is returned. It is never below the clock's milliseconds, so
  /// a vault that was restored from a backup jumps past all that were used since.
  func nextCounter() throws -> UInt64 {
    try changeSettings {
      $0.counter = max($0.counter + 1, UInt64(clamping: Moment.now.milliseconds))
      return $0.counter
    }
  }
}
