/// An unlocked vault, which seals and opens rows. Its key is wiped when it is released.
package final class VaultStore {
  package let file: VaultFile
  package let key: Vault
  /// Nil for a copy, which no other program knows of.
  package var claims: Claims?

  /// Counts towards the lock-out.
  package init(_ file: VaultFile, password: Password, lockout: Lockout) throws {
    self.file = file
    key = try Self.unlock(file, password, lockout)
  }

  package init(_ file: VaultFile, _ key: Vault) { (self.file, self.key) = (file, key) }

  package static func create(_ role: Role, at path: Word, password: Password) throws -> VaultStore {
    let key = try Vault(newWith: password.secret)
    var made: VaultStore?
    try VaultFile.create(role, at: path, keyBlock: key.keyBlock) { file in
      made = VaultStore(file, key)
      try made?.add(Settings(deviceSecret: .random()))
    }
    guard let made else { throw Problem("the vault \(path.quoted) could not be made") }
    return made
  }

  /// Throws `EWalletError.password` unless it is this vault's. Counts towards the lock-out.
  package func confirm(_ password: Password, lockout: Lockout) throws {
    _ = try Self.unlock(file, password, lockout)
  }

  /// `old` has already unlocked the vault, so this does not count towards the lock-out.
  package func changePassword(from old: Password, to new: Password) throws {
    let block = try file.keyBlock()
    let changed = try file.explaining("its key") {
      try Vault.changePassword(of: block, from: old.secret, to: new.secret)
    }
    try file.replaceKeyBlock(block, with: changed)
  }

  package func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    try file.database.transaction(body)
  }

  @discardableResult
  package func add<Value: Row>(_ value: Value) throws -> Stored<Value> {
    try transaction {
      // The id is part of the associated data, so an empty row is inserted first to get one.
      try file.database.run("INSERT INTO \(Value.table.name) (open, sealed) VALUES (0, x'')")
      let row = Stored(id: file.database.insertedID, value: value)
      try save(row)
      return row
    }
  }

  /// Stores a row under its id, even if another program has deleted it meanwhile, because a payment
  /// that was under way must not be lost. A pending or unknown payment is claimed first.
  package func save<Value>(_ row: Stored<Value>) throws {
    if row.value.isOpen { _ = try claims?.take(payment: row.id) }
    let sealed = try key.seal(
      Secret(row.value.fields.encoded()), table: Value.table.rawValue, id: UInt64(row.id))
    let tag = try row.value.lookup.map { Database.Value.bytes(try key.tag($0)) } ?? .null
    try transaction {
      if row.value.needsVersion2 { try file.raiseVersion() }
      try file.database.run(
        "REPLACE INTO \(Value.table.name) (id, open, tag, sealed) VALUES (?, ?, ?, ?)",
        [.integer(row.id), .integer(row.value.isOpen ? 1 : 0), tag, .bytes(sealed)])
    }
  }

  /// Keeps other programs from settling or deleting a payment until this task ends.
  package func claim(_ id: Int) throws {
    guard try claims?.take(payment: id) != false else {
      throw Problem("another program is still working on payment \(id)", advice: "Let it finish.")
    }
  }

  /// Whether another program has claimed the payment.
  package func isClaimed(_ id: Int) -> Bool { claims?.isTaken(payment: id) == true }

  /// Deletes a row and overwrites its bytes. Returns false if there was no such row.
  @discardableResult
  package func delete<Value: Row>(_: Value.Type, id: Int) throws -> Bool {
    try file.database.run("DELETE FROM \(Value.table.name) WHERE id = ?", [.integer(id)])
    return file.database.changes == 1
  }

  package func row<Value: Row>(_: Value.Type, id: Int) throws -> Stored<Value>? {
    let found: [Stored<Value>] = try rows("id = \(id)")
    return found.first
  }

  /// Every row, oldest first. Use `visit` for a table that may be long.
  package func all<Value: Row>(_: Value.Type) throws -> [Stored<Value>] {
    try rows("1 ORDER BY id")
  }

  /// Oldest first.
  package func open<Value: Row>(_: Value.Type) throws -> [Stored<Value>] {
    try rows("open = 1 ORDER BY id")
  }

  /// Newest first.
  package func latest<Value: Row>(_: Value.Type, count: Int) throws -> [Stored<Value>] {
    try rows("1 ORDER BY id DESC LIMIT \(count)")
  }

  /// Oldest first. No other row is read.
  package func find<Value: Row>(_: Value.Type, lookup: String) throws -> [Stored<Value>] {
    try rows("tag = x'\(hex(key.tag(lookup)))' ORDER BY id")
  }

  /// Visits rows until `visit` returns false. They are read a batch at a time, so that a slow
  /// visitor, such as a pager, keeps no other program from storing a payment.
  package func visit<Value: Row>(
    _: Value.Type, newestFirst: Bool, _ visit: (Stored<Value>) throws -> Bool
  ) throws {
    var last = newestFirst ? Int.max : 0
    while true {
      let order = newestFirst ? "id < \(last) ORDER BY id DESC" : "id > \(last) ORDER BY id"
      let batch: [Stored<Value>] = try rows(order + " LIMIT 64")
      guard let end = batch.last, try batch.allSatisfy(visit) else { return }
      last = end.id
      try Interruption.check()
    }
  }

  /// Checks the whole file, and that every row opens.
  package func verify() throws {
    try file.checkStructure()
    for table in file.role.tables {
      try file.database.run("SELECT id, sealed FROM \(table.name)") {
        _ = try fields(of: $0.bytes(1), table: table, id: $0.integer(0))
        try Interruption.check()
        return true
      }
    }
    _ = try settings()
  }

  private func rows<Value: Row>(_ condition: String) throws -> [Stored<Value>] {
    var rows: [Stored<Value>] = []
    try file.database.run("SELECT id, sealed FROM \(Value.table.name) WHERE \(condition)") {
      let id = $0.integer(0)
      do {
        rows.append(
          Stored(id: id, value: try Value(fields(of: $0.bytes(1), table: Value.table, id: id))))
      } catch is Fields.Unreadable {
        throw file.database.damage("row \(id) of its \(Value.table.name) makes no sense")
      }
      return true
    }
    return rows
  }

  private func fields(of sealed: [UInt8], table: Table, id: Int) throws -> Fields {
    let row = try file.explaining("row \(id) of its \(table.name)") {
      try key.open(sealed, table: table.rawValue, id: UInt64(truncatingIfNeeded: id))
    }
    return try row.withUnsafeBytes { try Fields($0) }
  }

  private static func unlock(_ file: VaultFile, _ password: Password, _ lockout: Lockout) throws
    -> Vault
  {
    let block = try file.keyBlock()
    return try file.explaining("its key") {
      try lockout.attempt { try Vault(keyBlock: block, password: password.secret) }
    }
  }
}
