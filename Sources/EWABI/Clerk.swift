// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCheckout
import EWCrypto
import EWExchange
import EWPayment
import EWTypes

/// `ew_clerk *` in C.
public typealias ClerkHandle = OpaquePointer

/// A clerk, with the structs that its steps point to.
private struct Desk: Resident, ~Copyable {
  static var tag: UInt { 0x4557_434B }

  var clerk: Clerk
  let details: Region<StepDetails>
  let textCapacity: Int

  init(textCapacity: Int, in arena: inout Arena) {
    clerk = Clerk(textCapacity: textCapacity, in: &arena)
    details = arena.take(1)
    self.textCapacity = textCapacity
  }

  static func size(textCapacity: Int) -> Int {
    Object.size { Desk(textCapacity: textCapacity, in: &$0) }
  }
}

/// Sets `*size` to the bytes of memory that a clerk needs. `textBytes` is as for ew_till_size().
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_clerk_size")
public func ew_clerk_size(_ textBytes: UInt32, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    try output(size, clearedTo: 0).pointee = Desk.size(textCapacity: textCapacity(textBytes))
  }
}

/// Sets up a clerk in `memory`, and sets `*clerk` to it. It works on a till's history and needs no
/// sound. Only one clerk at a time may use a history, but a till may run beside it.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_ARGUMENT.
@_cdecl("ew_clerk_init")
public func ew_clerk_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ textBytes: UInt32,
  _ clerk: UnsafeMutablePointer<ClerkHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let (clerk, capacity) = (try output(clerk, clearedTo: nil), try textCapacity(textBytes))
    clerk.pointee = try Object.create(in: memory, size) { Desk(textCapacity: capacity, in: &$0) }
      .handle
  }
}

/// Begins to settle everything that is open: the clerk reverses unknown attempts, and repeats
/// completions and refunds that have had no clear answer. Call it after a restart, and whenever a
/// sale ends unknown.
///
/// To request a completion, a refund or the release of a hold, pass a `followUp`, and a `fresh`
/// from which its idempotency key is made. The clerk carries that out first. Otherwise pass null
/// for both. `acquirerMs` is as in ew_sale.
///
/// Errors: EW_ERROR_ORDER for a follow-up, unless the clerk is new, pausing or finished;
/// EW_ERROR_ARGUMENT, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY.
@_cdecl("ew_clerk_start")
public func ew_clerk_start(
  _ clerk: ClerkHandle?, _ followUp: UnsafePointer<ew_follow_up>?,
  _ fresh: UnsafePointer<ew_fresh>?, _ acquirerMs: UInt32
) -> Int32 {
  result { () throws(Failure) in
    let (desk, acquirer) = (try Object<Desk>(clerk).state, acquirerTime(acquirerMs))
    guard followUp != nil else { return try desk.pointee.clerk.catchUp(acquirer: acquirer) }
    let given = try sizedInput(followUp).pointee
    guard let action = Action(rawValue: given.action) else { throw .argument }
    try desk.pointee.clerk.start(
      FollowUp(action, of: given.original_id, amount: Money?(ifAny: given.amount)),
      fresh: Freshness(fresh), acquirer: acquirer)
  }
}

/// Does the clerk's work, and returns its next step. Call it until EW_STEP_NONE after each reply,
/// and a few times a second while it waits. `nowMs` is as for ew_till_poll().
///
/// These steps are questions, which you answer with ew_clerk_reply() unless another call is named.
/// Any later step withdraws the open question.
///
///   EW_STEP_RECALL     Give ew_clerk_recall() the payment `original_id` and its follow-ups. If
///                      `original_id` is 0, give it every payment and follow-up that is pending or
///                      unknown. Then reply 1, or 0 if they could not be read.
///   EW_STEP_STORE      Store the follow-up and its `status`, replacing any with the same
///                      `idempotency_key`. A completion or a refund is a row of its own. A reversal
///                      has its attempt's key, and changes only that row's `status`, `text` and
///                      `record`. Reply 1 once it is safe from a power cut, or else 0.
///   EW_STEP_FOLLOW_UP  Send the `action`, the `amount` and the `idempotency_key` to the acquirer
///                      that took the payment `original_id`, and never to another. A reversal has a
///                      `card` with no security code, if you kept its `record`. Call
///                      ew_clerk_answer() within `wait_ms`. Reply 0 only if nothing was sent.
///
/// These steps need no reply.
///
///   EW_STEP_ENDED     One try has ended with this `status`. If you passed a follow-up to
///                     ew_clerk_start(), the first such step is about it.
///   EW_STEP_PAUSING   Some payments are still open, and will be tried again after `wait_ms`. It is
///                     safe to stop here or at any other step: the next start continues from the
///                     history.
///   EW_STEP_FINISHED  Nothing is open.
@_cdecl("ew_clerk_poll")
public func ew_clerk_poll(
  _ clerk: ClerkHandle?, _ nowMs: UInt32, _ step: UnsafeMutablePointer<ew_step>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let desk = try Object<Desk>(clerk).state
    let report = try StepReport(to: step, details: desk.pointee.details)
    return report.add(desk.pointee.clerk.poll(now: nowMs), of: &desk.pointee.clerk)
  }
}

