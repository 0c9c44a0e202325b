import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// The payer's rules for one payment, built on a `Wallet`.
///
/// - A card is played only once its payment is stored as pending, together with its record and a
///   token's new counter.
/// - After a restart, that payment is finished before any other begins.
/// - The outcome is shown only once it is stored, or could not be.
///
/// The host's calls only record its replies. The state machine advances in `poll`.
public struct Payer: ~Copyable {
  private enum Stage {
    case idle, starting, reviewing
    /// About to listen, after a payment that was resumed.
    case returning
    case listening, comparing, showing, confirming
    // From here on, a card is sealed.
    case sealed, reserving, paying, recording
  }

  /// Milliseconds for which approval is refused after the offer changes. Any louder till can
  /// replace the offer on the screen, so the payer needs time to notice.
  public static var approvalGuard: UInt32 { 1000 }

  public var wallet: Wallet
  public private(set) var question = Question()
  /// Before a card is sealed, it says why the last offer was passed over.
  public private(set) var ending: Ending
  public private(set) var passbook: Passbook
  /// The card that was sealed since the start.
  public private(set) var label: CardLabel?
  /// The amount of the current payment, with any tip.
  public private(set) var total: Money?
  /// The counter of a token's payment, until it is stored. Otherwise 0.
  public private(set) var tokenCounter: UInt32 = 0
  /// What was wrong with the offer, if the reason is `offerRefused`.
  public private(set) var refusal: Failure?
  /// Whether the wallet's offer is the one that the latest step is about.
  public private(set) var hasOffer = false
  private var wishes = Wishes()
  private var stage = Stage.idle
  private var listeningSince: UInt32 = 0
  private var offersShown = 0
  private var isStopping = false

  public init(in arena: inout Arena) {
    wallet = Wallet(knowsEveryKind: true, in: &arena)
    ending = Ending(textCapacity: Ending.textOnAir, in: &arena)
    passbook = Passbook(in: &arena)
  }

  public mutating func start(_ wishes: Wishes) throws(Failure) {
    guard stage == .idle else { throw .order }
    // An unattended payment needs a limit because nobody sees the amount, and an exact payment
    // needs one to compare with.
    guard wishes.limit != nil || !(wishes.isUnattended || wishes.isExact) else { throw .argument }
    wallet.client.reconsider()
    ending.clear()
    passbook.clear()
    (self.wishes, stage, label, refusal) = (wishes, .starting, nil, nil)
    (hasOffer, offersShown, isStopping, total) = (false, 0, false, nil)
  }

  /// Whether it will look at no further offer, and so has no need of the date.
  public var isFinishing: Bool {
    switch stage {
    case .idle: false
    case .sealed, .reserving, .paying, .recording: true
    default: isStopping
    }
  }

  /// Stops listening, or gives up on the payment.
  public mutating func stop() { isStopping = true }

  /// Returns true if the host must store the payment as unknown, for `Reason.walletStopped`.
  public mutating func recall(_ entry: Entry, step: UInt32) throws(Failure) -> Bool {
    guard stage == .reviewing || stage == .comparing, question.isOpen(step) else { throw .order }
    if stage == .reviewing { return passbook.review(entry, for: &wallet) }
    if let offer = wallet.client.offer { passbook.compare(entry, with: offer.certificate) }
    return false
  }

  public mutating func reply(_ yes: Bool, step: UInt32) throws(Failure) {
    switch stage {
    case .reviewing, .comparing, .reserving, .recording: break
    case .showing, .confirming: guard !yes else { throw .order }
    default: throw .order
    }
    try question.close(step, with: yes)
  }

  /// Begins a reply to the offer that is being shown.
  @inline(never)
  public mutating func draft(_ approval: Approval, step: UInt32) throws(Failure) -> Draft {
    guard stage == .showing || stage == .confirming, question.isOpen(step), !isStopping,
      let offerID = wallet.client.offer?.id
    else { throw .offerGone }
    guard stage == .confirming else { throw .order }
    let draft = try wallet.draft(offerID: offerID, approval)
    guard wishes.allows(draft.purchase.amount) else { throw .limit }
    return draft
  }

  /// Seals that reply, before the next poll. After an error the question stays open.
  public mutating func approve(_ draft: Draft, fresh: Freshness) throws(Failure) {
    passbook.keep(try wallet.approve(draft, fresh: fresh))
    (label, total, tokenCounter) = (draft.label, draft.purchase.amount, draft.tokenCounter)
    stage = .sealed
  }

  public mutating func poll(now: UInt32, today: Day, on channel: inout some Channel & ~Copyable)
    -> Step?
  {
    guard let step = advance(now, on: &channel) ?? listen(now, today, on: &channel) else {
      return nil
    }
    // `confirm` keeps the step number of `offer`, so that a decline may quote either.
    if case .confirm = step {} else { question.ask(now: now) }
    return step
  }

