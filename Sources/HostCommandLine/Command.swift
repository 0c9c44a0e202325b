/// A row of the command table: either something to run, or a group of further commands.
package struct Command: Sendable {
  package typealias Action = @Sendable (Arguments) throws -> Void

  package let name: String
  let summary: String
  package let details: String
  package let operands: [Operand]
  package let options: [Option]
  let examples: [Example]
  package var subcommands: [Command]
  let action: Action?

  package init(
    name: String, summary: String, details: String = "", operands: [Operand] = [],
    options: [Option] = [], examples: [Example], subcommands: [Command] = [], action: Action? = nil
  ) {
    (self.name, self.summary, self.details) = (name, summary, details)
    (self.operands, self.options, self.examples) = (operands, options, examples)
    (self.subcommands, self.action) = (subcommands, action)
  }

  /// Its own options, and those of every command below it.
  var reachableOptions: [Option] { options + subcommands.flatMap(\.reachableOptions) }
}

package struct Operand: Sendable {
  package let name: String
  let isRequired: Bool
  /// The words that a shell offers. If there are none, it offers paths when the name contains FILE.
  let choices: [String]

  package init(name: String, isRequired: Bool = true, choices: [String] = []) {
    (self.name, self.isRequired, self.choices) = (name, isRequired, choices)
  }
}

package struct Option: Hashable, Sendable {
  package let name: String
  let letter: Character?
  /// The placeholder for the option's value in the help, such as FILE. Nil for a flag.
  package let value: String?
  package let help: String
  let isRequired: Bool
  /// What a shell completes for its value.
  package let completion: Completion

  package init(
    name: String, letter: Character? = nil, value: String? = nil, help: String,
    isRequired: Bool = false, completion: Completion? = nil
  ) {
    (self.name, self.letter, self.value) = (name, letter, value)
    (self.help, self.isRequired) = (help, isRequired)
    self.completion = completion ?? Completion(placeholder: value ?? "")
  }

  package static let help = Option(name: "help", letter: "h", help: "show this help")
  package static let version = Option(name: "version", help: "show the version")

  package var long: String { "--" + name }
  var short: String? { letter.map { "-\($0)" } }

  func isSpelled(_ spelling: String) -> Bool { spelling == long || spelling == short }
}

package struct Example: Sendable {
  package let line: String
  let purpose: String

  package init(_ line: String, _ purpose: String) {
    self.line = line
    self.purpose = purpose
  }
}
