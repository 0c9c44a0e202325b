/// What `--help` prints for one command.
package struct HelpPage {
  package let command: Command
  /// The command's full name, such as "ew encode".
  package let path: String

  package var options: [Option] {
    command.options + (command.subcommands.isEmpty ? [.help] : [.help, .version])
  }

  /// This page, and those of every command below it.
  var withDescendants: [HelpPage] {
    [self]
      + command.subcommands.flatMap {
        HelpPage(command: $0, path: path + " " + $0.name).withDescendants
      }
  }

  package var text: String {
    let commands = command.subcommands.map { [$0.name, $0.summary] }
    let options = options.map {
      let names = ($0.short.map { $0 + ", " } ?? "    ") + $0.long
      return [names + ($0.value.map { " " + $0 } ?? ""), $0.help]
    }
    let paragraphs = [
      command.summary + ".\n",
      "Usage: \(usage)\n",
      command.details.isEmpty ? "" : command.details + "\n",
      section("Commands", commands),
      section("Options", options),
      section("Examples", command.examples.map { [$0.line, "# " + $0.purpose] }),
      commands.isEmpty ? "" : "See '\(path) COMMAND --help' for more on each command.\n",
    ]
    return paragraphs.filter { !$0.isEmpty }.joined(separator: "\n")
  }

  static func usage(of option: Option) -> String {
    (option.short ?? option.long) + (option.value.map { " " + $0 } ?? "")
  }

  var usage: String {
    let next = command.action == nil ? "COMMAND" : "[COMMAND]"
    var words = [path] + (command.subcommands.isEmpty ? [] : [next]) + ["[OPTIONS]"]
    words += command.options.filter(\.isRequired).map(Self.usage)
    words += command.operands.map { $0.isRequired ? $0.name : "[\($0.name)]" }
    return words.joined(separator: " ")
  }

  private func section(_ title: String, _ rows: [[String]]) -> String {
    rows.isEmpty ? "" : title + ":\n" + table(rows, indent: "  ")
  }
}
