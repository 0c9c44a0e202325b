import EWBase
import EWCheckout
import EWExchange
import EWPayment
import EWTestSupport

/// What the hosts of a till and of a payer share: their tries, and the faults that strike them.
class Host: Device {
  unowned let shop: Shop
  var triesLeft = 1
  var isBusy = false

  init(_ shop: Shop, lane: Int) throws {
    self.shop = shop
    super.init()
    self.lane = lane
    try restart()
    shop.devices.append(self)
  }

  override var isDone: Bool { !isBusy && triesLeft == 0 }

  func restart() throws { (channel, isBusy) = (FakeChannel(), false) }

  /// Carries out a step, with the fault that is due. Returns false if the power was cut.
  func survives(_ carryOut: (Fault?) throws -> Void, stop: () -> Void) throws -> Bool {
    let fault = shop.nextFault()
    if fault != .powerCutBefore { try carryOut(fault) }
    if fault == .stall { stalledUntil = shop.now + 60_000 }
    if fault == .stop { stop() }
    guard fault == .powerCutBefore || fault == .powerCutAfter else { return true }
    try restart()
    return false
  }
}

/// A till's host, with a cashier who offers the sale again until it is paid or refused.
final class TillHost: Host {
  var (saleID, cents) = ("ORDER-17", 5000)
  var (kind, tipLimit) = (Sale.Kind.plain, UInt64(0))
  var abilities = Order.Abilities()
  var acquirer: UInt32 = 30_000
  /// Nil for an unattended till.
  var cashier: (says: Bool, after: Int)?
  var diskDelay = 0
  private(set) var till: Placed<Till>!
  private(set) var steps: [(name: String, time: Int)] = []
  private(set) var shown: [Row] = []
  private(set) var requests: [(cents: UInt64?, emv: [UInt8])] = []
  private let credentials: Credentials
  private var pending: (due: Int, reply: () throws -> Void)?

  init(in shop: Shop, lane: Int = 0) throws {
    credentials = Fixture.credentials(try Fixture.certificate(till: lane), till: lane)
    try super.init(shop, lane: lane)
  }

  func time(of name: String) -> Int? { steps.last { $0.name == name }?.time }

  func start() throws {
    let order = try saleID.withRegion {
      try Order(
        amount: euros(cents: cents), id: $0, kind: kind, tipLimit: tipLimit,
        Terms(today: Fixture.today, lifetime: 20, isSilent: false, pace: .sparse),
        asksCashier: cashier != nil, acquirer: acquirer, abilities: abilities)
    }
    try till.it.start(order, fresh: nextFresh(), on: &channel)
    isBusy = true
  }

  override func turn(at _: Int) throws {
    if !isBusy, triesLeft > 0 {
      triesLeft -= 1
      try start()
    }
    while shop.now >= stalledUntil {
      if let (due, reply) = pending, shop.now >= due {
        pending = nil
        try reply()
      }
      guard let step = till.it.poll(now: shop.clock, on: &channel) else { return }
      steps.append((step.name, shop.now))
      pending = nil
      guard try survives({ try carryOut(step, $0) }, stop: { till.it.stop() }) else { return }
    }
  }

  override func restart() throws {
    try super.restart()
    till = Placed { Till(textCapacity: 200, in: &$0) }
    try till.it.terminal.adopt(credentials)
    pending = nil
  }

  private func carryOut(_ step: Step, _ fault: Fault?) throws {
    let (till, number) = (till!, till.it.question.number)
    var row = Row(till.it.hasOffer ? till.it.terminal.service.offer : nil, till.it.ending)
    (row.saleID, row.record) = (saleID, till.it.numberToKeep.array)
    func reply(_ yes: Bool, after delay: Int = 0) {
      pending = (shop.now + delay, { try till.it.reply(yes, step: number) })
    }
    switch step {
    case .recall:
      for (index, row) in shop.history.enumerated() where row.saleID == saleID && fault != .failure
      {
        try till.it.recall(PastPayment(id: UInt64(index + 1), kind: row.kind), step: number)
      }
      reply(fault != .failure)
    case .confirm: if let cashier { reply(cashier.says, after: cashier.after) }
    case .store:
      if fault != .failure { shop.history.store(row) }
      reply(fault != .failure && fault != .doubt, after: diskDelay)
    case .authorize where fault == .failure: reply(false)
    case .authorize:
      requests.append((till.it.terminal.total?.units, till.it.terminal.emv.array))
      let said = shop.authorize(key: row.key)
      pending = (shop.now + said.milliseconds, { try Self.answer(said, number, till) })
    case .ended: shown.append(row)
    case .finished: isBusy = false
    default: break
    }
  }

