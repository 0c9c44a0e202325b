/// The tasks that every vault has.
enum VaultTasks {
  static func commands(_ role: Role) -> [Command] {
    [
      .task(
        role, "init", summary: "Make the vault, and set its password",
        examples: [Example("ew \(role) init", "asks for the password twice")], run: create),
      .task(
        role, "password", summary: "Change the vault's password",
        details: "A backup keeps the password that it was made with.",
        options: [.newPasswordFile, .newPasswordDescriptor],
        examples: [Example("ew \(role) password", "asks for the old one, then the new one twice")],
        run: changePassword),
      .task(
        role, "backup", summary: "Write a checked copy of the vault",
        details: "The copy is sealed under the same password. Other programs may go on working.",
        operands: [Operand(name: "FILE")], options: [.yes],
        examples: [Example("ew \(role) backup \(role).backup", "keep it on another disk")],
        run: backUp),
      .task(
        role, "restore", summary: "Put a backup in the vault's place",
        details: """
          The password is the backup's. Every row is checked first. A vault that is
          there already, even a damaged one, is kept beside it under another name.
          """,
        operands: [Operand(name: "FILE")], options: [.yes],
        examples: [Example("ew \(role) restore \(role).backup", "also on a new machine")],
        run: restore),
    ]
  }

  static var menu: [Menu.Item] {
    [
      Menu.Item("Change the password", changePassword), Menu.Item("Make a backup", backUp),
      Menu.Item("Restore a backup", restore),
    ]
  }

  private static func create(_ session: VaultSession) throws {
    guard try VaultFile(session.role, at: session.vaultPath) == nil else {
      throw Problem("there is already a vault at \(session.vaultPath.quoted)")
    }
    _ = try session.vault(creating: true)
    try session.report(["vault": .text(session.vaultPath.text)], "The vault is ready.")
  }

  private static func changePassword(_ session: VaultSession) throws {
    guard let file = try session.existingFile() else { throw session.noVault }
    let (vault, old) = try session.withPassword("Current password:") {
      (try VaultStore(file, password: $0, lockout: session.lockout), $0)
    }
    let new = try session.newPassword(file: .newPasswordFile, descriptor: .newPasswordDescriptor)
    try vault.changePassword(from: old, to: new)
    try session.report(
      ["vault": .text(session.vaultPath.text)],
      "The password is changed. Earlier backups still open with the old one.")
  }

  private static func backUp(_ session: VaultSession) throws {
    let path = try session.path(or: "File for the backup:")
    guard path != "-" else { throw Problem("a backup needs a file, not standard output") }
    try session.approveWriting(to: path)
    var tokens = 0
    try session.vault().backUp(to: path) { tokens = try $0.dropTokens() }
    if tokens > 0 {
      Console.say("Tokens are left out. After a restore, ask your bank for new ones.")
    }
    try session.report(
      ["backup": .text(path.text)], "The backup \(path.quoted) is checked and saved.")
  }

  private static func restore(_ session: VaultSession) throws {
    let path = try session.path(or: "The backup's file:")
    guard let backup = try VaultFile(session.role, at: path) else {
      throw Problem(path.exists ? "\(path.quoted) is empty" : "there is no file \(path.quoted)")
    }
    try session.makeFolder()
    // Backups have their own count of wrong passwords. Otherwise anyone who knew one backup's
    // password could use it to reset the vault's count.
    let lockout = Lockout(path: session.folder.appending("/\(session.role)-backup.tries"))
    var (isAlone, hadTokens) = (false, false)
    defer { if isAlone { session.lock() } }
    let aside = try VaultStore.restore(backup, to: session.vaultPath) { copy in
      try session.withPassword("The backup's password:") {
        try VaultStore(copy, password: $0, lockout: lockout)
      }
    } proceed: {
      if session.vaultPath.exists {
        try session.insist(
          "Set the present vault aside, with all that was stored since the backup?",
          else: "there is already a vault at \(session.vaultPath.quoted)")
      }
      try session.claims().enterAlone()
      isAlone = true
    } adjust: { vault, later in
      _ = try vault.dropTokens()
      try vault.keepPendingSalesFromReversal()
      if let later { try vault.keepRevocations(of: later) }
      hadTokens = try !vault.settings().tokenSequences.isEmpty
    }
    if hadTokens { Console.say("Tokens are not restored. Ask your bank for new ones.") }
    try? session.lockout.reset()  // the restore is done, whatever comes of this
    try session.report(
      ["vault": .text(session.vaultPath.text), "previous": aside.map { .text($0.text) } ?? .null],
      "The backup is restored." + (aside.map { " The previous vault is now \($0.quoted)." } ?? ""))
  }
}
