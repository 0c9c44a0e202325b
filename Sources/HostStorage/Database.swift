import CSQLite
import Glibc

/// A connection to one SQLite file. Errors name the file and the cause.
final class Database {
  enum Value {
    case integer(Int)
    case bytes([UInt8])
    case null
  }

  /// One row of a result, valid while it is being visited.
  struct Columns {
    fileprivate let statement: OpaquePointer?

    func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }

    func bytes(_ column: Int32) -> [UInt8] {
      let start = sqlite3_column_blob(statement, column)
      let count = Int(sqlite3_column_bytes(statement, column))
      return Array(UnsafeRawBufferPointer(start: start, count: start == nil ? 0 : count))
    }

    func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }
  }

  /// The file's name in error messages.
  var name: String
  private var connection: OpaquePointer?

  /// The file must exist. Nothing is written to it, except to undo a write that was cut short.
  init(_ path: Word) throws {
    name = path.quoted
    // With a leading "./", no name is taken for a URI or for ":memory:".
    let plain = path.bytes.first == UInt8(ascii: "/") ? path : Word("./".utf8 + path.bytes)
    try check(sqlite3_open_v2(plain.cString, &connection, SQLITE_OPEN_READWRITE, nil))
    sqlite3_busy_timeout(connection, 20_000)
    // EXTRA also syncs the folder once the journal is gone, which is what makes a commit durable.
    try execute(
      """
      PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
      PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON
      """)
  }

  deinit { sqlite3_close_v2(connection) }

  /// Any number of statements, with no parameters.
  func execute(_ script: String) throws {
    try check(sqlite3_exec(connection, script, nil, nil, nil))
  }

  /// Visits each row of one statement's result, until `visit` returns false.
  func run(_ sql: String, _ values: [Value] = [], visit: (Columns) throws -> Bool = { _ in true })
    throws
  {
    var statement: OpaquePointer?
    try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
    defer { sqlite3_finalize(statement) }
    let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)  // SQLITE_TRANSIENT
    for (index, value) in zip(Int32(1)..., values) {
      switch value {
      case .integer(let number): try check(sqlite3_bind_int64(statement, index, Int64(number)))
      case .null: try check(sqlite3_bind_null(statement, index))
      case .bytes(let bytes):
        try check(sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copying))
      }
    }
    while try check(sqlite3_step(statement)) == SQLITE_ROW, try visit(Columns(statement: statement))
    {}
  }

  /// The first row of a result, if there is one.
  func first<Value>(_ sql: String, _ values: [Database.Value] = [], read: (Columns) throws -> Value)
    throws -> Value?
  {
    var found: Value?
    try run(sql, values) {
      found = try read($0)
      return false
    }
    return found
  }

  /// The rows that the last statement changed, and the id that it made.
  var changes: Int { Int(sqlite3_changes(connection)) }
  var insertedID: Int { Int(sqlite3_last_insert_rowid(connection)) }

  /// Runs `body` as one durable, atomic transaction, during which other writers wait. Calls may be
  /// nested.
  func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    guard sqlite3_get_autocommit(connection) != 0 else { return try body() }
    try execute("BEGIN IMMEDIATE")
    do {
      let value = try body()
      try execute("COMMIT")
      return value
    } catch {
      try? execute("ROLLBACK")  // after some errors SQLite has already done so
      throw error
    }
  }

  /// Writers wait only while the pages are copied.
  func copy(to other: Database) throws {
    guard let job = sqlite3_backup_init(other.connection, "main", connection, "main") else {
      throw damage(String(cString: sqlite3_errmsg(other.connection)))
    }
    let code = sqlite3_backup_step(job, -1)
    sqlite3_backup_finish(job)
    try (code == SQLITE_FULL || code == SQLITE_IOERR ? other : self).check(code)
  }

  var foreign: Problem { Problem("\(name) is not an eWallet vault, or its start is damaged") }

  func damage(_ detail: String) -> Problem {
    Problem(
      "the vault \(name) is damaged: \(detail)",
      advice: "Keep a copy of it, and use 'restore' with a backup.")
  }

  @discardableResult
  private func check(_ code: Int32) throws -> Int32 {
    guard code != SQLITE_OK, code != SQLITE_ROW, code != SQLITE_DONE else { return code }
    let isOwn = sqlite3_errcode(connection) == code
    let detail = String(cString: isOwn ? sqlite3_errmsg(connection) : sqlite3_errstr(code))
    switch code {
    case SQLITE_CORRUPT, SQLITE_ERROR: throw damage(detail)
    case SQLITE_NOTADB: throw foreign
    case SQLITE_BUSY:
      throw Problem("the vault \(name) is in use by another program", advice: "Try again.")
    case SQLITE_FULL:
      throw Problem(
        "cannot write to \(name): the disk is full",
        advice: "Nothing that was stored is lost. Make room, and try again.")
    default:
      let number = sqlite3_system_errno(connection)
      let cause = number == 0 ? "" : " (\(String(cString: strerror(number))))"
      throw Problem("cannot use the vault \(name): \(detail)\(cause)")
    }
  }
}
