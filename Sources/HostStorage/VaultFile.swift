import Glibc

/// Whose vault it is. Each has a file and a password of its own.
package enum Role: String, CaseIterable, Sendable {
  case wallet, merchant, issuer, note, beacon

  var tables: [Table] {
    switch self {
    case .note: [.settings, .contacts, .notes]
    case .beacon: [.settings, .beacons]
    default: [.settings, .cards, .issuers, .accounts, .payments, .certificates]
    }
  }
}

/// The tables of sealed rows. The raw value is sealed with each row, so it never changes.
package enum Table: UInt32, Sendable {
  case settings = 1
  case cards = 2
  case issuers = 3
  case accounts = 4
  case payments = 5
  case certificates = 6
  case contacts = 7
  case notes = 8
  case beacons = 9

  package var name: String { "\(self)" }
}

/// A vault's file, with the operations that need no password.
package final class VaultFile {
  /// A vault is of version 1 until it has a row that needs the second.
  private static let versions = 1...2
  /// The suffixes of all the files that SQLite treats as part of one database.
  package static let endings = ["", "-journal", "-wal", "-shm"]
  /// "eWvt", in SQLite's header.
  private static let applicationID = 0x6557_7674
  /// A vault of up to 4 MiB, in pages of 4 KiB, is checked whole each time it is opened. A larger
  /// one is checked only as it is read, so that a long history does not slow every command.
  private static let pagesCheckedAtOpening = 1024

  package let role: Role
  let database: Database

  /// Nil if there is no vault yet. One that is newer or damaged is refused, and left as it is.
  package init?(_ role: Role, at path: Word) throws {
    guard path.exists else { return nil }
    self.role = role
    database = try Database(path)
    let pages = try pragma("page_count")
    guard pages > 0 else { return nil }  // its creation was interrupted
    guard try pragma("application_id") == Self.applicationID else {
      throw database.foreign
    }
    let version = try pragma("user_version")
    guard version <= Self.versions.upperBound else { throw newer }
    guard Self.versions.contains(version) else { throw database.damage("it has no version") }
    let owner = try database.first("SELECT role FROM vault") { $0.text(0) }
    guard let owner = owner.flatMap(Role.init) else { throw database.damage("it has no key") }
    guard owner == role else {
      throw Problem("\(path.quoted) is the vault of 'ew \(owner)', not of 'ew \(role)'")
    }
    if pages <= Self.pagesCheckedAtOpening { try checkStructure() }
  }

  private init(_ role: Role, _ database: Database) { (self.role, self.database) = (role, database) }

  /// `fill` stores the first rows, in the same transaction.
  package static func create(
    _ role: Role, at path: Word, keyBlock: [UInt8], fill: (VaultFile) throws -> Void
  ) throws {
    // SQLite gives its journal the mode of the file.
    _ = try File(makingPrivate: path)
    chmod(path.cString, 0o600)
    let file = VaultFile(role, try Database(path))
    try file.database.transaction {
      guard try file.pragma("user_version") == 0 else {
        throw Problem("another program has just made \(path.quoted)", advice: "Try again.")
      }
      try file.database.execute(schema(for: role))
      try file.database.run("INSERT INTO vault VALUES ('\(role)', ?)", [.bytes(keyBlock)])
      try fill(file)
    }
  }

  /// Runs `body`. If the core finds the data damaged or too new, the error names this file and
  /// `part`.
  func explaining<Value>(_ part: @autoclosure () -> String, _ body: () throws -> Value) throws
    -> Value
  {
    do { return try body() } catch EWalletError.version { throw newer } catch EWalletError.vault {
      throw database.damage("\(part()) fails its check")
    }
  }

  private var newer: Problem {
    Problem(
      "the vault \(database.name) is from a newer version of ew",
      advice: "Update ew. The vault has not been changed.")
  }

  /// Marks the vault as version 2, which ew 0.1 refuses to open.
  func raiseVersion() throws {
    if try pragma("user_version") < 2 { try database.execute("PRAGMA user_version = 2") }
  }

  func keyBlock() throws -> [UInt8] {
    try database.first("SELECT key_block FROM vault") { $0.bytes(0) } ?? []
  }

  /// Replaces the key block only if it is still `old`, so that two simultaneous changes of password
  /// cannot both report success.
  func replaceKeyBlock(_ old: [UInt8], with new: [UInt8]) throws {
    try database.run(
      "UPDATE vault SET key_block = ? WHERE key_block = ?", [.bytes(new), .bytes(old)])
    guard database.changes == 1 else {
      throw Problem("another program has just changed the password")
    }
  }

  /// Copies a consistent snapshot, even while other programs are writing.
  func copy(to draft: Draft) throws -> VaultFile {
    let copy = try Database(draft.path)
    copy.name = draft.file.name
    // A draft that fails is thrown away, so it needs no journal on the disk.
    try copy.execute("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")
    try database.copy(to: copy)
    return VaultFile(role, copy)
  }

  /// The highest id that each table has ever given.
  func lastIDs() throws -> [Table: Int] {
    try Dictionary(
      uniqueKeysWithValues: role.tables.filter { $0 != .settings }.map {
        let last =
          try database.first("SELECT seq FROM sqlite_sequence WHERE name = '\($0.name)'") {
            $0.integer(0)
          } ?? 0
        guard (0..<1 << 53).contains(last) else { throw database.damage("its ids make no sense") }
        return ($0, last)
      })
  }

  func raiseLastIDs(to ids: [Table: Int]) throws {
    for (table, own) in try lastIDs() {
      try database.execute(
        """
        DELETE FROM sqlite_sequence WHERE name = '\(table.name)';
        INSERT INTO sqlite_sequence VALUES ('\(table.name)', \(max(own, ids[table] ?? 0)))
        """)
    }
  }

  func checkStructure() throws {
    let verdict = try database.first("PRAGMA integrity_check(1)") { $0.text(0) }
    guard verdict == "ok" else { throw database.damage("SQLite's check of its pages fails") }
  }

  private func pragma(_ name: String) throws -> Int {
    try database.first("PRAGMA \(name)") { $0.integer(0) } ?? 0
  }

  /// AUTOINCREMENT never reuses an id. `open` marks pending and unknown payments in clear, so that
  /// they are found without decrypting the other rows.
  private static func schema(for role: Role) -> String {
    let tables = role.tables.map {
      """
      CREATE TABLE \($0.name) (
        id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, tag BLOB, sealed BLOB NOT NULL);
      """
    }
    let indexes = """
      CREATE INDEX open_payments ON payments (id) WHERE open = 1;
      CREATE INDEX tagged_payments ON payments (tag) WHERE tag IS NOT NULL;
      """
    return """
      PRAGMA application_id = \(applicationID); PRAGMA user_version = 1;
      CREATE TABLE vault (role TEXT NOT NULL, key_block BLOB NOT NULL);
      \(tables.joined())
      \(role.tables.contains(.payments) ? indexes : "")
      """
  }
}
