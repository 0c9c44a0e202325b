extension Command {
  static let merchant = Command(
    name: "merchant", summary: "The merchant", examples: [Example("ew merchant init", "make its vault")],
    subcommands: VaultTasks.commands(.merchant))
}
