/// Runs one payment, carrying out the payer's steps with the screen, the vault and the sound
/// device.
final class Purchase {
  private let payer: Payer
  private let wishes: Payer.Wishes
  private let loop: any SoundLoop
  /// Holds an error if the wallet cannot make a new payment. It can still finish an earlier one.
  private let approval: Result<Approval, any Error>
  private let session: VaultSession
  private var ledger: Ledger
  private var today: Day
  private var meter = ProgressLine()
  /// Why the last offer was passed over.
  private var passedOver: Problem?
  private var whyDeclined: String?
  private var shown: Offer?
  private var isSending = false

  private static let meterRangeDB = 72.0

  init(
    _ payer: Payer, _ wishes: Payer.Wishes, on loop: any SoundLoop,
    approval: Result<Approval, any Error>, _ session: VaultSession
  ) throws {
    (self.payer, self.wishes, self.loop) = (payer, wishes, loop)
    (self.approval, self.session) = (approval, session)
    (ledger, today) = try (Ledger(session.vault()), .today())
  }

  /// Throws only if no card was sent. Once one has been, this always returns the payment's row.
  func run() throws -> Stored<PaymentRow> {
    defer { try? approval.get().withdraw() }
    try payer.start(wishes)
    while true {
      while let step = try payer.poll(now: loop.milliseconds, today: today) {
        if let row = try take(step) { return row }
      }
      if !isSending, try attend() { continue }
      do {
        try loop.step(payer.link)
        today = try .today()
      } catch  where isSending {
        (error as? any Complaint)?.tell()
        if Interruption.forgiveCtrlC() { Console.say("Stopped.") }
        payer.stop()
      }
    }
  }

  /// Returns whether the payer has answered.
  private func attend() throws -> Bool {
    try obey(approval.get().poll())
  }

  private func obey(_ choice: Approval.Choice?) throws -> Bool {
    switch choice {
    case .pay(let question, let means, let terms):
      do {
        try payer.approve(question, with: means, terms, counter: ledger.vault.nextCounter())
      } catch EWalletError.limit, EWalletError.currency {
        guard let shown else { throw EWalletError.limit }
        return try obey(approval.get().refuseAmount(question, about: shown))
      }
    case .decline(let question, let cause):
      whyDeclined = cause
      try payer.reply(false, to: question)
    case nil:
      let level = payer.link.status.levelDB
      let filled = 1 + Double(level) / Self.meterRangeDB
      if shown == nil { meter.update("\(bar(filled: filled)) \(level) dB") }
      return false
    }
    return true
  }

  private func take(_ step: Payer.Step) throws -> Stored<PaymentRow>? {
    switch step {
    case .recall(let question): try recall(for: question)
    case .listening(let outcome, let offer): try listen(after: outcome, offer)
    case .offer(_, let offer, let unknownID):
      try show(offer)
      try warn(of: unknownID)
      shown = offer
    case .confirm(let question, let offer): try approval.get().ask(question, about: offer)
    case .store(let question, let payment):
      let isStored = ledger.store(payment) { vault in
        guard let counter = payment.tokenCounter else { return }
        try TokenTasks.store(counter: counter, in: approval.get().choice, vault)
      }
      try payer.reply(isStored, to: question)
    case .update(let question, let id, let outcome, let record):
      if ledger.row == nil { try ledger.resume(id) }
      try payer.reply(ledger.update(outcome, record: record), to: question)
    case .sending(let resumedID):
      if let resumedID { try ledger.resume(resumedID) }
      if resumedID != nil, let row = ledger.row {
        Console.say("\(row.value.subject) was cut short. Asking the till again.")
      }
      Console.say("Sending the card. Keep the wallet near the till.")
      isSending = true
    case .waiting: Console.say("The till has the card. Waiting for its answer.")
    case .resumed(let outcome):
      warnIfUnstored(outcome)
      Console.say("That payment is \(outcome.status). It is not the one wanted now.")
      ledger.close()
      isSending = false
    case .ended(let outcome):
      guard let row = ledger.row, outcome.reason != .walletUnrecorded else {
        throw try whyUnpaid(outcome)
      }
      warnIfUnstored(outcome)
      return row
    }
    return nil
  }

