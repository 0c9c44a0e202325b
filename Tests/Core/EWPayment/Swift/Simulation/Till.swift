import EWCrypto
import EWExchange
import EWPayment
import EWTestSupport

/// A real terminal with its host, cashier, secure element and acquirer. The acquirer ignores sale
/// ids, so that nothing hides a second charge.
final class Till: Device {
  private struct Call {
    let offer: OfferEntry
    let due: Int
    let approves: Bool
    /// False if the acquirer's answer will not reach the terminal.
    var isAwaited: Bool
  }

  nonisolated(unsafe) private static let certificates = (0..<2).map {
    try! Fixture.certificate(till: $0)
  }

  private unowned let world: World
  private let number: Int
  /// Stands in for version 0.1, which hears no hail and says nothing of the offer before.
  private let isReleased: Bool

  // These and the counter outlast a restart.
  private var sales: [Sale] = []
  private var attempts = 0
  private var call: Call?
  private var offer: OfferEntry?

  private var terminal: Placed<Terminal>!
  private var clock: UInt32 = 0
  private var isBusy = false
  private var holdsKeys = false
  private var nextOffer = 0
  private var cancelAt = Int.max
  private var element: (peer: Bytes<32>, due: Int)?

  init(_ world: World, number: Int) throws {
    (self.world, self.number) = (world, number)
    isReleased = world.chance(world.conditions.released)
    super.init()
    for index in 0..<world.dice.roll(1...2) {
      sales.append(try sale("T\(number)S\(index)", cents: world.dice.roll(1...99_999)))
    }
    try restart()
  }

  override var isDone: Bool { sales.isEmpty && !holdsKeys }

  override func turn(at _: Int) throws {
    if world.restarts(.tillRestarted) { try restart() }
    try runAcquirer()
    try runSecureElement()
    if world.now >= cancelAt, attempts < 3, offer?.payer == nil, world.chance(500) {
      world.note(.offeredAfresh)
      offer?.isCancelled = true
      cancelAt = .max
      try offerNext()
    } else if world.now >= cancelAt, (try? terminal.it.service.cancel(on: &channel)) != nil {
      world.note(.cancelled)
      offer?.isCancelled = true
      rest()
    }
    if !isBusy, call == nil, world.now >= nextOffer { try offerNext() }
    if isReleased { channel.inbox.removeAll { $0.kind == .hail } }
    while let event = terminal.it.poll(now: clock &+ UInt32(world.now), on: &channel) {
      try handle(event)
    }
    if let frame = channel.outbox.last { check(frame) }
  }

  private func check(_ frame: Frame) {
    world.require(
      frame.rung.isSilent || !world.conditions.isSilent, "an inaudible till was audible")
    if frame.kind == .offer {
      let isLive = offer.map { world.now < $0.end && !$0.isCancelled && $0.payer == nil }
      world.require(isLive == true, "an offer was played after its end")
    }
    guard frame.kind == .notUsed, let id = terminal.it.service.offer?.id,
      UInt64(frame.bytes[1]) + 256 * UInt64(frame.bytes[2]) != id & 0xFFFF
    else { return }
    if isReleased { _ = channel.drain() } else { world.note(.notUsedForOfferBefore) }
  }

  private func restart() throws {
    terminal = try makeTerminal(
      Fixture.credentials(
        Self.certificates[number], till: number, hasSecureElement: world.conditions.hasSecureElement
      ))
    (channel.inbox, channel.isPlaying) = ([], false)
    (clock, holdsKeys, element) = (world.newClock(), false, nil)
    call?.isAwaited = false
    rest()
  }

  private func rest() {
    (isBusy, cancelAt) = (false, .max)
    nextOffer = world.now + world.dice.roll(0...1) * world.dice.roll(0...8000)
  }

