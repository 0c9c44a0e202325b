import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// The merchant's rules for a sale, built on a `Terminal`.
///
/// - The acquirer is asked only once the payment is stored as pending, so a power cut leaves a
///   trace of every charge.
/// - The history is read again after that write. Of two tills that take the same sale at once, at
///   least one then sees the other's payment.
/// - The wallet is told the outcome only after the host has tried to store it. If the acquirer
///   takes reversals, an approval that could not be stored becomes unknown, because a clerk will
///   reverse the pending payment.
///
/// The host's calls only record its replies. The state machine advances in `poll`.
public struct Till: ~Copyable {
  private enum Stage {
    case idle, starting, screening, offering
    // From here until `lingering`, there is a card.
    case confirming, reserving, rescreening, authorizing, recording
    case lingering, quiet
  }

  public var terminal: Terminal
  public private(set) var question = Question()
  public private(set) var ending: Ending
  /// Whether the terminal's offer and label are this sale's.
  public private(set) var hasOffer = false
  /// Each is a single element, kept in the arena so that it is not copied to the stack.
  public let orders: Region<Order>
  public let cards: Region<Card>
  private var number: KeptNumber
  private var fresh = Freshness(entropy: Bytes<32>(repeating: 0), counter: 0)
  private var stage = Stage.idle
  private var repeats = Repeats(excusingOwn: false)
  private var lull = Lull()
  private var cardCameAt: UInt32 = 0
  private var isStopping = false

  /// `textCapacity` is the bytes of an acquirer's text that are kept for the history.
  public init(textCapacity: Int, in arena: inout Arena) {
    terminal = Terminal(decidesWhenOverdue: false, in: &arena)
    ending = Ending(textCapacity: textCapacity, in: &arena)
    (orders, cards) = (arena.take(1), arena.take(1))
    number = KeptNumber(in: &arena)
  }

  /// The earlier payment that kept the sale from being offered, or 0.
  public var blockingID: UInt64 { hasOffer ? 0 : repeats.objection?.id ?? 0 }

  /// The acquirer may approve less than is asked only if both it and the payer are ready for that.
  public var allowsPartial: Bool {
    orders[0].abilities.partialApprovals && terminal.welcomesPartial
  }

  /// Begins a sale, in place of any that has no card yet.
  public mutating func start(
    _ order: Order, fresh: Freshness, on channel: inout some Channel & ~Copyable
  ) throws(Failure) {
    switch stage {
    case .confirming, .reserving, .rescreening, .authorizing, .recording: throw .order
    default: try terminal.service.check(order.terms, fresh: fresh, on: &channel)
    }
    try terminal.check(order.sale)
    try? terminal.service.cancel(on: &channel)
    terminal.takesTokens = order.abilities.tokens
    orders.base.initialize(to: order)
    ending.clear()
    (self.fresh, stage, hasOffer, isStopping) = (fresh, .starting, false, false)
  }

  /// The card's number to store with the attempt. It is empty unless the attempt is pending or
  /// unknown.
  public var numberToKeep: Region<UInt8> {
    ending.kind == nil || ending.kind == .unknown ? number.record : .empty
  }

  /// Cancels the offer, declines the card, or gives up on the acquirer.
  public mutating func stop() { isStopping = true }

  public mutating func recall(_ past: PastPayment, _ action: Action = .attempt, step: UInt32)
    throws(Failure)
  {
    guard stage == .screening || stage == .rescreening, question.isOpen(step) else { throw .order }
    if action == .attempt { repeats.note(past) }
  }

  public mutating func reply(_ yes: Bool, step: UInt32) throws(Failure) {
    switch stage {
    case .screening, .confirming, .reserving, .rescreening, .recording: break
    case .authorizing where !yes: break
    default: throw .order
    }
    try question.close(step, with: yes)
  }

  public mutating func answer(_ answer: Answer, step: UInt32) throws(Failure) {
    guard stage == .authorizing, let total = terminal.total else { throw .order }
    try question.close(step, with: true)
    ending.set(answer, asked: total, allowsPartial: allowsPartial, hiding: cards[0])
  }

  public mutating func poll(now: UInt32, on channel: inout some Channel & ~Copyable) -> Step? {
    guard let step = advance(now, on: &channel) ?? listen(now, on: &channel) else { return nil }
    // `agree` does not advance the step number, so any other open question stays open.
    if case .agree = step {} else { question.ask(now: now) }
    return step
  }

