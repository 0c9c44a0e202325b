import Glibc

extension VaultSession {
  /// The command's operand, or a path that the person types, in which `~/` is their home.
  func path(or question: String) throws -> Word {
    if let given = arguments.operands.first, given != "" { return given }
    return try value(nil, or: question, missing: "FILE") { text in
      guard !text.isEmpty else { throw EndOfInput() }
      return try Word(typedPath: text)
    }
  }

  func checkIsNoVaultFile(_ path: Word) throws {
    let endings =
      VaultFile.endings.map { ".db" + $0 } + [".tries", "-backup.tries", ".lock", ".pay"]
    let own = Role.allCases.flatMap { role in endings.map { folder.appending("/\(role)\($0)") } }
    guard !own.map(\.resolved).contains(path.resolved) else {
      throw Problem("\(path.quoted) is one of a vault's own files", advice: "Choose another name.")
    }
  }

  /// Asks before a file is replaced, and refuses any of a vault's own files.
  func approveWriting(to path: Word) throws {
    try checkIsNoVaultFile(path)
    guard path.status?.isPlainFile == true else { return }
    try insist("Replace \(path.quoted)?", else: "\(path.quoted) exists already")
  }

  /// Throws unless the person agrees. `reason` tells a script why it needs --yes.
  func insist(_ question: String, else reason: String) throws {
    guard arguments.has(.yes) || Prompt.keyboard != nil else {
      throw Problem(reason, advice: "Give --yes to go on.")
    }
    try confirm(question, else: "nothing was changed")
  }
}

extension Word {
  /// A path typed at a prompt. It expands ~/, and removes the quotes that a terminal adds to a file
  /// that is dragged in.
  init(typedPath text: String) throws {
    guard !text.utf8.contains(0) else { throw Problem("that is not the name of a file") }
    let isQuoted = text.count > 2 && text.first == text.last && "'\"".contains(text.prefix(1))
    let path = isQuoted ? text.dropFirst().dropLast() : text[...]
    let home = path.hasPrefix("~/") ? getenv("HOME") : nil
    self.init(home.map { Word(cString: $0).bytes + path.dropFirst().utf8 } ?? Array(path.utf8))
  }
}
