// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWExchange
import EWLink
import EWPayment
import EWTypes

/// `ew_wallet *` in C.
public typealias WalletHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a wallet needs, not counting its link.
@_cdecl("ew_wallet_size")
public func ew_wallet_size(_ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in try aligned(size).pointee = Party.size { Wallet(in: &$0) } }
}

/// Sets up a wallet in `memory`, listening for offers, and sets `*wallet` to it. The wallet keeps a
/// pointer to `link`.
///
/// `issuers` are the public keys of the certificate issuers to trust, up to EW_MAX_ISSUERS.
/// `deviceSecret` is a random key that you make once and store. Both are copied.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_KEY, EW_ERROR_ARGUMENT above EW_MAX_ISSUERS.
@_cdecl("ew_wallet_init")
public func ew_wallet_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?,
  _ issuers: UnsafePointer<ew_key>?, _ issuerCount: Int, _ deviceSecret: UnsafePointer<ew_key>?,
  _ wallet: UnsafeMutablePointer<WalletHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party.initialize(
      memory, size, link: link, PaymentApplication.capacity, into: wallet,
      make: { Wallet(in: &$0) },
      adopt: { wallet throws(Failure) in
        try wallet.client.adopt(
          issuers: issuerKeys(issuers, issuerCount), deviceSecret: secret(deviceSecret))
      })
  }
}

/// Gives the wallet a revocation list, as ew_payer_revoke() does.
@_cdecl("ew_wallet_revoke")
public func ew_wallet_revoke(_ wallet: WalletHandle?, _ list: UnsafeRawPointer?, _ length: Int)
  -> Int32
{
  result { () throws(Failure) in
    try Party<Wallet>.with(wallet) { wallet, _ throws(Failure) in
      try wallet.client.adopt(revocations: bytes(list, length))
    }
  }
}

/// Asks the tills nearby for their offers, so that the user need not wait for one. Call it when the
/// user asks to pay, and again after declining an offer. If `silent` is 1, it stays above 17 kHz.
///
/// A hail is a short sound that does not identify the wallet. It is played a few times, and then
/// every 20 s for five minutes, until an offer comes or you call ew_wallet_stop().
///
/// Errors: EW_ERROR_ORDER during a payment, EW_ERROR_ARGUMENT, and EW_ERROR_PROFILE if the link has
/// no profile in the band that `silent` asks for.
@_cdecl("ew_wallet_hail")
public func ew_wallet_hail(_ wallet: WalletHandle?, _ silent: UInt32) -> Int32 {
  result { () throws(Failure) in
    try Party<Wallet>.with(wallet) { wallet, link throws(Failure) in
      guard silent <= 1 else { throw .argument }
      try wallet.client.hail(silent: silent == 1, on: &link)
    }
  }
}

/// Does the wallet's work, and returns its next event. Call it after each block of sound, until
/// EW_EVENT_NONE, also while the user decides. `nowMs` is as for ew_terminal_poll().
///
///   EW_EVENT_OFFER    Show the `identity`'s name, the `amount` and the `check_code`, in place of
///                     any earlier offer, and warn if `unresolved` is 1. Then approve, or stop. A
///                     clearly louder till replaces the offer, so after a change refuse approval
///                     for EW_APPROVAL_GUARD_MS.
///   EW_EVENT_REFUSED  An offer cannot be trusted, for this `reason`. The event has no other
///                     details, and any offer that is being shown is still valid.
///   EW_EVENT_EXPIRED  The offer ran out before it was approved.
///   EW_EVENT_PENDING  The terminal has the card, and is asking its acquirer.
///   EW_EVENT_OUTCOME  Record this `outcome`, then show it. One comes for each approval.
///
/// Errors: EW_ERROR_DATE, EW_ERROR_CLOCK.
@_cdecl("ew_wallet_poll")
public func ew_wallet_poll(
  _ wallet: WalletHandle?, _ nowMs: UInt32, _ today: UInt32,
  _ event: UnsafeMutablePointer<ew_event>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let (report, today) = (try Party<Wallet>.report(wallet, to: event), try Day(today: today))
    return try Party<Wallet>.with(wallet) { wallet, link in
      report.add(wallet.poll(now: nowMs, today: today, on: &link), of: &wallet)
    }
  }
}

extension Report {
  /// Returns the event's kind. The wallet is `inout` only so that it is not copied.
  @inline(never)
  fileprivate func add(_ news: Wallet.Event?, of wallet: inout Wallet) -> Int32 {
    var kind = EW_EVENT_OFFER
    switch news {
    case nil: return EW_EVENT_NONE
    case .refused(let reason):
      event.pointee.reason = reason.rawValue
      return EW_EVENT_REFUSED
    case .offer:
      event.pointee.unresolved = wallet.hasUnresolvedPayment ? 1 : 0
      add(wallet.client.reception)
    case .expired: kind = EW_EVENT_EXPIRED
    case .pending: kind = EW_EVENT_PENDING
    case .outcome(let outcome):
      add(outcome)
      kind = EW_EVENT_OUTCOME
    }
    add(wallet.client.offer)
    add(wallet.sale)
    return kind
  }
}

