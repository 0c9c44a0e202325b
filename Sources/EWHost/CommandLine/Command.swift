/// A row of the command table: either something to run, or a group of further commands.
struct Command: Sendable {
  typealias Action = @Sendable (Arguments) throws -> Void

  let name: String
  let summary: String
  var details = ""
  var operands: [Operand] = []
  var options: [Option] = []
  let examples: [Example]
  var subcommands: [Command] = []
  var action: Action?

  /// Its own options, and those of every command below it.
  var reachableOptions: [Option] { options + subcommands.flatMap(\.reachableOptions) }
}

struct Operand {
  let name: String
  var isRequired = true
  /// What a shell completes. Without any, it completes paths if the name has FILE in it.
  var choices: [String] = []
}

struct Option: Hashable {
  let name: String
  var letter: Character?
  /// What the help calls its value; nil for a flag.
  var value: String?
  let help: String
  var isRequired = false

  static let help = Option(name: "help", letter: "h", help: "show this help")
  static let version = Option(name: "version", help: "show the version")

  var long: String { "--" + name }
  var short: String? { letter.map { "-\($0)" } }

  func isSpelled(_ spelling: String) -> Bool { spelling == long || spelling == short }
}

struct Example {
  let line: String
  let purpose: String

  init(_ line: String, _ purpose: String) {
    self.line = line
    self.purpose = purpose
  }
}
