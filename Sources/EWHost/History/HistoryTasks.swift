/// Listing, showing, deleting and exporting payments, for the wallet and the till alike.
enum HistoryTasks {
  static func commands(_ role: Role) -> [Command] { [] }

  static var menu: [Menu.Item] { [] }
}