  @inline(never)
  private mutating func advance(_ now: UInt32, on channel: inout some Channel & ~Copyable) -> Step?
  {
    switch stage {
    case .idle: return nil
    case .starting: return screen(in: .screening)
    case .screening: return offer(on: &channel)
    case .offering:
      guard isStopping else { return nil }
      try? terminal.service.cancel(on: &channel)
      return endWithoutCard(.cancelled)
    case .confirming:
      if question.age(now: now) >= orders[0].cashier { return record(.cashierLate) }
      if isStopping { return record(.cashierDeclined) }
      guard let isConfirmed = question.reply else { return nil }
      return isConfirmed ? enter(.reserving, .store) : record(.cashierDeclined)
    case .reserving:
      guard let isStored = question.reply else { return nil }
      return isStored ? screen(in: .rescreening) : record(.tillUnrecorded)
    case .rescreening: return authorize(now)
    case .authorizing:
      // After so long a stall, a clerk may be about to reverse the attempt.
      let isAbandoned = now &- cardCameAt >= 1000 * Clerk.abandoned / 2
      if isAbandoned, orders[0].isReversible { return record(.acquirerLate) }
      if let isAnswered = question.reply { return record(isAnswered ? nil : .notSent) }
      if isStopping { return record(.tillStopped) }
      let isLate = question.age(now: now) >= orders[0].acquirer
      return isLate || now &- cardCameAt >= Timing.decision ? record(.acquirerLate) : nil
    case .recording:
      guard let isStored = question.reply else { return nil }
      if !isStored, ending.kind?.isApproved == true, orders[0].isReversible {
        return record(.outcomeUnrecorded)
      }
      ending.isUnstored = !isStored
      number.erase()
      tellWallet()
      lull.begin(needing: Lull.afterAnswer)
      return enter(.lingering, .ended)
    case .lingering:
      return lull.isLongEnough || terminal.service.isIdle ? enter(.quiet, .quiet) : nil
    case .quiet: return terminal.service.isIdle ? enter(.idle, .finished) : nil
    }
  }

  @inline(never)
  private mutating func listen(_ now: UInt32, on channel: inout some Channel & ~Copyable) -> Step? {
    guard stage != .idle else { return nil }
    while let event = terminal.poll(now: now, on: &channel) {
      if let step = hear(event, now) { return step }
    }
    lull.advance(
      to: now, damagedFrames: terminal.service.damagedFrames, silent: orders[0].terms.isSilent,
      on: &channel)
    return nil
  }

  @inline(never)
  private mutating func hear(_ event: Terminal.Event, _ now: UInt32) -> Step? {
    if case .keyNeeded(let key) = event { return .agree(key) }
    guard stage == .offering else { return nil }
    switch event {
    case .offering: return .offer
    case .expired: return endWithoutCard(.nobodyPaid)
    case .authorize(let card):
      cards.base.initialize(to: card)
      cardCameAt = now
      if orders[0].isReversible { number.keep(card) }
      guard orders[0].asksCashier else { return enter(.reserving, .store) }
      return enter(.confirming, .confirm(milliseconds: orders[0].cashier))
    case .outcome(let refusal):
      ending.set(refusal)
      return record(nil)
    case .keyNeeded, .finished: return nil
    }
  }

  private mutating func screen(in next: Stage) -> Step {
    repeats = Repeats(excusingOwn: next == .rescreening)
    return enter(next, .recall)
  }

  private mutating func offer(on channel: inout some Channel & ~Copyable) -> Step? {
    guard isStopping || question.reply != nil else { return nil }
    defer { wipe(&fresh.entropy) }
    if isStopping { return endWithoutCard(.cancelled) }
    if let reason = repeats.objection?.reason { return endWithoutCard(reason) }
    guard question.reply == true else { return endWithoutCard(.historyUnread) }
    // `start` has ruled out every error but one: the terminal itself last approved this sale.
    do { try terminal.charge(orders[0].sale, orders[0].terms, fresh: fresh, on: &channel) } catch {
      return endWithoutCard(.alreadyPaid)
    }
    (stage, hasOffer) = (.offering, true)
    return nil
  }

  private mutating func authorize(_ now: UInt32) -> Step? {
    guard let isRead = question.reply else { return nil }
    guard isRead else { return record(.tillUnrecorded) }
    if repeats.objection != nil { return record(.repeated) }
    if isStopping { return record(.cashierDeclined) }
    guard let time = orders[0].acquirerTime(after: now &- cardCameAt) else {
      return record(.tillSlow)
    }
    if orders[0].acquirer == 0 { return record(.trial) }
    return enter(.authorizing, .authorize(milliseconds: time))
  }

  /// `reason` is nil if the ending is set already.
  @inline(never)
  private mutating func record(_ reason: Reason?) -> Step {
    if let reason { ending.set(reason) }
    wipe(&cards[0])
    return enter(.recording, .store)
  }

  /// Seals the ending for the wallet. That fails if the terminal has already declined the card
  /// itself, or if the host took so long that the wallet has given up. The ending stands either
  /// way.
  @inline(never)
  private mutating func tellWallet() {
    withBuffer(Bytes<96>.self) { buffer in
      let isApproved = ending.kind?.isApproved == true
      try? terminal.answer(ending.writtenForTheAir(to: buffer), isApproved: isApproved)
    }
  }

  @inline(never)
  private mutating func endWithoutCard(_ reason: Reason) -> Step {
    ending.set(reason)
    lull.begin(needing: hasOffer ? Lull.afterOffer : 0)
    return enter(.lingering, .ended)
  }

  private mutating func enter(_ next: Stage, _ step: Step) -> Step {
    stage = next
    return step
  }
}
