// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCheckout
import EWExchange
import EWLink
import EWPayment
import EWTypes

/// `ew_till *` in C.
public typealias TillHandle = OpaquePointer

extension Till: Side {
  typealias Kept = StepDetails
  static var tag: UInt { 0x4557_5449 }
}

/// Sets `*size` to the bytes of memory that a till needs, not counting its link. `textBytes` is how
/// much of an acquirer's text to keep for the history, up to EW_MAX_TEXT. With 0, the till keeps
/// only the 84 bytes that it sends to the wallet.
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_till_size")
public func ew_till_size(_ textBytes: UInt32, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let (size, capacity) = (try output(size, clearedTo: 0), try textCapacity(textBytes))
    size.pointee = Party.size { Till(textCapacity: capacity, in: &$0) }
  }
}

/// Sets up a till in `memory`, and sets `*till` to it. The till keeps a pointer to `link`.
///
/// Errors: those of ew_terminal_init(), and EW_ERROR_ARGUMENT.
@_cdecl("ew_till_init")
public func ew_till_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?,
  _ credentials: UnsafePointer<ew_credentials>?, _ textBytes: UInt32,
  _ till: UnsafeMutablePointer<TillHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    let capacity = try textCapacity(textBytes)
    try Party.initialize(
      memory, size, link: link, PaymentApplication.capacity, into: till,
      make: { Till(textCapacity: capacity, in: &$0) },
      adopt: { till throws(Failure) in try till.terminal.adopt(Credentials(credentials)) })
  }
}

/// Begins a sale, and cancels any earlier one that has not yet received a card. To offer a sale
/// again, for example after a decline, start it with the same id and a new `fresh`.
///
/// Errors: EW_ERROR_ORDER from the arrival of a card until EW_STEP_ENDED, EW_ERROR_COUNTER,
/// EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY, EW_ERROR_TEXT,
/// EW_ERROR_TEXT_TOO_LONG, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_OFFER_TOO_LONG,
/// EW_ERROR_ARGUMENT for a field out of range or a hold without EW_TAKES_FOLLOW_UPS, and
/// EW_ERROR_PROFILE if the link has no profile in the band that the terms ask for.
@_cdecl("ew_till_start")
public func ew_till_start(
  _ till: TillHandle?, _ sale: UnsafePointer<ew_sale>?, _ terms: UnsafePointer<ew_terms>?,
  _ fresh: UnsafePointer<ew_fresh>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Till>.with(till) { till, link throws(Failure) in
      var given = try sizedInput(sale).pointee
      guard given.asks_cashier <= 1, given.is_trial <= 1, given.takes < 2 * EW_TAKES_FOLLOW_UPS,
        let kind = Sale.Kind(rawValue: given.kind)
      else { throw .argument }
      let (amount, tipLimit) = (try Money(&given.amount), try Money?(ifAny: given.tip_limit))
      guard tipLimit == nil || tipLimit?.currency == amount.currency else { throw .currency }
      let order = try Order(
        amount: amount, id: string(given.id, limit: 65), kind: kind, tipLimit: tipLimit?.units ?? 0,
        Terms(terms, pace: .sparse), asksCashier: given.asks_cashier == 1,
        acquirer: given.is_trial == 1 ? 0 : acquirerTime(given.acquirer_ms),
        abilities: Order.Abilities(
          tokens: given.takes & EW_TAKES_TOKENS != 0,
          partialApprovals: given.takes & EW_TAKES_PARTIAL != 0,
          followUps: given.takes & EW_TAKES_FOLLOW_UPS != 0))
      try till.start(order, fresh: Freshness(fresh), on: &link)
    }
  }
}

/// Does the till's work, and returns its next step. Call it until EW_STEP_NONE after each block of
/// sound and after each reply, and keep calling it while a question is open. `nowMs` is any
/// monotonic clock in milliseconds, read afresh for each call; it may wrap.
///
/// These steps are questions, which you answer with ew_till_reply() unless another call is named.
/// Any later step except EW_STEP_AGREE withdraws the open question.
///
///   EW_STEP_RECALL     Give ew_till_recall() every stored payment with this `sale_id`. Then reply
///                      1, or 0 if they could not be read.
///   EW_STEP_CONFIRM    Only if the sale has `asks_cashier`. Ask the cashier whether to charge the
///                      card with this `label`, and reply within `wait_ms`.
///   EW_STEP_STORE      Store the payment and its `status`, replacing any with the same
///                      `idempotency_key`. Reply 1 once it is safe from a power cut, or else 0. A
///                      `record` holds the card's number for a reversal: store it encrypted or not
///                      at all, and erase it when a later EW_STEP_STORE has none.
///   EW_STEP_AUTHORIZE  Send the `card` with any `emv`, the `amount`, its `kind`, `allows_partial`
///                      and the `idempotency_key` to the acquirer, and call ew_till_answer() within
///                      `wait_ms`. The next poll wipes the card. A reply of 0 declines the sale, so
///                      give that only if nothing was sent.
///   EW_STEP_AGREE      Only with a secure element: see ew_till_agree().
///
/// These steps need no reply.
///
///   EW_STEP_OFFER     Show the `check_code`. If `certificate_days` is not 0, warn that the
///                     certificate expires soon.
///   EW_STEP_ENDED     Show the `status`, with the `reason` or the `text`. Each sale ends once,
///                     unless ew_till_start() replaced it, and the next may then start. If the
///                     status is unknown and `has_follow_ups` is 1, call ew_clerk_start().
///   EW_STEP_QUIET     No wallet is asking for the outcome any more, so a program may exit.
///   EW_STEP_FINISHED  Late wallets have had 30 s to ask again, and the sale's keys are wiped.
@_cdecl("ew_till_poll")
public func ew_till_poll(
  _ till: TillHandle?, _ nowMs: UInt32, _ step: UnsafeMutablePointer<ew_step>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let report = try StepReport(to: step, details: Party<Till>.details(till))
    return try Party<Till>.with(till) { till, link in
      report.add(till.poll(now: nowMs, on: &link), of: &till)
    }
  }
}

