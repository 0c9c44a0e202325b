/// Taking one payment.
enum ChargeTask {
  private static let account = Option(
    name: "account", value: "ACCOUNT", help: "its number or name, if not the default account")
  private static let saleID = Option(
    name: "sale-id", value: "ID", help: "your own id, such as an order's (default: a random one)")
  private static let tip = Option(
    name: "tip-up-to", value: "AMOUNT", help: "let the payer add a tip of up to this")
  private static let open = Option(name: "open", help: "the payer enters an amount, up to AMOUNT")
  private static let hold = Option(name: "hold", help: "set AMOUNT aside, to complete it later")
  /// The time allowed for catching up on earlier payments before a sale, while the customer waits.
  private static let secondsBeforeSale = 5.0

  static let command = Command.task(
    .merchant, "charge", summary: "Ask a wallet nearby for an amount",
    details: """
      While the offer plays, c cancels it and r plays it afresh. Without CURRENCY, it is the
      account's. The exit status is 0 if the whole payment is approved, and else 1.
      A card that arrives just as you press c or r is not charged. The cashier must
      confirm a card within 45 seconds less the gateway's time, or it is declined.
      """,
    operands: [Operand(name: "AMOUNT"), Operand(name: "CURRENCY", isRequired: false)],
    options: [account, saleID, tip, open, hold] + SaleTerms.options + [.yes],
    examples: [
      Example("ew merchant charge 12.50", "a trial, in which no money moves"),
      Example("ew merchant charge 1200 jpy --silent", "inaudibly"),
      Example("ew merchant charge 42 --tip-up-to 10", "in a restaurant"),
      Example("ew merchant charge 9,90 --authorize-with ./gateway", "for real"),
    ], run: run)

  private static func run(_ session: VaultSession) throws {
    let words = try session.arguments.operands.map { try VaultSession.tidied($0.bytes) }
    let price = try Price(words[0], currency: words.dropFirst().first)
    let terms = try SaleTerms(session)
    let arguments = session.arguments
    let given = try Identifier.given(saleID, in: arguments, upTo: 64)
    for (one, other) in [(tip, open), (tip, hold), (open, hold)] {
      try arguments.refuse(one, with: other)
    }
    let kind: SaleKind =
      arguments.has(tip) ? .tip : arguments.has(open) ? .open : arguments.has(hold) ? .hold : .plain
    try terms.check(kind)
    let tipLimit = try arguments[tip].map { try Price($0.tidied()) }
    guard Prompt.keyboard != nil || !terms.asksCashier else {
      throw Problem("there is no terminal on which to confirm the card", advice: "Give --yes.")
    }
    let account = try Accounts(in: session.vault()).named(orUsual: session.arguments[account])
    var sale = try terms.sale(price.money(in: account.value.currency), id: given ?? randomID())
    (sale.kind, sale.tipLimit) = (kind, try tipLimit?.money(in: sale.amount.currencyCode))
    try sell(sale, for: account, on: terms, session)
  }

  static func fromMenu(_ session: VaultSession, _ kind: SaleKind = .plain, isSilent: Bool = false)
    throws
  {
    var terms = try SaleTerms(session)
    try terms.check(kind)
    terms.isSilent = terms.isSilent || isSilent
    let account = try Accounts(in: session.vault()).usual
    if try account.value.certificate?.hasExpired() != false {
      Console.say("\(account.value.name) cannot charge: \(try account.value.standing()).")
      return try AccountTasks.obtainCertificate(for: account, session)
    }
    func ask(_ question: String, in currency: String) throws -> Money? {
      try session.value(nil, or: "\(question), in \(currency):", missing: "AMOUNT") {
        $0.isEmpty ? nil : try Price($0).money(in: currency)
      }
    }
    let noun = kind == .open || kind == .hold ? "Largest amount" : "Amount"
    guard let amount = try ask("\(noun) for \(account.value.name)", in: account.value.currency)
    else { return }
    var sale = terms.sale(amount, id: randomID())
    sale.kind = kind
    if kind == .tip {
      guard let limit = try ask("Largest tip", in: amount.currencyCode) else { return }
      sale.tipLimit = limit
    }
    try sell(sale, for: account, on: terms, session)
  }

  private static func randomID() -> String { Identifier.random(length: 16) }

  /// Throws unless all of the payment is approved.
  private static func sell(
    _ sale: Till.Sale, for account: Stored<Account>, on terms: SaleTerms, _ session: VaultSession
  ) throws {
    if let limit = sale.tipLimit, limit.currencyNumber != sale.amount.currencyNumber {
      throw Problem("the tip must be in the sale's currency, \(sale.amount.currencyCode)")
    }
    try FollowUps.catchUp(terms.acquirer, within: secondsBeforeSale, session)
    let (outcome, id) = try Charge(sale, for: account, on: terms, session).run()
    do {
      try FollowUps.catchUp(terms.acquirer, within: terms.acquirer.roundTime, session)
    } catch is Interruption {
      // Ctrl-C skips the rest of the round, and the exit status is still the sale's.
      guard Interruption.forgiveCtrlC() else { throw Interruption() }
    }
    guard outcome.status != .approved else { return }
    let row = try? id.map(PaymentHistory(session).payment)
    switch outcome.status {
    case .partial:
      throw Problem(
        "only a part of sale \(sale.id) was approved",
        advice: outcome.remainder.map { "Charge the other \($0) as a new sale, with a new id." },
        status: .nothingHeard)
    case .unknown where row?.value.status != .notCharged:
      throw Problem(
        "sale \(sale.id) may have been paid", advice: row.map(settling), status: .nothingHeard)
    default:
      let advice = "If the wallet showed nothing, move it closer, turn this up, or run 'ew doctor'."
      throw Problem(
        "sale \(sale.id) was not paid", advice: outcome.reason == .nobodyPaid ? advice : nil,
        status: .nothingHeard)
    }
  }

  static func settling(_ row: Stored<PaymentRow>) -> String {
    guard row.value.route == nil else { return "It will be reversed. " + FollowUpTasks.catchingUp }
    return
      "Ask your acquirer about it, and record the answer with 'ew merchant history settle \(row.id)'."
  }
}
