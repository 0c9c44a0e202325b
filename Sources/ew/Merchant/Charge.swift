import CWipe
import Glibc

/// Runs one sale, carrying out the till's steps with the screen, the vault, the gateway and the
/// sound device. It lasts from the first offer until no wallet is asking for the outcome any more.
final class Charge: Talker {
  /// What the sale is waiting for. Leaving the `gateway` case kills the gateway's process.
  private enum Wait {
    case nothing, wallet, lateWallet
    case cashier(Question)
    case gateway(Question, GatewayCall)
    /// Nobody paid, and the cashier is asked whether to play it again.
    case replay(Outcome)
  }

  private let sale: Till.Sale
  private let gateway: Gateway?
  private let session: VaultSession
  private let loop: Duplex
  private let till: Till
  private var ledger: Ledger
  private var wait = Wait.nothing
  private var waitStart = 0.0
  private var outcome: Outcome?
  private var (isQuiet, isPlaying, maySkip) = (false, false, false)
  /// Why the sound has stopped for good, if it has.
  private var failure: (any Complaint)?
  private var prompt: Prompt?
  private var keypad: SingleKeys?
  private var progress = ProgressLine()

  init(
    _ sale: Till.Sale, for account: Stored<Account>, on terms: SaleTerms, _ session: VaultSession
  )
    throws
  {
    let certificate = try account.validCertificate()
    loop = try session.arguments.duplex(isSilent: sale.isSilent)
    let rate = loop.lowerRate
    let profiles = sale.isSilent ? Link.silentProfiles : Link.audibleProfiles
    till = try Till(
      link: loop.link(profiles: profiles.filter { $0.lowestRate <= rate }, volume: terms.volume),
      certificate: certificate, key: account.value.key)
    ledger = try Ledger(session.vault())
    (self.sale, gateway, self.session) = (sale, terms.gateway, session)
  }

  /// Returns the outcome, and the payment's id if it was stored.
  func run() throws -> (outcome: Outcome, id: Int?) {
    defer { (wait, prompt, keypad) = (.nothing, nil, nil) }
    if sale.isTrial { Console.say("This is a trial: without --authorize-with, no money moves.") }
    try offer()
    while true {
      do {
        try attend()
        try takeSteps()
        if let outcome, isQuiet || failure != nil { return (outcome, storedID) }
        try moveSound()
      } catch let error where error is Interruption || error is EndOfInput {
        let mustQuit = error is Interruption && !Interruption.forgiveCtrlC()
        try stop()
        if mustQuit { throw error }
      }
    }
  }

  func push(_ samples: [Int16]) { till.link.push(samples) }

  func pull(_ count: Int) -> [Int16] {
    let sound = till.link.pull(count)
    isPlaying = !sound.isEmpty
    return sound
  }

  private var storedID: Int? { ledger.row.flatMap { $0.id == 0 ? nil : $0.id } }

  /// Plays and records one block. If the sound device has failed it only sleeps, so that a gateway
  /// that is still running can finish.
  private func moveSound() throws {
    guard failure == nil else {
      usleep(10_000)
      return try Interruption.check()
    }
    do { try loop.step(self) } catch let problem as any Complaint { failure = problem }
  }

  private func offer() throws {
    try till.start(sale, counter: ledger.vault.nextCounter(), today: .today())
    isQuiet = false
    enter(.nothing)
  }

  /// What Ctrl-C means at each stage.
  private func stop() throws {
    switch wait {
    case .replay(let expiry): finish(expiry)
    case .lateWallet: isQuiet = true
    case .gateway: try attend()  // an answer that is already there stands
    default: break
    }
    till.stop()
    try takeSteps()
  }

  private func takeSteps() throws {
    while let step = try till.poll(now: loop.milliseconds) { try take(step) }
  }

  private func take(_ step: Till.Step) throws {
    switch step {
    case .recall(let question, let id): try till.reply(recall(id, for: question), to: question)
    case .offer(let offer, let days):
      if let days { Console.say(offer.merchant.expiryWarning(days: days)) }
      Console.say(
        "Asking \(offer.amountText) for \(offer.merchant.name). Check code \(offer.checkCode).")
      enter(.wallet)
    case .confirm(let question, let offer, let card, let time):
      Console.say("Card: \(card.shown)")
      let seconds = Int(time)
      let tip = offer.tip.map { ", with a tip of \($0)," } ?? ""
      let deed = offer.kind == .hold ? "Hold \(offer.amount) on" : "Charge \(offer.amount)\(tip) to"
      try ask("\(deed) it? Answer within \(seconds) s. [y/N]", .cashier(question))
    case .store(let question, let payment):
      enter(.nothing)
      if !sale.asksCashier, ledger.row == nil, let card = payment.card {
        Console.say("Card: \(card.shown)")
      }
      try till.reply(
        ledger.store(payment, hasGateway: gateway != nil, route: gateway?.route), to: question)
    case .authorize(let question, let attempt, _):
      if attempt.emv != nil { ledger.noteToken() }
      guard let row = ledger.row, let call = gateway?.start(attempt, of: row.value) else {
        return try till.reply(false, to: question)
      }
      enter(.gateway(question, call))
    case .ended(let outcome) where outcome.reason == .nobodyPaid && sale.asksCashier:
      try ask("Nobody paid in time. Play it again? [y/N]", .replay(outcome))
    case .ended(let outcome):
      try refuseRepeat(outcome)
      finish(outcome)
    case .quiet, .finished: isQuiet = true
    }
  }