  private static func answer(_ reply: Reply, _ number: UInt32, _ till: Placed<Till>) throws {
    try withArena { arena in
      let answer = Answer(
        reply.kind, responseCode: arena.copy(Array(reply.responseCode.utf8)),
        authorizationCode: arena.copy(Array(reply.authorizationCode.utf8)),
        text: arena.copy(reply.text), approvedAmount: arena.copy(Array(reply.amount.utf8)),
        reference: arena.copy(Array(reply.reference.utf8)))
      try till.it.answer(answer, step: number)
    }
  }
}

/// A payer's host, with a person who pays whatever they are shown, warning or no warning.
final class PayerHost: Host {
  var wishes = Wishes()
  var card = try! visa()
  /// It pays in place of the card.
  var token: Token?
  var approval = Approval()
  var today = Fixture.today
  /// Nil for one who never answers.
  var approves: Bool? = true
  var history: [Row] = []
  private(set) var storedCounter: UInt32 = 0
  private(set) var payer: Placed<Payer>!
  private(set) var steps: [(name: String, time: Int, pastID: UInt64, reason: Reason?)] = []
  private(set) var shown: [Row] = []
  /// The attempts whose card it began to play.
  private(set) var sent: Set<String> = []
  private let issuers: [UInt8]

  init(in shop: Shop, lane: Int = 0, issuers: [UInt8] = Fixture.issuers) throws {
    self.issuers = issuers
    wishes.patience = 40_000
    try super.init(shop, lane: lane)
  }

  override func turn(at _: Int) throws {
    if !isBusy, triesLeft > 0 {
      (triesLeft, isBusy) = (triesLeft - 1, true)
      try payer.it.start(wishes)
    }
    while shop.now >= stalledUntil,
      let step = payer.it.poll(now: shop.clock, today: today, on: &channel)
    {
      steps.append((step.name, shop.now, payer.it.passbook.pastID, payer.it.ending.reason))
      guard try survives({ try carryOut(step, $0) }, stop: { payer.it.stop() }) else { return }
    }
  }

  override func restart() throws {
    try super.restart()
    payer = Placed { Payer(in: &$0) }
    try payer.it.wallet.client.adopt(number: lane, issuers: issuers)
  }

  func approve(_ step: UInt32) throws {
    var draft = try payer.it.draft(approval, step: step)
    if let token { try draft.pay(with: token, sessionKey: nil) } else { try draft.pay(with: card) }
    try payer.it.approve(draft, fresh: nextFresh())
  }

  private func carryOut(_ step: Step, _ fault: Fault?) throws {
    let number = payer.it.question.number
    var row = Row(payer.it.hasOffer ? payer.it.wallet.client.offer : nil, payer.it.ending)
    switch step {
    case .recall:
      if fault != .failure { try recall(number) }
      try payer.it.reply(fault != .failure, step: number)
    case .confirm:
      if approves == true { try approve(number) }
      if approves == false { try payer.it.reply(false, step: number) }
    case .store:
      storedCounter = max(storedCounter, payer.it.tokenCounter)
      (row.record, row.time) = (payer.it.passbook.record.array, shop.now)
      if fault != .failure { history.store(row) }
      try payer.it.reply(fault != .failure && fault != .doubt, step: number)
    case .sending: sent.insert(row.key)
    // Without a label or a past, no card was sealed, and there is no payment to speak of.
    case .ended, .resumed:
      if payer.it.label == nil, payer.it.passbook.pastID == 0 { row.key = "" }
      shown.append(row)
      if case .ended = step { isBusy = false }
    default: break
    }
  }

  private func recall(_ number: UInt32) throws {
    for (index, row) in history.enumerated().reversed() {
      let isStale = try withArena { arena in
        let entry = Entry(
          PastPayment(id: UInt64(index + 1), kind: row.kind),
          age: Int64(shop.now - row.time) / 1000,
          merchantID: arena.copy(Array(row.merchantID.utf8)),
          merchantName: arena.copy(Array("Corner Café".utf8)), record: arena.copy(row.record))
        return try payer.it.recall(entry, step: number)
      }
      if isStale { history[index].kind = .unknown }
    }
  }
}
