/// Asks the payer to approve an offer. It is polled, so that the sound goes on while they decide.
final class Approval {
  enum Choice {
    case pay(Question, Payer.Means, Payer.Terms)
    /// The text is the cause, if the wallet declined by itself.
    case decline(Question, String?)
  }

  private(set) var choice: Stored<CardRow>
  private let session: VaultSession
  private let cards: Cards
  private let offersOthers: Bool
  /// From the command line: a tip, or the one amount that may be paid.
  private let givenTip: Price?
  private let exactAmount: Money?
  private var open: (question: Question, offer: Offer)?
  /// The tip or the open amount, once it is known.
  private var (chosen, needsAmount) = (Money?.none, false)
  private var prompt: Prompt?
  /// Set when an offer is withdrawn while its question is open. A password typed next could be
  /// meant for the old offer, so the payer must first confirm the new one with a y.
  private var hasChanged = false
  private var lastTyped = Timestamp.now

  init(
    _ session: VaultSession, cards: Cards, choice: Stored<CardRow>, offersOthers: Bool, tip: Price?,
    exactly amount: Money?
  ) {
    (self.session, self.cards, self.choice) = (session, cards, choice)
    (self.offersOthers, givenTip, exactAmount) = (offersOthers, tip, amount)
  }

  func ask(_ question: Question, about offer: Offer) throws {
    open = (question, offer)
    let tip = try? givenTip?.money(in: offer.amount.currencyCode)
    chosen = offer.kind == .open ? exactAmount : offer.kind == .tip ? tip : nil
    let mayTip = offer.kind == .tip && exactAmount == nil && (givenTip != nil || !isAutomatic)
    needsAmount = chosen == nil && (offer.kind == .open || mayTip)
    if givenTip != nil, offer.kind != .tip { Console.say("This sale takes no tip.") }
    if !isAutomatic { try showQuestion() }
  }

  /// Handles an amount that is above the payer's limit or the till's. A person may enter another.
  func refuseAmount(_ question: Question, about offer: Offer) throws -> Choice? {
    let cause = "the till's limit or your own does not allow that amount"
    guard !isAutomatic, exactAmount == nil else { return .decline(question, cause) }
    Problem(cause).tell()
    (open, needsAmount) = ((question, offer), true)
    try showQuestion()
    return nil
  }

  /// Closes the question, and drops whatever was typed for it.
  func withdraw() {
    if prompt != nil { hasChanged = true }
    (open, prompt) = (nil, nil)
  }

  func poll() throws -> Choice? {
    if isAutomatic {
      guard let question = open?.question else { return nil }
      let cause = "the payer must choose an amount, and none that was given fits"
      return close(needsAmount ? .decline(question, cause) : payment(question))
    }
    guard Double(Timestamp.now.milliseconds - lastTyped.milliseconds) < 1000 * session.idleSeconds
    else { throw Idle() }
    guard let (question, offer) = open, let line = try prompt?.poll() else { return nil }
    (prompt, lastTyped) = (nil, .now)
    // No password is this short.
    let word =
      line.count < Password.minCharacters ? try? VaultSession.tidied(line).lowercased() : nil
    let isTipQuestion = needsAmount && offer.kind == .tip
    if word == "n" || word == "no" || (word == "" && !hasChanged && !isTipQuestion) {
      return close(.decline(question, nil))
    }
    if hasChanged {
      hasChanged = !VaultSession.isYes(line)
    } else if needsAmount {
      takeAmount(line, for: offer)
    } else if let word, Int(word) != nil {
      pick(word)
    } else if VaultSession.isYes(line) {
      Console.say("It takes the password to pay.")
    } else if try isPassword(line) {
      return close(payment(question))
    }
    try showQuestion()
    return nil
  }

  private var isAutomatic: Bool { session.arguments.has(.yes) }

  private func close(_ answer: Choice) -> Choice {
    open = nil
    return answer
  }

  private func payment(_ question: Question) -> Choice {
    var terms = Payer.Terms()
    (terms.chosen, terms.welcomesPartial) = (chosen, session.arguments.has(PayTask.partial))
    // A password read from a file does not show that the cardholder is present.
    terms.verification = isAutomatic ? .nobody : .password
    return .pay(question, choice.value.means, terms)
  }

  private func takeAmount(_ line: [UInt8], for offer: Offer) {
    if offer.kind == .tip, line.allSatisfy("0., ".utf8.contains) {
      (chosen, needsAmount) = (nil, false)
      return
    }
    let most = offer.tipLimit ?? offer.amount
    // The line is not quoted, since it may be a password that came too early.
    guard let amount = try? Price(VaultSession.tidied(line)).money(in: most.currencyCode),
      amount.currencyNumber == most.currencyNumber, amount.units <= most.units
    else { return Console.say("Type an amount of up to \(most), with no mark for thousands.") }
    (chosen, needsAmount) = (amount, false)
  }

  private func pick(_ name: String) {
    do {
      let card = try cards.named(name)
      try card.value.card.check(today: .today())
      choice = card
    } catch { (error as? any Complaint)?.tell() }
  }

  private func isPassword(_ line: [UInt8]) throws -> Bool {
    do {
      try session.vault().confirm(Password(line), lockout: session.lockout)
    } catch EWalletError.password {
      Console.say("That is not the password.")
      return false
    } catch let problem as any Complaint {
      throw Problem(problem.cause, advice: problem.advice, status: .nothingHeard)
    }
    return true
  }

  private func showQuestion() throws {
    guard let offer = open?.offer else { return }
    let question: String
    if hasChanged {
      question = "This is a new offer. Type y to go on with it, or n to decline:"
    } else if needsAmount {
      question =
        offer.tipLimit.map { "Tip, up to \($0) (Enter for none, n declines):" }
        ?? "Amount, up to \(offer.amount) (Enter alone declines):"
    } else {
      Console.say("Card: \(choice.value.label)")
      let others = offersOthers ? cards.usable.filter { $0.id != choice.id } : []
      for row in others { Console.say("  or type \(row.id) for \(row.value.label)") }
      question = "Password to pay \(total(of: offer)) (Enter alone declines):"
    }
    prompt = try Prompt(question, isHidden: hasChanged || !needsAmount, isWeighty: true)
  }

  private func total(of offer: Offer) -> String {
    guard let chosen else { return offer.amountText }
    guard offer.kind == .tip else { return chosen.description }
    let sum = offer.amount.with(units: offer.amount.units + chosen.units)
    return "\(offer.amount) and a tip of \(chosen)" + (sum.map { ", \($0) in all" } ?? "")
  }
}