  private func attend() throws {
    let waited = loop.seconds - waitStart
    switch wait {
    case .nothing: break
    case .wallet:
      if let failure { throw failure }
      try attendOffer(secondsLeft: Double(sale.lifetime ?? 0) - waited)
    case .cashier(let question):
      if let line = try prompt?.poll() { try till.reply(VaultSession.isYes(line), to: question) }
    case .gateway(let question, let call):
      if let answer = call.poll() { return try till.answer(answer, to: question) }
      progress.update("Waiting for the gateway, \(clockTime(waited))")
    case .replay(let expiry):
      guard waited < session.idleSeconds else { throw Idle() }
      if let line = try prompt?.poll() { try VaultSession.isYes(line) ? offer() : finish(expiry) }
    case .lateWallet:
      // A key skips the wait only after a second has passed and the answer has been played. That
      // ignores an Enter which follows the cashier's last key.
      if keypad != nil, waited > 1, !isPlaying, !till.link.status.isReceiving { maySkip = true }
      if keypad?.poll() != nil, maySkip { isQuiet = true }
      progress.update("Listening for a late wallet" + (maySkip ? "; any key skips this" : ""))
    }
  }

  private func attendOffer(secondsLeft: Double) throws {
    switch keypad?.poll()?.lowercased() {
    case "c", "q": till.stop()
    case "r": try offer()
    default:
      let level = bar(filled: 1 + Double(till.link.status.levelDB) / 60)
      let keys = keypad == nil ? "" : "  c: cancel  r: replay"
      progress.update("Waiting for a wallet, \(clockTime(max(secondsLeft, 0))) \(level)\(keys)")
    }
  }

  private func recall(_ saleID: String, for question: Question) -> Bool {
    do {
      for row in try ledger.vault.find(PaymentRow.self, lookup: saleID) {
        try till.recall(
          id: UInt64(row.id), status: row.value.status, action: row.value.action, for: question)
      }
      return true
    } catch {
      (error as? any Complaint)?.tell()
      return false
    }
  }

  /// Throws if the till refused to offer the sale, because it was or may have been paid already.
  private func refuseRepeat(_ outcome: Outcome) throws {
    let id = outcome.pastID ?? 0
    switch outcome.reason {
    case .alreadyPaid?:
      throw Problem(
        "sale \(sale.id) has been paid already, as payment \(id)",
        advice: "A new sale needs a new id.")
    case .unresolved?:
      throw Problem(
        "sale \(sale.id) may have been paid already, as payment \(id)",
        advice: try ChargeTask.settling(PaymentHistory(session).payment(Int(id))))
    case .historyUnread?: throw Problem("sale \(sale.id) was not offered")
    default: break
    }
  }

  private func finish(_ outcome: Outcome) {
    enter(.lateWallet)
    self.outcome = outcome
    if outcome.isUnstored {
      Console.say("This outcome is NOT in the history. Write it down.")
      if let storedID, ledger.row?.value.route == nil {
        Console.say("Later, run 'ew merchant history settle \(storedID)'.")
      }
    }
    if let row = ledger.row {
      session.announce(
        row.json,
        "\n\(outcome.status.rawValue.uppercased()): \(row.value.amountText)\n\(row.details)")
    } else {
      let status = outcome.reason == .nobodyPaid ? "expired" : "cancelled"
      session.announce(
        [
          "status": .text(status), "amount": .text(sale.amount.decimal),
          "currency": .text(sale.amount.currencyCode), "units": .integer(Int(sale.amount.units)),
          "sale_id": .text(sale.id),
        ], "\(status.uppercased()): no card was taken.")
    }
    failure?.tell()
    wipe_stack()
  }

  private func ask(_ question: String, _ next: Wait) throws {
    enter(next)
    keypad = nil
    prompt = try Prompt(question, isWeighty: true)
  }

  private func enter(_ next: Wait) {
    // A prompt and the keypad each restore the terminal's settings when released, so they must
    // never exist at the same time.
    prompt = nil
    (wait, waitStart) = (next, loop.seconds)
    keypad = keypad ?? SingleKeys()
    Console.clearStatus()
  }
}