  @inline(never)
  private mutating func advance(_ now: UInt32, on channel: inout some Channel & ~Copyable) -> Step?
  {
    switch stage {
    case .idle: return nil
    case .sealed: return enter(.reserving, .store)
    case .reserving: return pay(on: &channel)
    case .paying:
      if isStopping { wallet.stop(on: &channel) }
      return nil
    case .recording: return conclude()
    case _ where isStopping: return end(.cancelled, on: &channel)
    case .starting: return enter(.reviewing, .recall)
    case .reviewing:
      guard let isRead = question.reply else { return nil }
      guard isRead else { return end(.historyUnread, on: &channel) }
      guard passbook.pastID != 0 else { return hail(after: nil, now, on: &channel) }
      (hasOffer, total) = (true, passbook.total)
      return pay(on: &channel)
    case .returning: return hail(after: nil, now, on: &channel)
    case .listening:
      guard now &- listeningSince >= wishes.patience else { return nil }
      return end(ending.reason ?? .noTill, on: &channel)
    case .comparing:
      guard let isRead = question.reply else { return nil }
      guard isRead else { return end(.historyUnread, on: &channel) }
      if wishes.isUnattended, passbook.pastID != 0 { return end(.unresolved, on: &channel) }
      offersShown += 1
      return enter(.showing, .offer)
    case .showing, .confirming:
      if question.reply == false { return hail(after: .payerDeclined, now, on: &channel) }
      let isSeen =
        wishes.isUnattended || offersShown == 1 || question.age(now: now) >= Self.approvalGuard
      return stage == .showing && isSeen ? enter(.confirming, .confirm(milliseconds: 0)) : nil
    }
  }

  @inline(never)
  private mutating func listen(
    _ now: UInt32, _ today: Day, on channel: inout some Channel & ~Copyable
  ) -> Step? {
    switch stage {
    case .idle:
      // Discard what is heard, since it would be stale by the next start.
      while channel.receive() != nil {}
    // What is heard while the history is read or written waits in the link.
    case .reviewing, .reserving, .recording: break
    default:
      while let event = wallet.poll(now: now, today: today, on: &channel) {
        if let step = hear(event, now, on: &channel) { return step }
      }
    }
    return nil
  }

  @inline(never)
  private mutating func hear(
    _ event: Wallet.Event, _ now: UInt32, on channel: inout some Channel & ~Copyable
  ) -> Step? {
    switch event {
    case .offer:
      (hasOffer, refusal) = (true, nil)
      guard let sale = wallet.sale, wishes.allows(sale) else {
        // Keep the running timeout, or a till that keeps offering other amounts could make a script
        // wait for ever.
        return hail(after: .outOfBounds, stage == .listening ? listeningSince : now, on: &channel)
      }
      ending.clear()
      passbook.clear()
      return enter(.comparing, .recall)
    case .refused(let failure):
      // While an offer is shown, a refused one is another till's and must not interrupt the payer.
      guard stage == .listening else { return nil }
      ending.set(.offerRefused)
      (hasOffer, refusal) = (false, failure)
      return .listening
    case .expired: return hail(after: .offerEnded, now, on: &channel)
    case .pending: return .waiting
    case .outcome(let outcome):
      // A partial approval must be below the total. A larger number might not even be a valid
      // amount.
      let whole = total?.units ?? wallet.sale?.most ?? 0
      if outcome.approvedUnits < whole { ending.set(outcome) } else { ending.set(.unreadable) }
      return record()
    }
  }

  /// Goes back to listening, with the timeout counted from `since`. Hearing an offer ends a hail,
  /// so a new hail starts whenever an offer is passed over.
  private mutating func hail(
    after reason: Reason?, _ since: UInt32, on channel: inout some Channel & ~Copyable
  ) -> Step {
    wallet.stop(on: &channel)
    // A device that cannot play the hail's band only listens.
    try? wallet.client.hail(silent: wishes.hailsSilently, on: &channel)
    if let reason { ending.set(reason) } else { ending.clear() }
    passbook.clear()
    (listeningSince, hasOffer, total) = (since, reason != nil, nil)
    return enter(.listening, .listening)
  }

  private mutating func pay(on channel: inout some Channel & ~Copyable) -> Step? {
    guard let isStored = question.reply else { return nil }
    tokenCounter = 0
    if isStored, !isStopping, (try? wallet.pay(Record(passbook.record))) != nil {
      return enter(.paying, .sending)
    }
    wallet.abandon(on: &channel)
    // A payment that is being resumed may have been sent before.
    let isResumed = stage == .reviewing
    ending.set(isResumed ? .walletStopped : isStored ? .stoppedUnsent : .walletUnrecorded)
    return record()
  }

  private mutating func record() -> Step {
    if ending.kind == .notCharged { passbook.dropRecord() }
    return enter(.recording, .store)
  }

  private mutating func conclude() -> Step? {
    guard let isStored = question.reply else { return nil }
    // The history still says pending and the offer is live, so the next start may send the card
    // after all. The outcome is therefore unknown.
    if !isStored, ending.reason == .stoppedUnsent { ending.set(.walletStopped) }
    ending.isUnstored = !isStored
    passbook.dropRecord()
    let isWanted = (total ?? wallet.sale?.amount).map { wishes.allows($0) } ?? true
    return isWanted || isStopping ? enter(.idle, .ended) : enter(.returning, .resumed)
  }

  private mutating func end(_ reason: Reason, on channel: inout some Channel & ~Copyable) -> Step {
    wallet.stop(on: &channel)
    ending.set(reason)
    if reason != .unresolved { passbook.clear() }
    return enter(.idle, .ended)
  }

  private mutating func enter(_ next: Stage, _ step: Step) -> Step {
    stage = next
    return step
  }
}
