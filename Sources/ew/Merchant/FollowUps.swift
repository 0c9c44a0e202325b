import Glibc

/// Carries out a clerk's steps with the vault and one gateway. Payments taken through another
/// gateway are left alone, because this one would acknowledge the reversal of an attempt that it
/// never saw.
final class FollowUps {
  typealias Entry = Stored<PaymentRow>

  /// The follow-up that was asked for, once it has been tried.
  private(set) var result: (outcome: Outcome, row: Entry?)?
  private let session: VaultSession
  private let vault: VaultStore
  private let gateway: Gateway?
  private let clerk: Clerk
  private let clock = Stopwatch()
  private var lock: File?
  private var call: (question: Question, gateway: GatewayCall)?
  private var row: Entry?
  private var awaitsResult = false
  private var progress = ProgressLine()

  init(_ acquirer: Acquirer, _ session: VaultSession) throws {
    (self.session, vault, clerk) = try (session, session.vault(), Clerk())
    gateway = acquirer.gateway.flatMap { $0.takes.contains(.followUps) ? $0 : nil }
    clerk.acquirerTime = acquirer.time
  }

  /// Tries each open payment once, before or after another task. It stops after `limit` seconds,
  /// and prints an error instead of throwing it.
  static func catchUp(_ acquirer: Acquirer, within limit: Double, _ session: VaultSession) throws {
    do {
      let followUps = try FollowUps(acquirer, session)
      guard try followUps.hasWork() else { return }
      try followUps.clerk.start()
      try followUps.run(seconds: limit, repeats: false)
    } catch let problem as any Complaint { problem.tell() }
  }

  func catchUp(repeats: Bool) throws {
    try clerk.start()
    try run(seconds: .infinity, repeats: repeats)
  }

  /// Returns once it has a `result`.
  func carryOut(_ followUp: Clerk.FollowUp, of id: Int) throws {
    try clerk.start(followUp, of: UInt64(id), counter: vault.nextCounter())
    awaitsResult = true
    try run(seconds: .infinity, repeats: false)
  }

  private func hasWork() throws -> Bool {
    try gateway != nil && vault.open(PaymentRow.self).contains(where: isOwn)
  }

  private func isOwn(_ row: Entry) -> Bool { gateway?.took(row.value) == true }

  private func run(seconds: Double, repeats: Bool) throws {
    defer { letGo() }
    while clock.seconds < seconds {
      try Interruption.check()
      if let call, let answer = call.gateway.poll() { try clerk.answer(answer, to: call.question) }
      guard let step = try clerk.poll(now: UInt32(truncatingIfNeeded: Int(1000 * clock.seconds)))
      else {
        if call != nil { progress.update("Waiting for the gateway") }
        usleep(call == nil ? 100_000 : 10_000)
        continue
      }
      call = nil
      switch step {
      case .recall(let question, let id):
        guard try takeLock(until: seconds) else { return }
        try recall(id.map { Int($0) }, for: question)
      case .store(let question, let job, let outcome, let record):
        try clerk.reply(store(job, outcome, record), to: question)
      case .followUp(let question, let job, let card, _): try ask(job, card, question)
      case .ended(_, let outcome) where awaitsResult:
        result = (outcome, row)
        return
      case .ended(let job, let outcome): if let job { tell(job, outcome) }
      case .pausing(let time) where repeats:
        letGo()
        Console.say("Trying again in \(Int(time)) s.")
      case .pausing, .finished: return
      }
    }
  }

  /// Waits for the lock that allows one clerk at a time. Returns false if another program still
  /// holds it when `clock` reaches `end`.
  private func takeLock(until end: Double) throws -> Bool {
    while true {
      lock = try lock ?? session.takePaymentLock()
      if lock != nil || clock.seconds >= end { return lock != nil }
      progress.update("Waiting for another ew, which is talking to a gateway")
      usleep(50_000)
      try Interruption.check()
    }
  }

  private func letGo() {
    (call, lock, row) = (nil, nil, nil)
    session.endTask()
  }

  /// Gives the clerk its payments, except those that another program has claimed. A till claims a
  /// payment before storing it. So if a pending payment can be claimed here, its till has died and
  /// its outcome is unknown.
  private func recall(_ id: Int?, for question: Question) throws {
    var rows: [Entry]
    if let id {
      rows = try PaymentHistory(session).family(of: id)
      for row in rows { try vault.claim(row.id) }
    } else {
      rows = try vault.open(PaymentRow.self).filter {
        isOwn($0) && (try? vault.claim($0.id)) != nil
      }
    }
    rows = try rows.compactMap { try vault.row(PaymentRow.self, id: $0.id) }
    for var booking in rows.map(\.booking) {
      if booking.status == .pending { booking.status = .unknown }
      try clerk.recall(booking, for: question)
    }
    try clerk.reply(true, to: question)
  }

  private func store(_ job: Clerk.Job, _ outcome: Outcome, _ record: Secret?) -> Bool {
    do {
      let family = try PaymentHistory(session).family(of: Int(job.originalID))
      var row =
        family.first { $0.value.idempotencyKey == job.idempotencyKey }
        ?? Stored(id: 0, value: PaymentRow(job, of: family[0].value))
      if job.action == .reversal {
        (row.value.status, row.value.text) = (outcome.status, outcome.text)
        (row.value.record, row.value.settled) = (record?.revealed(), nil)
      } else {
        row.value.set(outcome, record: nil)
      }
      self.row = row
      if row.id == 0 { self.row = try vault.add(row.value) } else { try vault.save(row) }
      return true
    } catch {
      (error as? any Complaint)?.tell()
      return false
    }
  }

  private func ask(_ job: Clerk.Job, _ card: Card?, _ question: Question) throws {
    let original = try PaymentHistory(session).payment(Int(job.originalID))
    guard isOwn(original), let started = gateway?.start(job, of: original.value, card: card) else {
      return try clerk.reply(false, to: question)
    }
    call = (question, started)
  }

  private func tell(_ job: Clerk.Job, _ outcome: Outcome) {
    let subject = job.action == .reversal ? "Payment" : "The \(job.action) of payment"
    let text = outcome.text.isEmpty ? "" : " \(outcome.text)."
    Console.say("\(subject) \(job.originalID), \(job.amount), is \(outcome.status).\(text)")
    if outcome.isUnstored { Console.say("That could not be stored, so it will be asked again.") }
  }
}
