import Glibc

extension VaultStore {
  /// Writes a consistent snapshot, and checks that every row in it decrypts. `trim` removes from
  /// the copy whatever a backup must not hold.
  package func backUp(to target: Word, trim: (VaultStore) throws -> Void) throws {
    let draft = try Draft(for: target)
    // The copy is checked instead of the vault, so that other programs need not wait for the check.
    let copy = VaultStore(try file.copy(to: draft), key)
    copy.file.database.name = file.database.name
    try copy.verify()
    copy.file.database.name = draft.file.name
    try trim(copy)
    try copy.changeSettings { $0.since = .now }
    try draft.commit()
  }

  /// Replaces the vault at `path` with a backup, and returns the name under which the old vault is
  /// kept.
  ///
  /// `unlock` opens the backup. `proceed` is called once the backup has been checked, and must keep
  /// other programs out from then on. `adjust` may then change the restored copy. It also gets the
  /// old vault, if that is a later state of the same vault.
  package static func restore(
    _ backup: VaultFile, to path: Word, unlock: (VaultFile) throws -> VaultStore,
    proceed: () throws -> Void, adjust: (VaultStore, _ later: VaultStore?) throws -> Void
  ) throws -> Word? {
    let draft = try Draft(for: path)
    let copy = try backup.copy(to: draft)
    copy.database.name = backup.database.name
    let vault = try unlock(copy)
    try vault.verify()
    try proceed()
    copy.database.name = draft.file.name
    try vault.transaction { try adjust(vault, vault.skipWhatWasUsed(by: path)) }
    var aside: Word?
    try draft.commit { aside = try setAside(path.resolved) }
    return aside
  }

  /// Advances the ids and the counter past any that were used after the backup was made. Returns
  /// the vault at `path`, if it is a later state of this one.
  private func skipWhatWasUsed(by path: Word) throws -> VaultStore? {
    let old = (try? VaultFile(file.role, at: path)).map { VaultStore($0, key) }
    // Only a later state of this very vault opens with its key.
    let later = try? old?.settings()
    if later != nil, let ids = try? old?.file.lastIDs() {
      try file.raiseLastIDs(to: ids)
    } else {
      // The number of rows added since the backup is unknown. One a second, plus 1,000, is taken as
      // an upper bound.
      let skipped = 1000 + max(0, Timestamp.now.seconds - (try settings().since.seconds))
      try file.raiseLastIDs(to: file.lastIDs().mapValues { $0 + skipped })
    }
    try changeSettings {
      ($0.counter, $0.since) = (max($0.counter, later?.counter ?? 0), .now)
      $0.tokenSequences.merge(later?.tokenSequences ?? [:], uniquingKeysWith: max)
    }
    return later == nil ? nil : old
  }

  /// Gives the vault a second name with a hard link, so that a crash never leaves `path` without a
  /// vault. Any journal is moved too, or SQLite would replay it into the restored vault.
  private static func setAside(_ path: Word) throws -> Word? {
    let stem =
      ".before-" + Timestamp.now.dateAndTime.map { $0.isNumber ? String($0) : "-" }.joined()
    var (aside, number) = (path.appending(stem), 1)
    while VaultFile.endings.contains(where: { access(aside.appending($0).cString, F_OK) == 0 }) {
      number += 1
      aside = path.appending("\(stem).\(number)")
    }
    let hadVault = path.exists
    for ending in VaultFile.endings where path.appending(ending).exists {
      let (from, to) = (path.appending(ending), aside.appending(ending))
      // Not every file system has links.
      guard
        (ending.isEmpty && link(from.cString, to.cString) == 0)
          || rename(from.cString, to.cString) == 0
      else { throw Problem.system("move \(from.quoted) aside") }
    }
    return hadVault ? aside : nil
  }
}