extension StepReport {
  /// Returns the step's kind. The clerk is `inout` only so that it is not copied.
  fileprivate func add(_ next: Step?, of clerk: inout Clerk) -> Int32 {
    guard let next else { return EW_STEP_NONE }
    (step.pointee.original_id, step.pointee.past_id) = (clerk.originalID, clerk.pastID)
    step.pointee.action = clerk.action.rawValue
    if let job = clerk.job {
      add(job.amount)
      job.idempotencyKey.withBytes { add(idempotencyKey: $0) }
      step.pointee.has_follow_ups = job.isTrial ? 0 : 1
    }
    add(clerk.ending)
    if case .store = next { add(record: clerk.number.record) }
    if case .followUp = next, let card = clerk.number.card { add(card) }
    return add(next, clerk.question)
  }
}

/// Hands over one stored payment or follow-up for EW_STEP_RECALL, whose `number` is `step`.
///
/// The clerk leaves a pending payment alone for its first ten minutes, because a till may still be
/// working on it. If you know that the till has stopped, as after a restart, give its status as
/// unknown.
///
/// Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT, EW_ERROR_AMOUNT,
/// EW_ERROR_CURRENCY, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_clerk_recall")
public func ew_clerk_recall(
  _ clerk: ClerkHandle?, _ step: UInt32, _ past: UnsafePointer<ew_past_payment>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Object<Desk>(clerk).state.pointee.clerk.recall(Booking(past), step: step)
  }
}

/// Replies to a question, as ew_till_reply() does.
@_cdecl("ew_clerk_reply")
public func ew_clerk_reply(_ clerk: ClerkHandle?, _ step: UInt32, _ yes: UInt32) -> Int32 {
  result { () throws(Failure) in
    guard yes <= 1 else { throw .argument }
    try Object<Desk>(clerk).state.pointee.clerk.reply(yes == 1, step: step)
  }
}

/// Answers EW_STEP_FOLLOW_UP with the acquirer's response, as ew_till_answer() does. Report a
/// reversal as approved only if the acquirer has undone the attempt, or will decline it should it
/// still arrive.
@_cdecl("ew_clerk_answer")
public func ew_clerk_answer(
  _ clerk: ClerkHandle?, _ step: UInt32, _ answer: UnsafePointer<ew_answer>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Object<Desk>(clerk).state.pointee.clerk.answer(Answer(answer), step: step)
  }
}

/// Overwrites all of the clerk's memory, which is then no longer an object.
@_cdecl("ew_clerk_wipe")
public func ew_clerk_wipe(_ clerk: ClerkHandle?) -> Int32 {
  result { () throws(Failure) in
    let capacity = try Object<Desk>(clerk).state.pointee.textCapacity
    wipe(try bytes(UnsafeRawPointer(clerk), Desk.size(textCapacity: capacity)))
  }
}

/// Sets `*units` to what a stored payment or follow-up adds to the takings, in its minor unit, and
/// `*tip` to the part of that which is a tip. A refund is negative. A hold counts as 0, and its
/// completion counts in full. A partial approval pays for the goods before the tip.
///
/// Errors: those of ew_clerk_recall().
@_cdecl("ew_takings")
public func ew_takings(
  _ past: UnsafePointer<ew_past_payment>?, _ units: UnsafeMutablePointer<Int64>?,
  _ tip: UnsafeMutablePointer<Int64>?
) -> Int32 {
  result { () throws(Failure) in
    let (units, tip) = (try output(units, clearedTo: 0), try output(tip, clearedTo: 0))
    let booking = try Booking(past)
    (units.pointee, tip.pointee) = (booking.takings, Int64(bitPattern: booking.tipTaken))
  }
}

extension Booking {
  fileprivate init(_ pointer: UnsafePointer<ew_past_payment>?) throws(Failure) {
    let given = try sizedInput(pointer)
    let past = given.pointee
    guard let action = Action(rawValue: past.action), action != .reversal,
      let kind = Sale.Kind(rawValue: past.kind), past.has_follow_ups <= 1,
      (action == .attempt) == (past.original_id == 0)
    else { throw .argument }
    try self.init(PastPayment(given), action, amount: Money(past.amount))
    (self.kind, originalID, age) = (kind, past.original_id, past.age_seconds)
    (reason, hasFollowUps) = (Reason(rawValue: past.reason), past.has_follow_ups == 1)
    tip = try Money?(ifAny: past.tip)?.units ?? 0
    if payment.kind == .partial { partialUnits = try Money(past.approved).units }
    guard partialUnits < amount.units else { throw .amount }
    if hasFollowUps || past.idempotency_key != nil {
      idempotencyKey = try Text(string(past.idempotency_key))
    }
    record = try bytes(past.record, past.record_length)
  }
}
