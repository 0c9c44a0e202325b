/// What a command line asks for.
package enum Request {
  case help(HelpPage)
  case version
  case run(Command.Action, Arguments)

  package init(_ words: [Word], to root: Command) throws {
    var parser = Parser(rest: words[...], page: root.page)
    self = try parser.parse()
  }
}

/// Reads words in the GNU manner: options stand anywhere, until a `--`.
private struct Parser {
  var rest: ArraySlice<Word>
  var page: HelpPage
  var arguments = Arguments()

  private var command: Command { page.command }

  mutating func parse() throws -> Request {
    var optionsAreOver = false
    while let word = rest.popFirst() {
      if word == "--", !optionsAreOver {
        optionsAreOver = true
      } else if word.bytes.count > 1, word.bytes[0] == UInt8(ascii: "-"), !optionsAreOver {
        try takeOption(word)
      } else if command.subcommands.isEmpty {
        arguments.operands.append(word)
      } else if word == "help" {
        arguments.values[.help] = []
      } else {
        try descend(to: word)
      }
    }
    if arguments.has(.help) { return .help(page) }
    if arguments.has(.version) { return .version }
    guard let action = command.action else {
      let names = command.subcommands.map(\.name).joined(separator: ", ")
      throw misuse("a command is needed: \(names)")
    }
    try checkCompleteness()
    return .run(action, arguments)
  }

  private mutating func descend(to word: Word) throws {
    guard let next = command.subcommands.first(where: { $0.name == word.text }) else {
      let hint = suggestion(for: word.text, among: command.subcommands.map(\.name))
      throw misuse("unknown command \(word.quoted)", hint)
    }
    page = HelpPage(command: next, path: page.path + " " + next.name)
    // An option that stood before the command's name may belong to another command.
    let given = arguments.values
    arguments.values = [:]
    for (option, values) in given {
      arguments.values[try self.option(spelled: option.long), default: []] += values
    }
  }

  private mutating func takeOption(_ word: Word) throws {
    let equals = UInt8(ascii: "=")
    let isLong = word.bytes[1] == UInt8(ascii: "-")
    let spelling = isLong ? word.bytes.prefix { $0 != equals } : word.bytes.prefix(2)
    let tail = word.bytes.dropFirst(spelling.count)
    let attached = tail.isEmpty ? nil : Word(tail.dropFirst(tail.first == equals ? 1 : 0))
    let option = try option(spelled: Word(spelling).text)
    guard let valueName = option.value else {
      guard attached == nil else { throw misuse("\(option.long) takes no value") }
      arguments.values[option] = []
      return
    }
    let optionFollows = rest.first?.bytes.starts(with: "--".utf8) == true
    guard let value = attached ?? (optionFollows ? nil : rest.popFirst()), value != "" else {
      throw misuse("\(option.long) needs a value: \(option.long) \(valueName)")
    }
    arguments.values[option, default: []].append(value)
  }

  private func option(spelled spelling: String) throws -> Option {
    let known = command.reachableOptions + [.help, .version]
    guard let option = known.first(where: { $0.isSpelled(spelling) }) else {
      throw misuse(
        "unknown option '\(spelling)'", suggestion(for: spelling, among: known.map(\.long)))
    }
    return option
  }

  private func checkCompleteness() throws {
    if arguments.operands.count > command.operands.count {
      let hint = command.operands.last.map { "Give one \($0.name), in quotes if it has spaces. " }
      // The extra argument is not repeated, since it may be a card's number, a password or a note.
      throw misuse("too many arguments", hint ?? "It takes only options. ")
    }
    if let missing = command.operands.dropFirst(arguments.operands.count).first, missing.isRequired
    {
      throw misuse("\(missing.name) is missing")
    }
    for option in command.options where option.isRequired && !arguments.has(option) {
      throw misuse("\(HelpPage.usage(of: option)) is missing")
    }
  }

  private func misuse(_ cause: String, _ hint: String = "") -> Problem {
    Problem(cause, advice: "\(hint)See '\(page.path) --help'.")
  }
}
