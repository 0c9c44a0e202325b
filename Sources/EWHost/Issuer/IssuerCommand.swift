extension Command {
  static let issuer = Command(
    name: "issuer", summary: "The issuer", examples: [Example("ew issuer init", "make its vault")],
    subcommands: VaultTasks.commands(.issuer))
}
