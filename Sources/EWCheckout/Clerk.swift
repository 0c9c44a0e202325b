import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// Carries out what follows a sale: completions, refunds and reversals. It uses no sound.
///
/// - Each is stored before the acquirer is asked.
/// - An open booking, whose outcome is pending or unknown, is sent again with the same idempotency
///   key until the acquirer answers clearly. Each pass over the open bookings is a round, and the
///   pause between rounds grows. The history is the only queue, so a restart loses nothing.
///
/// The host's calls only record its replies. The state machine advances in `poll`.
public struct Clerk: ~Copyable {
  private enum Stage {
    case idle, starting, checking
    case reserving, asking, recording
    /// About to look for the next booking that is open.
    case turning
    case scanning, pausing
  }

  /// The booking that is being worked on.
  public struct Job {
    public let action: Action
    public let amount: Money
    public let idempotencyKey: Text<32>
    /// The id of the attempt that this follows.
    public let originalID: UInt64
    /// 0 for a new booking.
    public let bookingID: UInt64
    public let isTrial: Bool
    /// Whether the history already records it as under way.
    let isStored: Bool
  }

  /// Milliseconds between rounds. The pause doubles from the first to the longest.
  private static var firstPause: UInt32 { 1000 }
  private static var longestPause: UInt32 { 300_000 }
  /// Seconds after which a pending attempt counts as abandoned, and may be reversed. A till gives
  /// up after half this time, even if it was stalled, so it cannot still be working on the attempt.
  static var abandoned: UInt32 { 600 }

  public private(set) var question = Question()
  public private(set) var ending: Ending
  public private(set) var job: Job?
  public private(set) var number: KeptNumber
  private var followUp: FollowUp?
  private var newKey = Text<32>()
  private var acquirer = Order.longestAcquirer
  private var stage = Stage.idle
  /// A round takes the open bookings in the order of their ids. This is the last that it took.
  private var cursor: UInt64 = 0
  private var needsAnotherRound = false
  private var pause = Self.firstPause

  public init(textCapacity: Int, in arena: inout Arena) {
    ending = Ending(textCapacity: textCapacity, in: &arena)
    number = KeptNumber(in: &arena)
  }

  /// The attempt that the latest step is about, or 0.
  public var originalID: UInt64 { followUp?.originalID ?? job?.originalID ?? 0 }
  /// The current job's booking, or the open booking that blocks a follow-up.
  public var pastID: UInt64 { job?.bookingID ?? followUp?.openID ?? 0 }
  public var action: Action { followUp?.action ?? job?.action ?? .attempt }

  /// Begins a follow-up, and then a round. `acquirer` is the milliseconds to wait for each answer.
  public mutating func start(_ followUp: FollowUp, fresh: Freshness, acquirer: UInt32)
    throws(Failure)
  {
    guard stage == .idle || stage == .pausing else { throw .order }
    try catchUp(acquirer: acquirer)
    (self.followUp, stage) = (followUp, .starting)
    newKey = try withBuffer(Bytes<48>.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      writer.add(wide: fresh.counter, width: 8)
      writer.add(wide: followUp.originalID, width: 8)
      writer.add(fresh.entropy.span)
      var digits = ByteWriter(buffer)
      digits.add(hexadecimalEndOf: SHA256.hash(buffer.span), bytes: 16)
      return try Text(digits.written)
    }
  }

  /// Begins a round, at once or after the one that is under way.
  public mutating func catchUp(acquirer: UInt32) throws(Failure) {
    guard acquirer > 0, acquirer <= Order.longestAcquirer else { throw .argument }
    (self.acquirer, pause) = (acquirer, Self.firstPause)
    if stage == .idle || stage == .pausing { beginRound() } else { needsAnotherRound = true }
  }

  public mutating func recall(_ booking: Booking, step: UInt32) throws(Failure) {
    guard stage == .checking || stage == .scanning, question.isOpen(step) else { throw .order }
    followUp?.note(booking)
    let id = booking.payment.id
    guard stage == .scanning, booking.payment.isOpen, booking.hasFollowUps, id > cursor,
      id < job?.bookingID ?? .max
    else { return }
    let isAttempt = booking.action == .attempt
    if isAttempt, booking.payment.kind == nil, booking.age < Int64(bitPattern: Self.abandoned.wide)
    {
      needsAnotherRound = true
      return
    }
    job = Job(
      action: isAttempt ? .reversal : booking.action, amount: booking.amount,
      idempotencyKey: booking.idempotencyKey, originalID: isAttempt ? id : booking.originalID,
      bookingID: id, isTrial: false, isStored: !isAttempt || booking.reason == .reversing)
    number.keep(record: booking.record)
  }

  public mutating func reply(_ yes: Bool, step: UInt32) throws(Failure) {
    switch stage {
    case .checking, .scanning, .reserving, .recording: break
    case .asking where !yes: break
    default: throw .order
    }
    try question.close(step, with: yes)
  }

