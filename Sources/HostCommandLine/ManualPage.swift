/// The command table as the page ew(1), in roff.
struct ManualPage {
  let root: HelpPage
  let version: String

  /// Options that many commands take, and that the page therefore describes only once.
  let common: [Option]
  /// Each path, and what it holds.
  let files: KeyValuePairs<String, String>

  var text: String {
    var lines = [
      ".TH EW 1 \"\" \"ew \(version)\" \"User Commands\"", ".nh", ".ad l", ".SH NAME",
      "ew \\- " + escaped(root.command.summary.lowercased()), ".SH SYNOPSIS", bold(root.usage),
      ".SH DESCRIPTION",
      "Data goes to standard output, and talk to standard error. Options may stand anywhere.",
    ]
    lines += body(root) + [".SH COMMON OPTIONS"] + options(self.common + [.help, .version])
    lines.append(".SH COMMANDS")
    for page in root.withDescendants.dropFirst() {
      lines += [".SS " + escaped(page.path), bold(page.usage), ".PP"]
      lines += [escaped(page.command.summary + ".")] + body(page)
    }
    lines += [".SH EXIT STATUS"] + item("0", "Done.")
    lines += item("1", "Nothing was heard, or the other side or a person said no.")
    lines += item("2", "Bad usage or input, or a file or device that failed.")
    lines += [".SH FILES"] + files.flatMap { item($0, $1) }
    return lines.joined(separator: "\n") + "\n"
  }

  private func body(_ page: HelpPage) -> [String] {
    let command = page.command
    let details = ("\n" + command.details).split(separator: "\n", omittingEmptySubsequences: false)
    var lines = command.details.isEmpty ? [] : details.map { $0.isEmpty ? ".PP" : escaped("\($0)") }
    lines += command.subcommands.flatMap { item($0.name, $0.summary) }
    lines += options(command.options.filter { !self.common.contains($0) })
    let common = command.options.filter(self.common.contains).map(\.long)
    if !common.isEmpty { lines += [".PP", escaped("Takes \(common.joined(separator: ", ")).")] }
    for example in command.examples {
      lines += [
        ".PP", ".RS 4", escaped("# " + example.purpose), ".br", escaped(example.line), ".RE",
      ]
    }
    return lines
  }

  private func options(_ options: [Option]) -> [String] {
    options.flatMap {
      let names = [$0.short, $0.long].compactMap { $0 }.joined(separator: ", ")
      return item(names + ($0.value.map { " " + $0 } ?? ""), $0.help)
    }
  }

  private func item(_ term: String, _ text: String) -> [String] {
    [".TP", bold(term), escaped(text)]
  }

  private func bold(_ text: String) -> String { "\\fB" + escaped(text) + "\\fR" }

  /// Escapes text so that roff takes none of it for a request, and keeps quotes and dashes in
  /// ASCII, so that a line copied from the page works in a shell.
  private func escaped(_ text: String) -> String {
    let names: [Unicode.Scalar: String] = [
      "\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "`": "\\(ga", "~": "\\(ti",
      "^": "\\(ha",
    ]
    let parts = text.unicodeScalars.map { scalar in
      guard !scalar.isASCII else { return names[scalar] ?? String(scalar) }
      let digits = String(scalar.value, radix: 16, uppercase: true)
      return "\\[u\(String(repeating: "0", count: max(0, 4 - digits.count)))\(digits)]"
    }
    return (text.hasPrefix(".") ? "\\&" : "") + parts.joined()
  }
}

extension Command {
  package func manualPage(version: String, common: [Option], files: KeyValuePairs<String, String>)
    -> String
  {
    ManualPage(root: page, version: version, common: common, files: files).text
  }

  package var bashCompletion: String { BashCompletion(root: page).script }
  package var zshCompletion: String { ZshCompletion(root: page).script }

  var page: HelpPage { HelpPage(command: self, path: name) }
}
