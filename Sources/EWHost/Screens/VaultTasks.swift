/// The tasks that every vault has.
enum VaultTasks {
  static func commands(_ role: Role) -> [Command] {
    [
      .task(
        role, "init", summary: "Make the vault, and set its password",
        examples: [Example("ew \(role) init", "asks for the password twice")], run: create)
    ]
  }

  static var menu: [Menu.Item] { [] }

  private static func create(_ session: Session) throws {
    guard try VaultFile(session.role, at: session.vaultPath) == nil else {
      throw Problem("there is already a vault at \(session.vaultPath.quoted)")
    }
    _ = try session.vault(creating: true)
    try session.report(["vault": .text(session.vaultPath.text)], "The vault is ready.")
  }
}