  public mutating func answer(_ answer: Answer, step: UInt32) throws(Failure) {
    guard stage == .asking, let job else { throw .order }
    try question.close(step, with: true)
    guard job.action == .reversal else {
      return ending.set(answer, asked: job.amount, allowsPartial: false, hiding: nil)
    }
    // Only an approval says that the attempt is undone, or will never be carried out.
    if answer.kind == .approved {
      ending.set(.reversed)
    } else {
      ending.set(.reversing, details: answer.text, hiding: number.card)
    }
  }

  public mutating func poll(now: UInt32) -> Step? {
    guard let step = advance(now) else { return nil }
    question.ask(now: now)
    return step
  }

  private mutating func advance(_ now: UInt32) -> Step? {
    switch stage {
    case .idle: return nil
    case .starting: return enter(.checking, .recall)
    case .checking: return question.reply.flatMap { check(isRead: $0) }
    case .reserving:
      guard let isStored = question.reply else { return nil }
      return isStored ? ask() : giveUp()
    case .asking:
      if question.reply == true { return record(nil) }
      guard question.reply == false || question.age(now: now) >= acquirer else { return nil }
      if job?.action == .reversal { return record(.reversing) }
      // Only a new booking can end as "not sent". For a retry, an earlier try may have arrived.
      return record(question.reply == false && job?.bookingID == 0 ? .notSent : .acquirerLate)
    case .recording:
      guard let isStored = question.reply else { return nil }
      // The write failed, so the history may still show the booking as open, and a later round will
      // then send it. An acquirer that has answered just repeats its answer. But a request that was
      // never sent may yet be carried out, so it must not be reported as "no money moved".
      if !isStored, ending.reason == .notSent || ending.reason == .tillUnrecorded {
        ending.set(.outcomeUnrecorded)
      }
      return end(isStored: isStored)
    case .turning:
      (job, followUp) = (nil, nil)
      ending.clear()
      return enter(.scanning, .recall)
    case .scanning: return question.reply.flatMap { takeNext(isRead: $0) }
    case .pausing:
      guard question.age(now: now) >= pause else { return nil }
      pause = min(2 * pause, Self.longestPause)
      beginRound()
      return advance(now)
    }
  }

  private mutating func beginRound() {
    (stage, cursor, needsAnotherRound, job) = (.turning, 0, false, nil)
    ending.clear()
  }

  private mutating func check(isRead: Bool) -> Step? {
    guard let followUp else { return nil }
    switch isRead ? followUp.verdict : .refused(.historyUnread) {
    case .refused(let reason):
      ending.set(reason)
      return end(isStored: true)
    case .allowed(let amount):
      guard let original = followUp.original else { return nil }
      let isReversal = followUp.action == .reversal
      job = Job(
        action: followUp.action, amount: amount,
        idempotencyKey: isReversal ? original.idempotencyKey : newKey,
        originalID: followUp.originalID, bookingID: isReversal ? followUp.originalID : 0,
        isTrial: original.reason == .trial, isStored: false)
      return job?.isTrial == true ? record(isReversal ? .reversed : .trial) : reserve()
    }
  }

  private mutating func takeNext(isRead: Bool) -> Step? {
    if isRead, let job {
      cursor = job.bookingID
      return job.isStored ? ask() : reserve()
    }
    job = nil
    number.erase()
    guard isRead, !needsAnotherRound else { return enter(.pausing, .pausing(milliseconds: pause)) }
    return enter(.idle, .finished)
  }

  private mutating func reserve() -> Step {
    if job?.action == .reversal { ending.set(.reversing) }
    return enter(.reserving, .store)
  }

  private mutating func ask() -> Step { enter(.asking, .followUp(milliseconds: acquirer)) }

  /// Handles a failure to store the job. The write may have reached the disk anyway, and a later
  /// round would then carry the job out. So a new booking is closed with a second write.
  private mutating func giveUp() -> Step {
    guard job?.bookingID == 0 else { return end(isStored: false) }
    return record(.tillUnrecorded)
  }

  /// `reason` is nil if the ending is set already.
  private mutating func record(_ reason: Reason?) -> Step {
    if let reason { ending.set(reason) }
    if ending.kind != .unknown { number.erase() }
    return enter(.recording, .store)
  }

  private mutating func end(isStored: Bool) -> Step {
    ending.isUnstored = !isStored
    if !isStored || ending.kind == .unknown {
      needsAnotherRound = true
      // The acquirer has just failed to answer, so skip this round's bookings and pause first.
      if followUp != nil { cursor = .max }
    }
    number.erase()
    return enter(.turning, .ended)
  }

  private mutating func enter(_ next: Stage, _ step: Step) -> Step {
    stage = next
    return step
  }
}
