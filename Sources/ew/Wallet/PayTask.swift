/// `ew wallet pay`: its options, and what it says at the end.
enum PayTask {
  private static let card = Option(
    name: "card", value: "CARD", help: "an id or the last four digits (default: the default card)")
  private static let amount = Option(
    name: "amount", value: "MONEY", help: "pay only exactly this, such as '12.50 EUR'")
  private static let limit = Option(
    name: "limit", value: "MONEY", help: "pay only this much or less")
  private static let timeout = Option(
    name: "timeout", letter: "t", value: "SECONDS",
    help: "stop after this long without an offer (default: 120)")
  private static let tip = Option(
    name: "tip", value: "MONEY", help: "add this, if the till takes a tip")
  static let partial = Option(name: "partial", help: "pay a part, if the bank will not pay it all")
  static let silent = Option(name: "silent", help: "hail above 17 kHz, for a till with --silent")

  static let command = Command.task(
    .wallet, "pay", summary: "Hail a till, and pay it",
    details: """
      Shows the certified merchant, the amount and the check code, and pays once you
      type the password. A payment that a crash cut short is finished first. The exit
      status is 0 only if the whole payment is approved.
      With --yes it pays the --tip if one is given, an open amount only with --amount,
      and a hold only if all of it fits. The --limit includes the tip.
      """,
    options: [card, amount, limit, tip, partial, .yes, silent, .volume, timeout] + Option.devices,
    examples: [
      Example("ew wallet pay", "asks before it pays"),
      Example("ew wallet pay --yes --limit '20 EUR' --password-file pw", "for a script"),
    ], run: run)

  static func run(_ session: VaultSession) throws {
    let arguments = session.arguments
    let (wishes, volume) = try (wishes(arguments), arguments.volume())
    try arguments.refuse(tip, with: amount)
    let tip = try arguments[tip].map { try Price($0.tidied()) }
    guard arguments.has(.yes) || Prompt.keyboard != nil else {
      throw Problem(
        "there is no terminal on which to approve a payment",
        advice: "Give --yes, with --amount or --limit.")
    }
    let vault = try session.vault()
    // Only one program may pay at a time. That keeps two from replying to one offer, and means that
    // any pending payment was left by a program that died.
    guard let lock = try session.takePaymentLock() else {
      throw Problem("another ew is paying from this wallet", advice: "Finish or stop that first.")
    }
    defer { withExtendedLifetime(lock) {} }
    // No other program may settle or delete a payment while this one resumes it.
    let pending = try vault.open(PaymentRow.self).filter { $0.value.status == .pending }
    for row in pending { try vault.claim(row.id) }
    let issuers = try vault.all(IssuerRow.self).map(\.value)
    // An error here, such as having no card, must not keep a pending payment from being finished.
    let approval = Result { try prepare(session, wishes, tip: tip, hasIssuers: !issuers.isEmpty) }
    if pending.isEmpty { _ = try approval.get() }

    let loop = try arguments.duplex(isSilent: wishes.isSilent)
    let payer = try Payer(
      link: loop.link(volume: volume), issuers: issuers.map(\.key),
      deviceSecret: vault.settings().deviceSecret)
    for list in issuers.compactMap(\.revocations) { try payer.revoke(list) }
    let purchase = try Purchase(payer, wishes, on: loop, approval: approval, session)
    // A script may run in the background, where touching the terminal would stop it.
    try report(wishes.isUnattended ? purchase.run() : Prompt.withoutEcho(purchase.run), in: session)
  }

  private static func wishes(_ arguments: Arguments) throws -> Payer.Wishes {
    var wishes = Payer.Wishes()
    wishes.isSilent = arguments.has(silent)
    wishes.isExact = arguments.has(amount)
    wishes.isUnattended = arguments.has(.yes)
    wishes.patience = try arguments.seconds(timeout)
    guard !wishes.isExact || !arguments.has(limit) else {
      throw Problem("--amount and --limit cannot be used together")
    }
    let option = wishes.isExact ? amount : limit
    if let word = arguments[option] {
      let price = try Price(VaultSession.tidied(word.bytes))
      guard let currency = price.currency else {
        throw Problem("\(option.long) needs a currency too, as in '12.50 EUR'")
      }
      wishes.limit = try price.money(in: currency)
    } else if wishes.isUnattended {
      throw Problem("--yes alone would pay any amount", advice: "Add --amount or --limit.")
    }
    return wishes
  }

  private static func prepare(
    _ session: VaultSession, _ wishes: Payer.Wishes, tip: Price?, hasIssuers: Bool
  ) throws -> Approval {
    let cards = try Cards(in: session.vault())
    let named = try session.arguments[card].map { try cards.named(VaultSession.tidied($0.bytes)) }
    guard var choice = named ?? cards.preferred else { throw Cards.none }
    if choice.value.card.isExpired(on: cards.today) {
      guard choice.value.token == nil else {
        throw Problem(
          "\(choice.value.label) has expired",
          advice: "Ask your bank for a new one, or name a card with --card.")
      }
      // Another card replaces the expired default only if a person will see that before approving.
      guard named == nil, !session.arguments.has(.yes), let other = cards.usable.first else {
        throw Problem(
          "\(choice.value.card.label) has expired",
          advice: "Renew it with 'ew wallet card add', or name another with --card.")
      }
      choice = other
    }
    guard hasIssuers else { throw TrustTasks.none }
    return Approval(
      session, cards: cards, choice: choice, offersOthers: named == nil, tip: tip,
      exactly: wishes.isExact ? wishes.limit : nil)
  }

  private static func report(_ row: Stored<PaymentRow>, in session: VaultSession) throws {
    session.announce(row.json, row.details)
    switch row.value.status {
    case .approved: return
    case .partial:
      throw Problem(
        "only \(row.value.amountText) was approved", advice: "The till may ask for the rest.",
        status: .nothingHeard)
    case .declined: throw Problem("the payment was declined", status: .nothingHeard)
    case .notCharged: throw Problem("the card was not charged", status: .nothingHeard)
    case .pending, .unknown:
      throw Problem(
        "it is not known whether the card was charged",
        advice: "Before paying again, ask the merchant about reference \(row.value.reference). "
          + "Record the answer with 'ew wallet history settle \(row.id)'.", status: .nothingHeard)
    }
  }
}
