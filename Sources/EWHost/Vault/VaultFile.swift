import Glibc

/// Whose vault it is. Each has a file and a password of its own.
enum Role: String {
  case wallet, merchant, issuer
}

/// The tables of sealed rows. The raw value is sealed with each row, so it never changes.
enum Table: UInt32, CaseIterable {
  case settings = 1
  case cards = 2
  case issuers = 3
  case accounts = 4
  case payments = 5
  case certificates = 6

  var name: String { "\(self)" }
}

/// A vault as it lies on the disk: all that can be done without its password.
final class VaultFile {
  static let version = 1
  /// "eWvt", in SQLite's header.
  private static let applicationID = 0x6557_7674
  /// A larger file is only checked as it is read, so that a long history slows nothing down.
  private static let pagesCheckedAtOpening = 1024

  let role: Role
  let database: Database

  /// Nil if there is no vault yet. One that is newer or damaged is refused, and left as it is.
  init?(_ role: Role, at path: Word) throws {
    guard access(path.cString, F_OK) == 0 || errno != ENOENT else { return nil }
    self.role = role
    database = try Database(path)
    let pages = try pragma("page_count")
    guard pages > 0 else { return nil }  // its making was cut short
    guard try pragma("application_id") == Self.applicationID else {
      throw Problem("\(path.quoted) is not an eWallet vault, or its start is damaged")
    }
    let version = try pragma("user_version")
    guard version <= Self.version else { throw newer }
    guard version == Self.version else { throw database.damage("it has no version") }
    let owner = try database.first("SELECT role FROM vault") { $0.text(0) }
    guard let owner = owner.flatMap(Role.init) else { throw database.damage("it has no key") }
    guard owner == role else {
      throw Problem("\(path.quoted) is the vault of 'ew \(owner)', not of 'ew \(role)'")
    }
    if pages <= Self.pagesCheckedAtOpening { try checkStructure() }
  }

  private init(_ role: Role, _ database: Database) { (self.role, self.database) = (role, database) }

  /// `fill` stores the first rows, in the same transaction.
  static func create(
    _ role: Role, at path: Word, keyBlock: [UInt8], fill: (VaultFile) throws -> Void
  )
    throws
  {
    // SQLite gives its journal the mode of the file.
    let descriptor = open(path.cString, O_WRONLY | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw Problem.system("make \(path.quoted)") }
    fchmod(descriptor, 0o600)
    close(descriptor)
    let file = VaultFile(role, try Database(path))
    try file.database.transaction {
      guard try file.pragma("user_version") == 0 else {
        throw Problem("another program has just made \(path.quoted)", advice: "Try again.")
      }
      try file.database.execute(schema)
      try file.database.run("INSERT INTO vault VALUES ('\(role)', ?)", [.bytes(keyBlock)])
      try fill(file)
    }
  }

  var newer: Problem {
    Problem(
      "the vault \(database.path.quoted) is from a newer version of ew",
      advice: "Update ew. The vault has not been changed.")
  }

  func keyBlock() throws -> [UInt8] {
    try database.first("SELECT key_block FROM vault") { $0.bytes(0) } ?? []
  }

  /// Only if it is still `old`, so that two changes of password cannot both seem to work.
  func replaceKeyBlock(_ old: [UInt8], with new: [UInt8]) throws {
    try database.run(
      "UPDATE vault SET key_block = ? WHERE key_block = ?", [.bytes(new), .bytes(old)])
    guard database.changes == 1 else {
      throw Problem("another program has just changed the password")
    }
  }

  func checkStructure() throws {
    let verdict = try database.first("PRAGMA integrity_check(1)") { $0.text(0) }
    guard verdict == "ok" else { throw database.damage("SQLite's check of its pages fails") }
  }

  private func pragma(_ name: String) throws -> Int {
    try database.first("PRAGMA \(name)") { $0.integer(0) } ?? 0
  }

  /// AUTOINCREMENT never gives an id twice. `open` marks, in clear, the few rows that need
  /// attention, so that they are found without unsealing the rest.
  private static var schema: String {
    let tables = Table.allCases.map {
      """
      CREATE TABLE \($0.name) (
        id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, sealed BLOB NOT NULL);
      """
    }
    return """
      PRAGMA application_id = \(applicationID); PRAGMA user_version = \(version);
      CREATE TABLE vault (role TEXT NOT NULL, key_block BLOB NOT NULL);
      \(tables.joined())
      CREATE INDEX open_payments ON payments (id) WHERE open = 1;
      """
  }
}