  private func recall(for question: Question) throws {
    let vault = ledger.vault
    var rows = try vault.latest(PaymentRow.self, count: Payer.recentPayments)
    let oldest = rows.last?.id ?? 0
    rows += try vault.open(PaymentRow.self).filter { $0.id < oldest }.reversed()
    for var row in rows where try payer.recall(row.past, for: question) {
      (row.value.status, row.value.text) = (.unknown, Reason.walletStopped.description)
      do { try vault.save(row) } catch let problem as any Complaint { problem.tell() }
      Console.say("\(row.value.subject) was cut short, so its outcome is unknown.")
    }
    try payer.reply(true, to: question)
  }

  private func listen(after outcome: Outcome?, _ offer: Offer?) throws {
    // Earlier payments are released, so that the user can settle them while this program listens.
    session.endTask()
    try approval.get().withdraw()
    defer { shown = nil }
    guard let outcome else { return Console.say("Listening for a till. Ctrl-C stops.") }
    var cause = whyDeclined ?? "you declined, and no card was sent"
    if let refusal = outcome.refusal {
      cause = "an offer was refused: \(refusal)"
    } else if outcome.reason == .outOfBounds, let offer, let limit = wishes.limit {
      try show(offer)
      cause =
        "the till asked for \(offer.amountText), not \(wishes.isExact ? "" : "at most ")\(limit)"
    } else if outcome.reason != .payerDeclined {
      cause = "the offer ran out, and no card was sent"
    }
    guard cause != passedOver?.cause else { return }
    let advice =
      outcome.refusal == .untrusted ? "See whom you trust with 'ew wallet issuers'." : nil
    passedOver = Problem(cause, advice: advice, status: .nothingHeard)
    Console.say(cause.prefix(1).uppercased() + cause.dropFirst() + ". Still listening.")
  }

  private func show(_ offer: Offer) throws {
    try approval.get().withdraw()
    if shown != nil { Console.say("That offer was replaced.") }
    passedOver = nil
    Console.say("")
    Console.say("\(offer.merchant.name) asks for \(offer.request). Check code \(offer.checkCode).")
  }

  private func warn(of unknownID: UInt64?) throws {
    guard let unknownID, let row = try ledger.vault.row(PaymentRow.self, id: Int(unknownID)) else {
      return
    }
    Console.say("Warning: you may have paid already. \(row.value.subject) is unknown.")
    Console.say("Ask the merchant about reference \(row.value.reference).")
  }

  private func warnIfUnstored(_ outcome: Outcome) {
    guard outcome.isUnstored, let id = ledger.row?.id else { return }
    Console.say("The outcome could not be stored, so the history will show it as unknown.")
    Console.say("Run 'ew wallet history settle \(id)', or the next 'pay' may send it again.")
  }

  private func whyUnpaid(_ outcome: Outcome) throws -> Problem {
    if outcome.reason == .walletUnrecorded {
      return Problem("the payment could not be recorded, so no card was sent")
    }
    if let id = outcome.pastID {
      try warn(of: id)
      return Problem(
        "--yes does not pay a merchant while a payment to it is unknown",
        advice: "Settle that first: 'ew wallet history settle \(id)'.", status: .nothingHeard)
    }
    return passedOver
      ?? Problem(
        "no till was heard: \(payer.link.status.trouble.cause)",
        advice: "Move closer to the till, or run 'ew doctor'.", status: .nothingHeard)
  }
}

extension Stored<PaymentRow> {
  fileprivate var past: Payer.PastPayment {
    Payer.PastPayment(
      id: UInt64(id), status: value.status, amount: value.amount,
      ageSeconds: Timestamp.now.seconds - value.time.seconds,
      merchantID: value.merchantID, merchantName: value.merchant,
      record: value.record.map { Secret($0) })
  }
}

extension PaymentRow {
  /// Names the payment at the start of a message.
  fileprivate var subject: String {
    "The payment of \(amountText) to \(merchant) at \(time.dateAndTime)"
  }
}
