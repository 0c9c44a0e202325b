extension HistoryTasks {
  static let limit = Option(
    name: "limit", letter: "n", value: "N", help: "show this many (default: \(usualCount))")
  static let all = Option(name: "all", help: "show every one")
  static let unknown = Option(name: "unknown", help: "show only those whose outcome is unknown")
  static let note = Option(
    name: "note", value: "TEXT", help: "how you found out, in up to 200 characters")
  static let decimalComma = Option(
    name: "decimal-comma", help: "write 12,50, with semicolons between the cells")

  static func commands(_ role: Role) -> [Command] {
    let (path, id) = ("ew \(role) history", Operand(name: "ID"))
    var tasks: [Command] = [
      .task(
        role, "list", summary: "List the latest payments, newest first",
        options: [limit, all, unknown],
        examples: [Example("\(path) list --unknown", "those that need settling")], run: list),
      .task(
        role, "show", summary: "Show all that is kept of a payment", operands: [id],
        examples: [Example("\(path) show 12", "with its receipt and reference")], run: show),
      .task(
        role, "settle", summary: "Record what became of an unknown payment",
        details: """
          Ask the \(role == .wallet ? "merchant or your bank" : "gateway") first. This changes only the history: it moves no
          money. OUTCOME is approved, declined or not-charged. A mistake can be settled again.
          """,
        operands: [id, Operand(name: "OUTCOME", choices: outcomes.map(\.rawValue))],
        options: [note],
        examples: [Example("\(path) settle 12 approved --note 'on the statement'", "it was paid")],
        run: settle),
      .task(
        role, "delete", summary: "Delete a payment from the history", operands: [id],
        options: [.yes], examples: [Example("\(path) delete 12", "asks first")], run: delete),
      .task(
        role, "export", summary: "Write every payment as CSV, for a spreadsheet",
        details: "The file is not encrypted. Cards are masked. FILE may be - for standard output.",
        operands: [Operand(name: "FILE")], options: [decimalComma, .yes],
        examples: [Example("\(path) export payments.csv", "oldest first")], run: export),
    ]
    if role == .merchant {
      tasks.append(
        .task(
          role, "totals", summary: "Add up each day's payments, by currency",
          details: "Takings are what a gateway approved, or was settled as approved, less refunds.",
          examples: [Example("\(path) totals", "days are by this machine's clock")], run: totals))
    }
    return [
      Command(
        name: "history", summary: "List, settle, delete and export payments",
        examples: [Example("\(path) list", "the latest \(usualCount)")], subcommands: tasks)
    ]
  }

  static var menu: [Menu.Item] {
    [
      Menu.Item("List the latest payments", list), Menu.Item("Show a payment", show),
      Menu.Item("Settle an unknown payment", settle), Menu.Item("Delete a payment", delete),
      Menu.Item("Export for a spreadsheet", export),
      Menu.Item("Daily totals", only: .merchant, totals),
    ]
  }
}
