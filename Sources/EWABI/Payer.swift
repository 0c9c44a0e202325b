// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCheckout
import EWExchange
import EWLink
import EWPayment
import EWTypes

/// `ew_payer *` in C.
public typealias PayerHandle = OpaquePointer

extension Payer: Side {
  typealias Kept = StepDetails
  static var tag: UInt { 0x4557_5041 }
}

/// Sets `*size` to the bytes of memory that a payer needs, not counting its link.
@_cdecl("ew_payer_size")
public func ew_payer_size(_ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in try aligned(size).pointee = Party.size { Payer(in: &$0) } }
}

/// Sets up a payer in `memory`, and sets `*payer` to it. The arguments and errors are those of
/// ew_wallet_init(). Only one payer at a time may use a history.
@_cdecl("ew_payer_init")
public func ew_payer_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?,
  _ issuers: UnsafePointer<ew_key>?, _ issuerCount: Int, _ deviceSecret: UnsafePointer<ew_key>?,
  _ payer: UnsafeMutablePointer<PayerHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party.initialize(
      memory, size, link: link, PaymentApplication.capacity, into: payer, make: { Payer(in: &$0) },
      adopt: { payer throws(Failure) in
        try payer.wallet.client.adopt(
          issuers: issuerKeys(issuers, issuerCount), deviceSecret: secret(deviceSecret))
      })
  }
}

/// Makes the payer refuse the tills on a revocation list, with EW_ERROR_REVOKED. Give it the newest
/// list of each certificate issuer before ew_payer_start(). The list is not copied: keep it in
/// place until a newer one has replaced it, or the payer is wiped.
///
/// Errors: those of ew_revocations_check().
@_cdecl("ew_payer_revoke")
public func ew_payer_revoke(_ payer: PayerHandle?, _ list: UnsafeRawPointer?, _ length: Int)
  -> Int32
{
  result { () throws(Failure) in
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      try payer.wallet.client.adopt(revocations: bytes(list, length))
    }
  }
}

/// Begins one payment, by hailing the tills nearby. If a restart interrupted the last payment, the
/// payer first resumes that one instead: see EW_RESUME_SECONDS.
///
/// Errors: EW_ERROR_ORDER until the last payment has ended, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY, and
/// EW_ERROR_ARGUMENT for a field out of range, or for `is_unattended` or `is_exact` without a
/// `limit`.
@_cdecl("ew_payer_start")
public func ew_payer_start(_ payer: PayerHandle?, _ wishes: UnsafePointer<ew_wishes>?) -> Int32 {
  result { () throws(Failure) in
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      let given = try sizedInput(wishes).pointee
      guard given.silent | given.is_exact | given.is_unattended <= 1 else { throw .argument }
      var wishes = Wishes()
      (wishes.hailsSilently, wishes.isExact) = (given.silent == 1, given.is_exact == 1)
      wishes.isUnattended = given.is_unattended == 1
      if given.patience_ms > 0 { wishes.patience = given.patience_ms }
      wishes.limit = try Money?(ifAny: given.limit)
      try payer.start(wishes)
    }
  }
}

/// Does the payer's work, and returns its next step. Call it as you would ew_till_poll().
///
/// These steps are questions, which you answer with ew_payer_reply() unless another call is named.
/// Any later step withdraws the open question.
///
///   EW_STEP_RECALL   Give ew_payer_recall() the latest EW_RECENT_PAYMENTS stored payments and all
///                    older ones that are pending or unknown, newest first. Then reply 1, or 0 if
///                    they could not be read.
///   EW_STEP_CONFIRM  The user may now approve the offer: call ew_payer_approve(), or reply 0 to
///                    decline it and hail again. For any offer but the first, this step comes
///                    EW_APPROVAL_GUARD_MS late, so that the user sees the change before approving.
///   EW_STEP_STORE    Store the payment with its `status` and its `record`, replacing any with the
///                    same `idempotency_key`. If there is a `past_id`, update that payment and keep
///                    its stored label. The record holds a key, so encrypt it. If there is a
///                    `token_counter`, also store that as the token's `counter`. Reply 1 once all
///                    is safe from a power cut, or else 0. After a 0, never recall the record: the
///                    payer reports that nothing was charged, but would resume the payment.
///
/// These steps need no reply.
///
///   EW_STEP_LISTENING  Take any offer off the screen. A `reason` says why one was skipped.
///   EW_STEP_OFFER      Show the `identity`'s name, the `amount`, its `kind` and the `check_code`,
///                      in place of any earlier offer, and authenticate the user afresh. A
///                      `past_id` names an unknown payment to this merchant: warn that the user may
///                      pay twice. You may decline at once, since EW_STEP_CONFIRM will have the
///                      same `number`.
///   EW_STEP_SENDING    The card is being played. With a `past_id`, that payment is being resumed.
///   EW_STEP_WAITING    The till has the card, and is asking its acquirer.
///   EW_STEP_RESUMED    A resumed payment has ended with this `status`. Its amount is outside the
///                      `limit`, so it is not the payment that you started, and the payer goes on
///                      to listen for offers.
///   EW_STEP_ENDED      Show the `status`, with the `reason` or the `text`. It comes once for each
///                      start.
///
/// Errors: EW_ERROR_DATE and EW_ERROR_CLOCK. Once a card is sealed or the payer is stopped, `today`
/// is ignored.
@_cdecl("ew_payer_poll")
public func ew_payer_poll(
  _ payer: PayerHandle?, _ nowMs: UInt32, _ today: UInt32, _ step: UnsafeMutablePointer<ew_step>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let report = try StepReport(to: step, details: Party<Payer>.details(payer))
    return try Party<Payer>.with(payer) { payer, link throws(Failure) in
      // A finishing payer needs no date, so any valid one will do. Otherwise a clock that was reset
      // would make every poll fail, and the payment would never get its outcome.
      let today = try Day(today: payer.isFinishing ? 2000_01_01 : today)
      return report.add(payer.poll(now: nowMs, today: today, on: &link), of: &payer)
    }
  }
}