extension StepReport {
  /// Returns the step's kind. The till is `inout` only so that it is not copied.
  @inline(never)
  fileprivate func add(_ next: Step?, of till: inout Till) -> Int32 {
    guard let next else { return EW_STEP_NONE }
    add(till.orders[0].sale, total: till.hasOffer ? till.terminal.total : nil)
    till.orders[0].id.withBytes { add(saleID: $0) }
    add(till.ending)
    step.pointee.past_id = till.blockingID
    step.pointee.has_follow_ups = till.orders[0].isReversible ? 1 : 0
    if till.hasOffer, let offer = till.terminal.service.offer {
      add(offer)
      add(till.terminal.label)
      step.pointee.certificate_days = offer.certificate.lastDays(from: till.orders[0].terms.today)
    }
    if case .store = next { add(record: till.numberToKeep) }
    if case .authorize = next {
      add(till.cards[0])
      step.pointee.allows_partial = till.allowsPartial ? 1 : 0
      step.pointee.emv_length = till.terminal.emv.count
      if till.terminal.emv.count > 0 { step.pointee.emv = UnsafePointer(till.terminal.emv.base) }
    }
    return add(next, till.question)
  }
}

/// Hands over one stored payment for EW_STEP_RECALL. Only its `id`, `status` and `action` are read.
/// `step` is that step's `number`, here and in the calls below.
///
/// Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT.
@_cdecl("ew_till_recall")
public func ew_till_recall(
  _ till: TillHandle?, _ step: UInt32, _ past: UnsafePointer<ew_past_payment>?
) -> Int32 {
  result { () throws(Failure) in
    try Party<Till>.with(till) { till, _ throws(Failure) in
      let given = try sizedInput(past)
      guard let action = Action(rawValue: given.pointee.action) else { throw .argument }
      try till.recall(PastPayment(given), action, step: step)
    }
  }
}

/// Replies to a question: `yes` is 1 or 0.
///
/// Errors: EW_ERROR_ORDER if that question is not open, for example because the cashier was too
/// late; EW_ERROR_ARGUMENT.
@_cdecl("ew_till_reply")
public func ew_till_reply(_ till: TillHandle?, _ step: UInt32, _ yes: UInt32) -> Int32 {
  result { () throws(Failure) in
    guard yes <= 1 else { throw .argument }
    try Party<Till>.with(till) { till, _ throws(Failure) in try till.reply(yes == 1, step: step) }
  }
}

/// Answers EW_STEP_AUTHORIZE with the acquirer's response, unedited. The till shortens its strings,
/// removes control characters, and masks the card's number and security code. An approval for less
/// than was asked ends as EW_OUTCOME_PARTIAL if the step had `allows_partial`. An approval for any
/// other amount ends as unknown, with EW_REASON_OTHER_AMOUNT.
///
/// Errors: EW_ERROR_ORDER if the question is not open. The sale has then ended as unknown.
@_cdecl("ew_till_answer")
public func ew_till_answer(
  _ till: TillHandle?, _ step: UInt32, _ answer: UnsafePointer<ew_answer>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Till>.with(till) { till, _ throws(Failure) in
      try till.answer(Answer(answer), step: step)
    }
  }
}

/// Answers EW_STEP_AGREE with the secure element's X25519 of its secret key and the step's
/// `peer_key`, or with null if that failed. Until then the till reads no other wallet's reply.
///
/// Errors: EW_ERROR_ORDER if no key agreement is needed now.
@_cdecl("ew_till_agree")
public func ew_till_agree(_ till: TillHandle?, _ sharedSecret: UnsafePointer<ew_key>?) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Till>.with(till) { till, _ throws(Failure) in
      try till.terminal.service.agree(sharedSecret == nil ? nil : key(sharedSecret))
    }
  }
}

/// Ends the sale as soon as possible. An offer is cancelled, and a card that has not yet gone to
/// the acquirer is declined. If the till is waiting for the acquirer, the sale ends as unknown. An
/// outcome that is already known does not change. Keep polling until EW_STEP_ENDED.
@_cdecl("ew_till_stop")
public func ew_till_stop(_ till: TillHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Till>.with(till) { till, _ in till.stop() } }
}

/// Overwrites all of the till's memory, which is then no longer an object.
@_cdecl("ew_till_wipe")
public func ew_till_wipe(_ till: TillHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Till>.wipe(till) }
}