  /// The last offer is settled by now, since no call is open.
  private func offerNext() throws {
    if offer?.isCharged == true || attempts == 3 {
      (sales, attempts, offer) = (Array(sales.dropFirst()), 0, nil)
    }
    guard let sale = sales.first else { return }
    if attempts > 0 { world.note(.offeredAgain) }
    (counter, attempts) = (counter + 1, attempts + 1)
    if world.restarts(.tillRestartedBeforeOffer) { return try restart() }
    let seconds = world.dice.roll(3...30)
    let pace: Terms.Pace = isReleased ? .frequent : world.conditions.isOnHail ? .onHail : .sparse
    let terms = Terms(
      today: Fixture.today, lifetime: UInt32(seconds), isSilent: world.conditions.isSilent,
      pace: pace)
    try terminal.it.charge(sale, terms, fresh: world.freshness(counter), on: &channel)
    offer = OfferEntry(
      sale, end: world.now + 1000 * seconds, isOnHail: pace == .onHail, isOfReleasedTill: isReleased
    )
    let earlier = world.offers.updateValue(offer!, forKey: terminal.it.service.offer!.id)
    world.require(earlier == nil, "an offer was made twice")
    (isBusy, holdsKeys) = (true, true)
    if world.chance(world.conditions.trouble) { cancelAt = world.now + world.dice.roll(0...4000) }
  }

  private func handle(_ event: Terminal.Event) throws {
    switch event {
    case .offering: break
    case .finished: holdsKeys = false
    case .expired:
      world.note(.expired)
      rest()
    case .keyNeeded(let peer): element = (peer, world.now + world.dice.roll(0...1500))
    case .authorize(let card):
      guard let offer else { return world.require(false, "authorised after the last sale") }
      try authorize(card, offer)
    case .outcome(let outcome):
      world.require(offer?.outcome == nil, "an offer had two outcomes")
      offer?.outcome = outcome
      if outcome.kind == .unknown { world.note(.overdue) }
      if String(outcome.responseCode) == "54" { world.note(.expiredCard) }
      call?.isAwaited = false
      rest()
    }
  }

  private func authorize(_ card: Card, _ offer: OfferEntry) throws {
    let approval = world.approvals[Int(String(card.holder))!]
    world.require(offer.payer == nil && !approval.isTaken, "authorised twice")
    world.require(world.now < offer.end && !offer.isCancelled, "authorised after the offer's end")
    world.require(world.offers[approval.offerID] === offer, "authorised for another offer")
    world.require(
      approval.sale.amount == offer.sale.amount && approval.sale.id == offer.sale.id,
      "authorised for a sale that the payer did not see")
    (offer.payer, approval.isTaken) = (approval, true)
    if world.restarts(.tillRestartedWithCard) { return try restart() }
    if world.restarts(.tillRestartedBeforeCall) {
      call = Call(offer: offer, due: world.now + 2000, approves: false, isAwaited: false)
      return try restart()
    }
    let trouble = world.conditions.trouble
    let most = world.chance(trouble, of: .slowAcquirer) ? 60_000 : 600
    call = Call(
      offer: offer, due: world.now + world.dice.roll(0...most), approves: world.chance(750),
      isAwaited: !world.chance(trouble / 2, of: .silentAcquirer))
  }

  private func runAcquirer() throws {
    guard let call, world.now >= call.due else { return }
    (self.call, call.offer.isCharged) = (nil, call.approves)
    guard call.isAwaited else { return }
    if world.restarts(.tillRestartedBeforeDecision) { return try restart() }
    let outcome = try decision(call.approves ? .approved : .declined, code: "\(number)-\(counter)")
    try terminal.it.decide(outcome)
    guard world.restarts(.tillRestartedAfterDecision) else { return }
    call.offer.outcome = outcome
    try restart()
  }

  /// Its result may come when the terminal has moved on, and is then refused or of no use.
  private func runSecureElement() throws {
    guard let (peer, due) = element, world.now >= due else { return }
    element = nil
    world.note(.secureElement)
    let fails = world.chance(world.conditions.trouble, of: .secureElementFailed)
    try? terminal.it.service.agree(
      fails ? nil : X25519.sharedSecret(Fixture.secretKey(till: number), with: peer))
  }
}
