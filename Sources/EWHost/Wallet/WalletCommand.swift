extension Command {
  static let wallet = Command(
    name: "wallet", summary: "The wallet", examples: [Example("ew wallet init", "make its vault")],
    subcommands: VaultTasks.commands(.wallet))
}
