/// The commands that refund, complete or release a payment, and reverse unknown sales.
enum FollowUpTasks {
  private static let sameAcquirer = Option(
    name: "same-acquirer", help: "the gateway's command has changed, but not its acquirer")
  private static let once = Option(name: "once", help: "try each one once, and stop")
  private static let id = Operand(name: "ID")
  private static let amount = Operand(name: "AMOUNT", isRequired: false)
  private static let options = Acquirer.options + [sameAcquirer, .yes]
  private static let gateway = "--authorize-with ./gateway --gateway-takes all"
  private static let naming = """
    ID is from 'ew merchant history list'. Give the gateway that took that payment.
    The exit status is 0 only if the acquirer agrees.
    """

  static let commands: [Command] = [
    .task(
      .merchant, "refund", summary: "Pay back some of a payment, or all that is left",
      details: naming, operands: [id, amount], options: options,
      examples: [Example("ew merchant refund 12 4.50 \(gateway)", "asks first")], run: refund),
    .task(
      .merchant, "complete", summary: "Take some of a hold, or all of it", details: naming,
      operands: [id, amount], options: options,
      examples: [Example("ew merchant complete 12 31.07 \(gateway)", "frees the rest")],
      run: complete),
    .task(
      .merchant, "release", summary: "Give up a hold, and take nothing", details: naming,
      operands: [id], options: options,
      examples: [Example("ew merchant release 12 \(gateway)", "asks first")], run: release),
    .task(
      .merchant, "catch-up", summary: "Reverse unknown sales, and finish unknown refunds",
      details: """
        It asks the gateway again, with growing pauses, until it has answered for all of
        its own. The exit status is 1 if any payment is still unknown.
        """,
      options: Acquirer.options + [once],
      examples: [Example("ew merchant catch-up \(gateway)", "after an outage")]
    ) { try catchUp($0, repeats: !$0.arguments.has(once)) },
  ]

  static var menu: [Menu.Item] {
    [
      .init("Refund a payment", refund), .init("Complete a hold", complete),
      .init("Release a hold", release),
      .init("Reverse unknown sales") { try catchUp($0, repeats: false) },
    ]
  }

  static let catchingUp = "Run 'ew merchant catch-up' with the same gateway."

  private static func refund(_ session: VaultSession) throws {
    try follow("Refund", session) { try .refund($0()) }
  }

  private static func complete(_ session: VaultSession) throws {
    try follow("Take", session) { try .complete($0()) }
  }

  private static func release(_ session: VaultSession) throws {
    try follow("Release", session) { _ in .release }
  }

  /// `choose` calls its argument if it needs an amount.
  private static func follow(
    _ verb: String, _ session: VaultSession, choose: (() throws -> Money?) throws -> Clerk.FollowUp
  ) throws {
    let (acquirer, operands) = (try Acquirer(session.arguments), session.arguments.operands)
    let price = try operands.dropFirst().first.map { try Price($0.tidied()) }
    let history = try PaymentHistory(session)
    let named = try history.payment(HistoryTasks.chosenID(session, history))
    let original = try named.value.originalID.map(history.payment) ?? named
    try check(acquirer, took: original, session)
    let row = original.value
    var asked: Money?
    let followUp = try choose {
      let currency = row.amount.currencyCode
      asked =
        !operands.isEmpty
        ? try price?.money(in: currency)
        : try session.value(nil, or: "Amount, in \(currency) (Enter for all):", missing: "AMOUNT") {
          $0.isEmpty ? nil : try Price($0).money(in: currency)
        }
      return asked
    }
    try session.insist(
      "\(verb) \(asked?.description ?? "all that is left") of payment \(original.id), "
        + "\(row.amountText) with \(row.cardText)?", else: "this cannot be undone")
    if let gateway = acquirer.gateway, row.route != nil, !gateway.took(row) {
      for relative in try history.family(of: original.id) {
        var moved = try history.claim(relative.id)
        moved.value.route = gateway.route
        try history.vault.save(moved)
      }
    }
    let followUps = try FollowUps(acquirer, session)
    try followUps.carryOut(followUp, of: original.id)
    guard let (outcome, stored) = followUps.result else { return }
    let problem = report(outcome, stored, of: original.id, session)
    if outcome.status != .unknown {
      try FollowUps.catchUp(acquirer, within: acquirer.roundTime, session)
    }
    if let problem { throw problem }
  }

  private static func check(
    _ acquirer: Acquirer, took original: Stored<PaymentRow>, _ session: VaultSession
  ) throws {
    guard let route = original.value.route else { return }
    guard let gateway = acquirer.gateway, gateway.takes.contains(.followUps) else {
      throw Problem(
        "payment \(original.id) needs the gateway that took it, \(route)",
        advice: "Give \(Acquirer.command.long), and \(Acquirer.takes.long) with follow-ups.")
    }
    guard gateway.took(original.value) || session.arguments.has(sameAcquirer) else {
      throw Problem(
        "payment \(original.id) was taken by another gateway, \(route)",
        advice: "Give that one, or \(sameAcquirer.long) if this one reaches the same acquirer.")
    }
  }

  /// Prints the result. Returns the error to exit with, or nil if the follow-up succeeded.
  private static func report(
    _ outcome: Outcome, _ row: Stored<PaymentRow>?, of id: Int, _ session: VaultSession
  ) -> Problem? {
    guard let row else {
      let advice = outcome.pastID.map {
        "See 'ew merchant history show \($0)' before you try again."
      }
      return Problem("nothing was done about payment \(id). \(outcome.text)", advice: advice)
    }
    if outcome.isUnstored { Console.say("This outcome is NOT in the history. Write it down.") }
    session.announce(row.json, row.details)
    if outcome.status == .approved || outcome.reason == .reversed { return nil }
    return outcome.status == .unknown
      ? Problem("the acquirer has not answered clearly", advice: catchingUp, status: .nothingHeard)
      : Problem("the \(row.value.action) was declined", status: .nothingHeard)
  }

  private static func catchUp(_ session: VaultSession, repeats: Bool) throws {
    let acquirer = try Acquirer(session.arguments)
    guard acquirer.gateway?.takes.contains(.followUps) == true else {
      throw Problem(
        "only a gateway that takes follow-ups can reverse a sale",
        advice: "Give \(Acquirer.command.long), and \(Acquirer.takes.long) with follow-ups.")
    }
    try FollowUps(acquirer, session).catchUp(repeats: repeats)
    let left = try PaymentHistory(session).latest(.max, onlyUnknown: true).count
    try session.report(
      ["unknown": .integer(left)], "The history has \(counted(left, "unknown payment")).")
    guard left == 0 else {
      throw Problem(
        "not all could be settled through this gateway",
        advice: "See 'ew merchant history list --unknown'.", status: .nothingHeard)
    }
  }
}
