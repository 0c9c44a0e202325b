import EWBase
import EWCheckout
import EWExchange
import EWPayment
import EWTestSupport
import Testing

/// A clerk's host, with its history and an acquirer that remembers idempotency keys.
private final class Office {
  enum Trouble: CaseIterable { case powerCutBefore, powerCutAfter, failure, doubt }

  var history: [Booking] = []
  /// The cents that the acquirer has moved to the merchant under each key.
  var ledger: [String: Int64] = [:]
  var troubles: [Int: Trouble] = [:]
  var isReachable = true
  private(set) var steps = 0
  private(set) var pauses: [UInt32] = []
  private(set) var shown: [(kind: Outcome.Kind?, reason: Reason?)] = []
  private var clerk = Placed { Clerk(textCapacity: 84, in: &$0) }
  private var (now, counter) = (UInt32.max - 5000, UInt64(0))

  var takings: Int64 { history.map(\.takings).reduce(0, +) }

  /// Adds an attempt of 50.00, which the acquirer has carried out.
  @discardableResult
  func add(_ status: Outcome.Kind?, _ kind: Sale.Kind = .plain) throws -> UInt64 {
    let id = UInt64(history.count + 1)
    var booking = Booking(PastPayment(id: id, kind: status), .attempt, amount: euros(cents: 5000))
    (booking.kind, booking.hasFollowUps, booking.idempotencyKey) = (kind, true, try text("K\(id)"))
    history.append(booking)
    if status != .declined { ledger["K\(id)"] = kind == .hold ? 0 : 5000 }
    return id
  }

  /// Returns the reason for which it was refused or ended.
  @discardableResult
  func ask(_ action: Action, of id: UInt64 = 1, cents: Int? = nil) throws -> Reason? {
    counter += 1
    shown = []
    let followUp = try FollowUp(action, of: id, amount: cents.map { euros(cents: $0) })
    try clerk.it.start(followUp, fresh: fresh(counter), acquirer: 5000)
    try run()
    return shown.first?.reason
  }

  func catchUp() throws {
    try clerk.it.catchUp(acquirer: 5000)
    try run()
  }

  /// Until nothing is open, or for a dozen pauses.
  private func run() throws {
    pauses = []
    while pauses.count < 12 {
      now &+= 500
      guard let step = clerk.it.poll(now: now) else { continue }
      steps += 1
      let trouble = troubles[steps]
      if trouble != .powerCutBefore { try carryOut(step, trouble) }
      if trouble == .powerCutBefore || trouble == .powerCutAfter {
        clerk = Placed { Clerk(textCapacity: 84, in: &$0) }
        try clerk.it.catchUp(acquirer: 5000)
      } else if case .finished = step {
        return
      }
    }
  }