/// Seals a card for the offer that the user saw, named by its event's `offerId`. Nothing is played
/// yet: store the record as a pending payment, and then give it to ew_wallet_pay().
///
/// The record holds no readable card, but it holds the key to the terminal's answer, so store it
/// encrypted. `capacity` must be at least EW_RECORD_MAX_SIZE. `*length` is set to the record's
/// bytes, or to EW_RECORD_MAX_SIZE if the capacity is too small.
///
/// Errors: EW_ERROR_OFFER_GONE, EW_ERROR_OFFER, EW_ERROR_CAPACITY, EW_ERROR_COUNTER, and those of
/// ew_card_check(). After any of them nothing has been sealed.
@_cdecl("ew_wallet_approve")
public func ew_wallet_approve(
  _ wallet: WalletHandle?, _ offerId: UInt64, _ card: UnsafePointer<ew_card>?,
  _ fresh: UnsafePointer<ew_fresh>?, _ record: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    try seal(wallet, offerId, fresh, record, capacity, length) { draft throws(Failure) in
      try draft.pay(card: card)
    }
  }
}

/// As ew_wallet_approve(), but pays with a token and increments its `counter`. Store the token with
/// the record before you call ew_wallet_pay().
///
/// Errors: those of ew_wallet_approve(), EW_ERROR_KEY, EW_ERROR_TOKEN_SPENT.
@_cdecl("ew_wallet_approve_token")
public func ew_wallet_approve_token(
  _ wallet: WalletHandle?, _ offerId: UInt64, _ token: UnsafeMutablePointer<ew_token>?,
  _ fresh: UnsafePointer<ew_fresh>?, _ record: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    try seal(wallet, offerId, fresh, record, capacity, length) { draft throws(Failure) in
      try draft.pay(token: token)
    }
    token?.pointee.counter += 1
  }
}

@inline(__always)
private func seal(
  _ wallet: WalletHandle?, _ offerID: UInt64, _ fresh: UnsafePointer<ew_fresh>?,
  _ record: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?,
  paying pay: (inout Draft) throws(Failure) -> Void
) throws(Failure) {
  let (length, out) = (try output(length, clearedTo: 0), try bytes(record, capacity))
  try Party<Wallet>.with(wallet) { wallet, _ throws(Failure) in
    guard capacity >= EW_RECORD_MAX_SIZE else {
      length.pointee = Int(EW_RECORD_MAX_SIZE)
      throw .capacity
    }
    let fresh = try Freshness(fresh)
    var draft = try wallet.draft(offerID: offerID)
    try pay(&draft)
    length.pointee = try wallet.approve(draft, fresh: fresh).write(to: out)
  }
}

/// Plays the sealed card of a record until the outcome is known, for at most 75 s.
///
/// After a restart, call it with any record that is still pending. The wallet sends the same bytes
/// again, so it cannot pay twice. It does pay if the terminal is still waiting, so never pass a
/// record that has ended with any outcome other than unknown.
///
/// Errors: EW_ERROR_RECORD, EW_ERROR_VERSION, EW_ERROR_ORDER during another payment, and
/// EW_ERROR_OFFER_GONE if this is the payment that most recently ended as not charged.
@_cdecl("ew_wallet_pay")
public func ew_wallet_pay(_ wallet: WalletHandle?, _ record: UnsafeRawPointer?, _ length: Int)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Wallet>.with(wallet) { wallet, _ throws(Failure) in
      try wallet.pay(Record(bytes(record, length)))
    }
  }
}

/// Declines the offer, which is then not shown again, or gives up on the payment. The payment ends
/// as not charged if the card has not yet been played, and otherwise as unknown. The wallet stops
/// hailing, and keeps listening for other offers.
@_cdecl("ew_wallet_stop")
public func ew_wallet_stop(_ wallet: WalletHandle?) -> Int32 {
  result { () throws(Failure) in
    try Party<Wallet>.with(wallet) { wallet, link in wallet.stop(on: &link) }
  }
}

/// Tells the wallet of an earlier payment, so that it does not show that offer again. If
/// `unresolved` is 1, the wallet also flags that merchant's offers as `unresolved`, until you pass
/// the record again with 0.
///
/// After set-up, pass the unknown payments and then the latest ones, each oldest first. The wallet
/// remembers 16 of each.
///
/// Errors: EW_ERROR_RECORD, EW_ERROR_VERSION.
@_cdecl("ew_wallet_remember")
public func ew_wallet_remember(
  _ wallet: WalletHandle?, _ record: UnsafeRawPointer?, _ length: Int, _ unresolved: UInt32
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Wallet>.with(wallet) { wallet, _ throws(Failure) in
      try wallet.remember(Record(bytes(record, length)), isUnresolved: unresolved != 0)
    }
  }
}

/// Overwrites all of the wallet's memory, which is then no longer an object.
@_cdecl("ew_wallet_wipe")
public func ew_wallet_wipe(_ wallet: WalletHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Wallet>.wipe(wallet) }
}
