import Glibc

/// The command that takes a payment to an acquirer. docs/merchant.md gives its protocol.
struct Gateway {
  let program: Word
  let route: GatewayRoute
  /// What the gateway takes besides sales by card. If that is anything at all, requests use version
  /// 2.
  let takes: Till.Abilities

  /// The command is not run by a shell, because a shell's failure to start it would look like a
  /// crash of the gateway. The first means declined, and the second unknown.
  init(_ command: Word, takes: Till.Abilities) throws {
    let words = try Self.isProgram(command) ? [command] : Self.split(command)
    guard let program = words.first.flatMap(Self.find) else {
      throw Problem(
        "cannot run the gateway \((words.first ?? command).quoted): there is no such program",
        advice: "Check its path, as in ./gateway, and that it is executable.")
    }
    (self.program, self.takes) = (program, takes)
    route = GatewayRoute(words: words, folder: Word(".".utf8).resolved)
  }

  var version: Int { takes.isEmpty ? 1 : 2 }

  /// Whether that payment's follow-ups are for this gateway.
  func took(_ payment: PaymentRow) -> Bool { payment.route?.isSame(as: route) == true }

  /// Returns nil, after printing the error, only if the command was not started. No money can then
  /// have moved.
  func start(_ attempt: Till.Attempt, of row: PaymentRow) -> GatewayCall? {
    start(
      version == 1
        ? GatewayRequest.version1(attempt.offer, attempt.card)
        : GatewayRequest.version2(attempt, of: row))
  }

  func start(_ job: Clerk.Job, of original: PaymentRow, card: Card?) -> GatewayCall? {
    start(GatewayRequest.version2(job, of: original, card: card))
  }

  private func start(_ request: [JSON.Field]) -> GatewayCall? {
    do { return try GatewayCall(self, input: Array(JSON.line(fields: request).utf8)) } catch {
      (error as? any Complaint)?.tell()
      return nil
    }
  }

  private static func split(_ command: Word) throws -> [Word] {
    var list = wordexp_t()
    guard wordexp(command.cString, &list, Int32(WRDE_NOCMD | WRDE_UNDEF)) == 0 else {
      throw Problem(
        "the gateway \(command.quoted) is not a program and its arguments",
        advice: "Close its quotes. For pipes, redirection or several commands, write a script.")
    }
    defer { wordfree(&list) }
    return (0..<list.we_wordc).compactMap { list.we_wordv[$0].map { Word(cString: $0) } }
  }

  private static func find(_ name: Word) -> Word? {
    if name.bytes.contains(UInt8(ascii: "/")) { return isProgram(name) ? name : nil }
    let path = getenv("PATH").map { Word(cString: $0) } ?? "/usr/bin:/bin"
    return path.bytes.split(separator: UInt8(ascii: ":"))
      .map { Word($0 + "/".utf8 + name.bytes) }.first(where: isProgram)
  }

  private static func isProgram(_ path: Word) -> Bool {
    var status = stat()
    return stat(path.cString, &status) == 0 && status.st_mode & S_IFMT == S_IFREG
      && access(path.cString, X_OK) == 0
  }
}