  private func carryOut(_ step: Step, _ trouble: Trouble?) throws {
    let (number, inHand) = (clerk.it.question.number, clerk.it.job)
    switch step {
    case .recall:
      for booking in history.reversed() { try clerk.it.recall(booking, step: number) }
      try clerk.it.reply(trouble != .failure, step: number)
    case .store:
      if trouble != .failure { try store(#require(inHand)) }
      try clerk.it.reply(trouble != .failure && trouble != .doubt, step: number)
    case .followUp where trouble == .failure || !isReachable:
      try clerk.it.reply(false, step: number)
    case .followUp:
      let job = try #require(inHand)
      let (key, cents) = (String(job.idempotencyKey), Int64(job.amount.units))
      let stored = history.first { $0.idempotencyKey == job.idempotencyKey }
      #expect(stored?.reason == .reversing || job.action != .reversal && stored != nil)
      ledger[key] = job.action == .reversal ? 0 : job.action == .refund ? -cents : cents
      guard trouble != .doubt else { return }
      let answer = Answer(
        .approved, responseCode: .empty, authorizationCode: .empty, text: .empty,
        approvedAmount: .empty)
      try clerk.it.answer(answer, step: number)
    case .ended: shown.append((clerk.it.ending.kind, clerk.it.ending.reason))
    case .pausing(let milliseconds): pauses.append(milliseconds)
    default: break
    }
  }

  private func store(_ job: Clerk.Job) {
    let index = history.firstIndex { $0.idempotencyKey == job.idempotencyKey } ?? history.count
    let payment = PastPayment(id: UInt64(index + 1), kind: clerk.it.ending.kind)
    var booking = Booking(
      payment, job.action == .reversal ? .attempt : job.action, amount: job.amount)
    (booking.reason, booking.hasFollowUps) = (clerk.it.ending.reason, true)
    booking.idempotencyKey = job.idempotencyKey
    if job.action == .reversal {
      booking.kind = history[index].kind
    } else {
      booking.originalID = job.originalID
    }
    history.replaceSubrange(index..<min(index + 1, history.count), with: [booking])
  }
}

@Suite struct ClerkTests {
  @Test func refundsNeverAddUpToMoreThanWasTaken() throws {
    let office = Office()
    try office.add(.approved)
    #expect(try office.ask(.refund, cents: 2000) == nil && office.takings == 3000)
    #expect(try office.ask(.refund, cents: 3001) == .tooMuch)
    #expect(try office.ask(.refund) == nil && office.takings == 0)
    #expect(try office.ask(.refund, cents: 1) == .tooMuch && office.history.count == 3)
  }

  @Test func aHoldIsCompletedOrReleasedOnce() throws {
    let office = Office()
    let (first, second) = (try office.add(.approved, .hold), try office.add(.approved, .hold))
    #expect(try office.ask(.refund, of: first) == .nothingTaken && office.takings == 0)
    #expect(try office.ask(.completion, of: first, cents: 5001) == .tooMuch)
    #expect(try office.ask(.completion, of: first, cents: 3120) == nil && office.takings == 3120)
    #expect(try office.ask(.completion, of: first, cents: 1) == .noOpenHold)
    #expect(try office.ask(.reversal, of: first) == .noOpenHold)
    #expect(try office.ask(.refund, of: first, cents: 3121) == .tooMuch)
    #expect(try office.ask(.reversal, of: second) == .reversed)
    #expect(try office.ask(.completion, of: second) == .noOpenHold && office.takings == 3120)
  }

  @Test func otherFollowUpsAreRefusedByName() throws {
    let office = Office()
    try office.add(.approved)
    #expect(try office.ask(.completion) == .noOpenHold)
    #expect(try office.ask(.reversal) == .noOpenHold)
    #expect(try office.ask(.refund, of: office.add(.declined)) == .nothingTaken)
    #expect(try office.ask(.refund, of: 9) == .noSuchPayment)
    office.history[0].hasFollowUps = false
    #expect(try office.ask(.refund) == .noFollowUps && office.ledger == ["K1": 5000])
    office.history[0].reason = .trial
    #expect(try office.ask(.refund) == .trial && office.ledger == ["K1": 5000])
  }

  @Test func askingAgainDoesNotRefundTwice() throws {
    let office = Office()
    try office.add(.approved)
    // The answer is lost, and then every write fails.
    office.troubles = Dictionary(uniqueKeysWithValues: (3...99).map { ($0, .doubt) })
    #expect(try office.ask(.refund, cents: 1000) == .acquirerLate)
    office.troubles = [:]
    #expect(try office.ask(.refund, cents: 1000) == .unresolved)
    #expect(office.takings == 4000 && office.ledger.values.sorted() == [-1000, 5000])
  }

  @Test func aReversalIsRepeatedWithGrowingPauses() throws {
    let office = Office()
    try office.add(.unknown)
    office.isReachable = false
    try office.catchUp()
    #expect(office.pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 300].map { 1000 * $0 })
    #expect(office.history[0].reason == .reversing && office.history[0].payment.kind == .unknown)
    office.isReachable = true
    try office.catchUp()
    #expect(office.history[0].payment.kind == .notCharged && office.pauses.isEmpty)
  }

  @Test func whatATillMayHaveInHandOrCannotBeReversedIsLeftAlone() throws {
    let office = Office()
    try office.add(nil)
    try office.add(.unknown)
    office.history[1].hasFollowUps = false
    try office.catchUp()
    #expect(office.shown.isEmpty)
    office.history[0].age = 600
    try office.catchUp()
    #expect(office.history.map(\.payment.kind) == [.notCharged, .unknown])
  }

  @Test func troubleAtAnyTwoStepsLeavesTheBooksEqual() throws {
    for first in 1...30 {
      for (gap, one, other) in (0...4).flatMap({ gap in
        Office.Trouble.allCases.flatMap { one in Office.Trouble.allCases.map { (gap, one, $0) } }
      }) {
        let office = Office()
        office.troubles[first + gap] = other
        office.troubles[first] = one
        let hold = try office.add(.approved, .hold)
        try office.add(.unknown)
        for (action, cents) in [(Action.completion, 3000), (.refund, 2000), (.refund, 2000)] {
          try office.ask(action, of: hold, cents: cents)
          let note = Comment(rawValue: "\(office.troubles)")
          #expect(office.takings == office.ledger.values.reduce(0, +) && office.takings >= 0, note)
          #expect(office.history.allSatisfy { ![nil, .unknown].contains($0.payment.kind) }, note)
          // A refund that was shown as declined stays so.
          if office.shown.first?.kind == .declined {
            #expect(office.history.last?.payment.kind == .declined, note)
          }
        }
      }
    }
  }

  @Test(arguments: [(Outcome.Kind.approved, 6000, 1000), (.partial, 5500, 500), (.declined, 0, 0)])
  func aPartialApprovalPaysForTheGoodsBeforeTheTip(kind: Outcome.Kind, taken: Int64, tip: UInt64) {
    var booking = Booking(PastPayment(id: 1, kind: kind), .attempt, amount: euros(cents: 6000))
    (booking.tip, booking.partialUnits) = (1000, 5500)
    #expect(booking.takings == taken && booking.tipTaken == tip)
  }
}
