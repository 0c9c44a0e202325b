// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWExchange
import EWLink
import EWPayment
import EWTypes

/// `ew_terminal *` in C.
public typealias TerminalHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a terminal needs, not counting its link.
@_cdecl("ew_terminal_size")
public func ew_terminal_size(_ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in try aligned(size).pointee = Party.size { Terminal(in: &$0) } }
}

/// Sets up a terminal in `memory`, and sets `*terminal` to it. The terminal keeps a pointer to
/// `link`.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_KEY, EW_ERROR_CERTIFICATE, EW_ERROR_VERSION,
/// EW_ERROR_APPLICATION.
@_cdecl("ew_terminal_init")
public func ew_terminal_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?,
  _ credentials: UnsafePointer<ew_credentials>?, _ terminal: UnsafeMutablePointer<TerminalHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party.initialize(
      memory, size, link: link, PaymentApplication.capacity, into: terminal,
      make: { Terminal(in: &$0) },
      adopt: { terminal throws(Failure) in try terminal.adopt(Credentials(credentials)) })
  }
}

/// Sets whether the terminal accepts tokens: `yes` is 1 or 0. If it does, you must send the event's
/// `emv` to your acquirer with the card. By default it declines a token with code 14.
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_terminal_take_tokens")
public func ew_terminal_take_tokens(_ terminal: TerminalHandle?, _ yes: UInt32) -> Int32 {
  result { () throws(Failure) in
    guard yes <= 1 else { throw .argument }
    try Party<Terminal>.with(terminal) { terminal, _ in terminal.takesTokens = yes == 1 }
  }
}

/// Begins to ask for an amount, in place of any earlier offer. The offer is played whenever a
/// wallet hails, and also about every 4 s unless the terms say `on_hail`.
///
/// `saleId` is an id of 1 to 20 characters. Keep it the same when you offer a sale again, but first
/// settle any attempt that ended unknown. Do not use it as an idempotency key, or a second card
/// would get the first card's decline. Make that key from the certificate issuer, the merchant id,
/// the terminal id and the event's `counter`.
///
/// Errors: EW_ERROR_ORDER between EW_EVENT_AUTHORIZE and EW_EVENT_OUTCOME, EW_ERROR_ALREADY_PAID,
/// EW_ERROR_COUNTER, EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY,
/// EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_ARGUMENT for
/// terms out of range, and EW_ERROR_PROFILE if the link has no profile in the band that the terms
/// ask for.
@_cdecl("ew_terminal_charge")
public func ew_terminal_charge(
  _ terminal: TerminalHandle?, _ amount: UnsafePointer<ew_money>?, _ saleId: UnsafePointer<CChar>?,
  _ terms: UnsafePointer<ew_terms>?, _ fresh: UnsafePointer<ew_fresh>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Terminal>.with(terminal) { terminal, link throws(Failure) in
      let sale = try Sale(amount: Money(amount), id: Text(string(saleId)))
      try terminal.charge(sale, Terms(terms, pace: .sparse), fresh: Freshness(fresh), on: &link)
    }
  }
}

/// Does the terminal's work, and returns its next event. Call it after each block of sound, until
/// EW_EVENT_NONE. `nowMs` is any monotonic clock in milliseconds; it may wrap.
///
///   EW_EVENT_OFFER       The offer has begun. Show its `check_code`.
///   EW_EVENT_AUTHORIZE   Only this event has the `card`. Record the sale as pending, ask your
///                        acquirer, and call ew_terminal_decide() within 45 s. Keep polling.
///   EW_EVENT_OUTCOME     Record this `outcome`. It is your decision, unless the terminal declined
///                        an invalid card or the 45 s ran out. The next sale may begin.
///   EW_EVENT_EXPIRED     Nobody paid in time.
///   EW_EVENT_KEY_NEEDED  Only with a secure element: see ew_terminal_agree().
///   EW_EVENT_FINISHED    Late wallets have had 30 s to ask again, and the sale's keys are wiped.
@_cdecl("ew_terminal_poll")
public func ew_terminal_poll(
  _ terminal: TerminalHandle?, _ nowMs: UInt32, _ event: UnsafeMutablePointer<ew_event>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let report = try Party<Terminal>.report(terminal, to: event)
    return try Party<Terminal>.with(terminal) { terminal, link in
      terminal.forgetEMV()
      return report.add(terminal.poll(now: nowMs, on: &link), of: &terminal)
    }
  }
}

extension Report {
  /// Returns the event's kind. The terminal is `inout` only so that it is not copied.
  @inline(never)
  fileprivate func add(_ event: Terminal.Event?, of terminal: inout Terminal) -> Int32 {
    guard let event else { return EW_EVENT_NONE }
    add(terminal.service.offer)
    add(terminal.sale)
    add(terminal.label)
    switch event {
    case .offering: return EW_EVENT_OFFER
    case .expired: return EW_EVENT_EXPIRED
    case .finished: return EW_EVENT_FINISHED
    case .keyNeeded(let key):
      add(peerKey: key)
      return EW_EVENT_KEY_NEEDED
    case .authorize(let card):
      add(card)
      if terminal.emv.count > 0 {
        self.event.pointee.emv = UnsafePointer(terminal.emv.base)
        self.event.pointee.emv_length = terminal.emv.count
      }
      return EW_EVENT_AUTHORIZE
    case .outcome(let outcome):
      add(outcome)
      return EW_EVENT_OUTCOME
    }
  }
}

/// Gives the acquirer's answer: approved, declined or unknown. It cannot be changed afterwards.
/// `offerId` comes from EW_EVENT_AUTHORIZE, so that a late answer cannot apply to the next sale.
///
/// Errors: EW_ERROR_ORDER if that event is not waiting for an answer, for example after its 45 s;
/// EW_ERROR_ARGUMENT, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_terminal_decide")
public func ew_terminal_decide(
  _ terminal: TerminalHandle?, _ offerId: UInt64, _ outcome: UnsafePointer<ew_outcome>?
)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Terminal>.with(terminal) { terminal, _ throws(Failure) in
      let outcome = try Outcome(outcome)
      guard terminal.service.isLatest(offerID: offerId) else { throw .order }
      try terminal.decide(outcome)
    }
  }
}

/// Withdraws the offer. EW_OK means that no card will be taken for it.
///
/// Errors: EW_ERROR_ORDER if there is no offer, or a card has been taken.
@_cdecl("ew_terminal_cancel")
public func ew_terminal_cancel(_ terminal: TerminalHandle?) -> Int32 {
  result { () throws(Failure) in
    try Party<Terminal>.with(terminal) { terminal, link throws(Failure) in
      try terminal.service.cancel(on: &link)
    }
  }
}

/// Answers EW_EVENT_KEY_NEEDED with the secure element's X25519 of its secret key and the event's
/// `peer_key`, or with null if that failed. Until then the terminal reads no other wallet's reply.
///
/// Errors: EW_ERROR_ORDER if no key agreement is needed now.
@_cdecl("ew_terminal_agree")
public func ew_terminal_agree(_ terminal: TerminalHandle?, _ sharedSecret: UnsafePointer<ew_key>?)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Terminal>.with(terminal) { terminal, _ throws(Failure) in
      try terminal.service.agree(sharedSecret == nil ? nil : key(sharedSecret))
    }
  }
}

/// Overwrites all of the terminal's memory, which is then no longer an object.
@_cdecl("ew_terminal_wipe")
public func ew_terminal_wipe(_ terminal: TerminalHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Terminal>.wipe(terminal) }
}
