/// What can be done with past payments, in the wallet and the till alike.
enum HistoryTasks {
  static let usualCount = 20
  static let outcomes: [PaymentRow.Status] = [.approved, .declined, .notCharged]
  private static let maxNoteCharacters = 200
  private static let maxNoteBytes = 2000

  static func list(_ session: VaultSession) throws {
    let arguments = session.arguments
    let given = try arguments.integer(limit, in: 1...1_000_000_000, expected: "a number from 1")
    try arguments.refuse(limit, with: all)
    let count = given ?? (arguments.has(all) ? .max - 1 : usualCount)
    let payments = try PaymentHistory(session).latest(
      count + 1, onlyUnknown: arguments.has(unknown))
    if session.isJSON {
      for payment in payments.prefix(count) { try Console.output(JSON.line(payment.json)) }
    } else if payments.isEmpty {
      Console.say("There are no \(arguments.has(unknown) ? "unknown " : "")payments.")
    } else {
      try output(payments.prefix(count))
      if payments.count > count {
        Console.say("There are older ones: see 'ew \(session.role) history list --all'.")
      }
    }
  }

  static func show(_ session: VaultSession) throws {
    let history = try PaymentHistory(session)
    let payment = try history.payment(chosenID(session, history))
    try session.report(payment.json, payment.details)
  }

  static func settle(_ session: VaultSession) throws {
    let history = try PaymentHistory(session)
    var payment = try history.claim(chosenID(session, history, onlyUnknown: true))
    guard payment.value.isOpen || payment.value.settled != nil else {
      throw Problem("payment \(payment.id) needs no settling: it was \(payment.statusText)")
    }
    let given = session.arguments.operands.dropFirst().first
    if given == nil { try Console.output(payment.details + "\n") }
    payment.value.status = try session.value(
      given, or: "Was it approved, declined or not charged?", missing: "OUTCOME", parse: outcome)
    payment.value.note = try session.value(
      session.arguments[note] ?? given.map { _ in Word(payment.value.note.utf8) },
      or: "Note, if any:", missing: note.long, parse: checkedNote)
    // The record is dropped, since sending it again could charge a payment settled as not charged.
    (payment.value.settled, payment.value.record) = (.now, nil)
    try history.vault.save(payment)
    try session.report(payment.json, "Payment \(payment.id) is settled as \(payment.statusText).")
  }

  static func delete(_ session: VaultSession) throws {
    let history = try PaymentHistory(session)
    let payment = try history.claim(chosenID(session, history))
    let row = payment.value
    try checkNothingRestsOn(payment, in: history)
    if row.isOpen, row.hasGateway != false {
      Console.say(
        "Its outcome is unknown: money may have moved, and this is your only record of it.")
    }
    try session.insist(
      "Delete payment \(payment.id), \(row.amountText) to \(row.merchant) on \(row.time.date)?",
      else: "deleting a payment cannot be undone")
    try history.vault.delete(PaymentRow.self, id: payment.id)
    try session.report(["deleted": .integer(payment.id)], "Payment \(payment.id) is deleted.")
  }

  /// Refuses to delete a row that another depends on. A completion or refund is needed to work out
  /// what is left of its payment. A payment is needed to repeat a follow-up whose outcome is
  /// unknown.
  private static func checkNothingRestsOn(
    _ payment: PaymentHistory.Entry, in history: PaymentHistory
  ) throws {
    if let id = payment.value.originalID, try history.vault.row(PaymentRow.self, id: id) != nil {
      throw Problem(
        "without this \(payment.value.action), payment \(id) could be followed up twice",
        advice: "Delete payment \(id) first.")
    }
    guard payment.value.route != nil,
      let open = try history.family(of: payment.id).dropFirst().first(where: \.value.isOpen)
    else { return }
    throw Problem(
      "the \(open.value.action) of payment \(payment.id) is still unknown",
      advice: FollowUpTasks.catchingUp)
  }

  static func export(_ session: VaultSession) throws {
    let path = try session.path(or: "File to write, such as payments.csv:")
    guard path != "-" || !session.isJSON else {
      throw Problem("standard output cannot take both CSV and JSON", advice: "Name a file.")
    }
    if path != "-" { try session.approveWriting(to: path) }
    let history = try PaymentHistory(session)
    let csv = CSV(hasDecimalComma: session.arguments.has(decimalComma))
    // The whole table is built first, so that a damaged row never leaves a partial export.
    var (bytes, count) = (Array(csv.header.utf8), 0)
    try history.visitAll {
      bytes += csv.line(for: $0).utf8
      count += 1
    }
    guard path != "-" else { return try Console.output(bytes) }
    let draft = try Draft(for: path)
    try draft.file.write(bytes)
    try draft.commit()
    try session.report(
      ["file": .text(path.text), "payments": .integer(count)],
      "Wrote \(counted(count, "payment")) to \(path.quoted). That file is not encrypted.")
  }

  static func totals(_ session: VaultSession) throws {
    let days = try Totals.of(PaymentHistory(session))
    if days.isEmpty, !session.isJSON { return Console.say("There are no payments.") }
    try Console.output(
      session.isJSON ? days.map { JSON.line($0.json) }.joined() : Totals.text(days))
  }

  private static func output(_ payments: some Sequence<PaymentHistory.Entry>) throws {
    try Console.output(table([PaymentHistory.Entry.headings] + payments.map(\.cells)))
  }

  /// The id on the command line, or else one that the user picks from the latest payments.
  static func chosenID(
    _ session: VaultSession, _ history: PaymentHistory, onlyUnknown: Bool = false
  ) throws -> Int {
    let given = session.arguments.operands.first
    if given == nil {
      let payments = try history.latest(usualCount, onlyUnknown: onlyUnknown)
      guard !payments.isEmpty else {
        throw Problem("there are no \(onlyUnknown ? "unknown " : "")payments")
      }
      try output(payments)
    }
    return try session.value(given, or: "Which ID?", missing: "ID") {
      if $0.isEmpty, given == nil { throw EndOfInput() }
      guard let id = Int($0.dropFirst($0.hasPrefix("#") ? 1 : 0)), id > 0 else {
        throw Problem(
          "\(Word($0.utf8).quoted) is not an ID", advice: "Give a number from the list.")
      }
      return id
    }
  }

  private static func outcome(_ text: String) throws -> PaymentRow.Status {
    let name = text.lowercased().split { !$0.isLetter }.joined(separator: "-")
    guard let outcome = outcomes.first(where: { $0.rawValue == name }) else {
      throw Problem(
        "\(Word(text.utf8).quoted) is not an outcome",
        advice: "Give approved, declined or not-charged.")
    }
    return outcome
  }

  private static func checkedNote(_ text: String) throws -> String {
    guard text.utf8.count <= maxNoteBytes, text.count <= maxNoteCharacters else {
      throw Problem("the note is longer than \(maxNoteCharacters) characters")
    }
    return text
  }
}
