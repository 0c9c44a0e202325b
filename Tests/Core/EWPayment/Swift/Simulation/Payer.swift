import EWExchange
import EWPayment
import EWTestSupport

/// A real wallet with its host and a payer, who pays whatever is shown a few times.
final class Payer: Device {
  /// A month behind the tills, so that it will send a card that they find expired.
  private static let today = try! Day(2027_02_15)

  private unowned let world: World
  private let number: Int
  /// Stands in for version 0.1, which never hails and cannot tell a loud offer from a faint one.
  private let isReleased: Bool

  // These and the counter outlast a restart.
  private var history: [Approval] = []
  private var pending: Approval?

  private var wallet: Placed<Wallet>!
  private var clock: UInt32 = 0
  private var shown: (offerID: UInt64, sale: Sale, levelDB: Int32, due: Int)?
  private var isSilent = false
  private var stopAt = Int.max
  private var lastTime: UInt32 = 0

  init(_ world: World, number: Int) throws {
    (self.world, self.number) = (world, number)
    isReleased = world.chance(world.conditions.released)
    super.init()
    try restart()
  }

  override var isDone: Bool { pending == nil }

  override func turn(at _: Int) throws {
    guard pending != nil || history.count < 4 else { return channel.inbox.removeAll() }
    if world.restarts(.walletRestarted) { try restart() }
    if let shown, world.now >= shown.due { try approve(shown.offerID, shown.sale) }
    if !isReleased, pending == nil, shown == nil, world.chance(50, of: .hailed) {
      isSilent = world.conditions.isSilent
      try wallet.it.client.hail(silent: isSilent, on: &channel)
    }
    if isReleased { channel.inbox = channel.inbox.map { Frame($0.bytes, on: $0.rung) } }
    if world.now >= stopAt {
      world.note(.payerStopped)
      wallet.it.stop(on: &channel)
      (stopAt, shown) = (.max, nil)
    }
    if clock &+ UInt32(world.now) < lastTime { world.note(.clockWrapped) }
    lastTime = clock &+ UInt32(world.now)
    while let event = wallet.it.poll(
      now: clock &+ UInt32(world.now), today: Self.today, on: &channel)
    {
      try handle(event)
    }
    if isReleased, channel.outbox.last?.kind == .hail {
      world.require(pending != nil, "a wallet that was merely listening hailed")
      _ = channel.drain()
    }
    world.require(!isSilent || channel.outbox.allSatisfy(\.rung.isSilent), "a wallet was audible")
  }

  private func restart() throws {
    wallet = try makeWallet(number)
    (channel.inbox, channel.isPlaying) = ([], false)
    (clock, lastTime, shown, stopAt) = (world.newClock(), 0, nil, .max)
    for approval in history {
      let isUnresolved = approval.outcomes.last?.kind ?? .unknown == .unknown
      try approval.record?.withRegion {
        try wallet.it.remember(Record($0), isUnresolved: isUnresolved)
      }
    }
    pending?.isResumed = true
    if let pending { try pay(pending) }
  }

  private func pay(_ approval: Approval) throws {
    (pending, isSilent) = (approval, approval.isSilent)
    try approval.record!.withRegion { try wallet.it.pay(Record($0)) }
  }

  /// The card's holder is the approval's number, so that the till can tell whose card it was given.
  private func approve(_ offerID: UInt64, _ sale: Sale) throws {
    let card = try card(
      year: world.chance(30) ? 2027 : 2029, month: 2, holder: "\(world.approvals.count)")
    (counter, shown) = (counter + 1, nil)
    if wallet.it.hasUnresolvedPayment { world.note(.warned) }
    let record = try wallet.it.approve(
      offerID: offerID, with: card, fresh: world.freshness(counter))
    let approval = Approval(offerID: offerID, sale, isSilent: isSilent)
    world.approvals.append(approval)
    world.note(.approval)
    if world.restarts(.walletRestartedBeforeRecord) { return try restart() }
    world.require(!history.contains { $0.offerID == offerID }, "one wallet replied twice")
    (approval.record, pending) = (record, approval)
    history.append(approval)
    if world.restarts(.walletRestartedBeforeReply) { return try restart() }
    try pay(approval)
    if world.chance(world.conditions.trouble / 2) {
      stopAt = world.now + world.dice.roll(0...1) * world.dice.roll(0...3000)
    }
  }

  private func handle(_ event: Wallet.Event) throws {
    switch event {
    case .offer:
      world.require(pending == nil, "an offer was shown during a payment")
      let most = world.chance(world.conditions.trouble) ? 30_000 : 2000
      let (id, heard) = (wallet.it.client.offer!.id, wallet.it.client.reception)
      if let shown, heard.levelDB >= shown.levelDB + 7 { world.note(.replacedByLouder) }
      shown = (id, wallet.it.sale!, heard.levelDB, world.now + world.dice.roll(0...most))
      isSilent = heard.rung.isSilent
      if world.chance(world.conditions.trouble / 2, of: .declinedOffer) {
        wallet.it.stop(on: &channel)
        shown = nil
      }
    case .refused: world.note(.offerRefused)
    case .expired: shown = nil
    case .pending: world.require(pending?.isTaken == true, "pending, but no till has the card")
    case .outcome(let outcome):
      guard let approval = pending else { return world.require(false, "an outcome of nothing") }
      if world.restarts(.walletRestartedBeforeOutcome) { return try restart() }
      approval.outcomes.append(outcome)
      if isReleased, outcome.kind == .approved { world.note(.paidByReleasedWallet) }
      (pending, stopAt) = (nil, .max)
      if outcome.kind == .unknown, world.chance(200, of: .askedAgain) { try pay(approval) }
    }
  }
}