extension StepReport {
  /// Returns the step's kind. The payer is `inout` only so that it is not copied.
  @inline(never)
  fileprivate func add(_ next: Step?, of payer: inout Payer) -> Int32 {
    guard let next else { return EW_STEP_NONE }
    add(payer.label)
    step.pointee.past_id = payer.passbook.pastID
    if payer.ending.reason == .offerRefused { step.pointee.error = payer.refusal?.rawValue ?? 0 }
    if payer.hasOffer, let offer = payer.wallet.client.offer, let sale = payer.wallet.sale {
      add(offer)
      add(sale, total: payer.total)
      sale.id.withBytes { add(saleID: $0) }
    }
    add(payer.ending)
    if case .store = next {
      add(record: payer.passbook.record)
      step.pointee.token_counter = payer.tokenCounter.wide
    }
    return add(next, payer.question)
  }
}

/// Hands over one stored payment for EW_STEP_RECALL, whose `number` is `step`.
///
/// Returns EW_OUTCOME_UNKNOWN if the payment was left pending and is too old to resume. Then change
/// its stored status to unknown, with the text of EW_REASON_WALLET_STOPPED. Otherwise returns
/// EW_OK.
///
/// Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT.
@_cdecl("ew_payer_recall")
public func ew_payer_recall(
  _ payer: PayerHandle?, _ step: UInt32, _ past: UnsafePointer<ew_past_payment>?
) -> Int32 {
  secretValue { () throws(Failure) in
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      let given = try sizedInput(past)
      var entry = try Entry(
        PastPayment(given), age: given.pointee.age_seconds,
        merchantID: looseString(given.pointee.merchant_id),
        merchantName: looseString(given.pointee.merchant_name),
        record: bytes(given.pointee.record, given.pointee.record_length))
      entry.total = try Money?(ifAny: given.pointee.amount)
      return try payer.recall(entry, step: step) ? Int32(EW_OUTCOME_UNKNOWN) : EW_OK
    }
  }
}

/// Replies to a question: `yes` is 1 or 0.
///
/// Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT.
@_cdecl("ew_payer_reply")
public func ew_payer_reply(_ payer: PayerHandle?, _ step: UInt32, _ yes: UInt32) -> Int32 {
  result { () throws(Failure) in
    guard yes <= 1 else { throw .argument }
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      try payer.reply(yes == 1, step: step)
    }
  }
}

/// Seals a card or a token for the offer that the user saw. `step` is the `number` of that offer's
/// step.
///
/// Errors: EW_ERROR_OFFER_GONE, EW_ERROR_ORDER before EW_STEP_CONFIRM, EW_ERROR_OFFER,
/// EW_ERROR_COUNTER, EW_ERROR_LIMIT, EW_ERROR_CURRENCY, EW_ERROR_KEY, EW_ERROR_TOKEN_SPENT,
/// EW_ERROR_EMV, EW_ERROR_OTHER_SALE, and those of ew_card_check(). After any of them nothing has
/// been sealed.
@_cdecl("ew_payer_approve")
public func ew_payer_approve(
  _ payer: PayerHandle?, _ step: UInt32, _ approval: UnsafePointer<ew_approval>?,
  _ fresh: UnsafePointer<ew_fresh>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      let (given, fresh) = (try sizedInput(approval), try Freshness(fresh))
      var draft = try payer.draft(Approval(given.pointee), step: step)
      try draft.pay(as: given)
      try payer.approve(draft, fresh: fresh)
    }
  }
}

/// Writes the input for a card network's SDK, which makes its own cryptogram: the EMV data objects
/// 9F02, 9F03, 5F2A, 9C and 9F37, in BER-TLV. `chosen` is as in ew_approval. `*length` is set to
/// their bytes, also when they do not fit.
///
/// Pass the SDK's objects to ew_payer_approve() as `emv`. They must include 9A, 9F26 and 9F36, and
/// may include only 82, 84, 95, 5F34, 9F10, 9F1A, 9F27, 9F34 and the five above.
///
/// Errors: EW_ERROR_OFFER_GONE, EW_ERROR_ORDER before EW_STEP_CONFIRM, EW_ERROR_LIMIT,
/// EW_ERROR_CURRENCY, EW_ERROR_CAPACITY.
@_cdecl("ew_payer_sale_data")
public func ew_payer_sale_data(
  _ payer: PayerHandle?, _ step: UInt32, _ chosen: UnsafePointer<ew_money>?,
  _ emv: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    var writer = ByteWriter(try room(emv, capacity, for: Purchase.terminalBytes, length))
    try Party<Payer>.with(payer) { payer, _ throws(Failure) in
      var approval = Approval()
      approval.chosen = try Money?(ifAny: chosen)
      try payer.draft(approval, step: step).purchase.write(to: &writer)
    }
  }
}

/// Stops listening, or gives up on the payment. The payment ends as not charged if the card has not
/// yet been played, and otherwise as unknown. Keep polling until EW_STEP_ENDED, which comes without
/// any more sound.
@_cdecl("ew_payer_stop")
public func ew_payer_stop(_ payer: PayerHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Payer>.with(payer) { payer, _ in payer.stop() } }
}

/// Overwrites all of the payer's memory, which is then no longer an object.
@_cdecl("ew_payer_wipe")
public func ew_payer_wipe(_ payer: PayerHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Payer>.wipe(payer) }
}
