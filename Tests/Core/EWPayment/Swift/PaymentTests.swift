import EWBase
import EWExchange
import EWExchangeSupport
import EWPayment
import EWTestSupport
import Testing

/// A terminal and a wallet on a perfect channel.
private final class Counter {
  var terminal: Placed<Terminal>
  var wallet: Placed<Wallet>
  var (tillChannel, walletChannel) = (FakeChannel(), FakeChannel())
  var cards: [Card] = []
  var tillOutcomes: [Outcome] = []
  var walletOutcomes: [Outcome] = []
  var air: [Frame] = []
  /// In place of the wallet's own polling, for a client that sends what no wallet would.
  var isBareClient = false
  private var now: UInt32 = 0
  private var counter: UInt64 = 0

  init() throws {
    terminal = try makeTerminal(Fixture.credentials(Fixture.certificate()))
    wallet = try makeWallet()
  }

  func charge(_ id: String) throws {
    counter += 1
    let terms = Terms(today: Fixture.today, lifetime: 60, isSilent: false)
    try terminal.it.charge(sale(id), terms, fresh: fresh(counter), on: &tillChannel)
    run(seconds: 1)
  }

  @discardableResult
  func pay(with card: Card) throws -> [UInt8] {
    let id = wallet.it.client.offer?.id ?? 0
    let record = try wallet.it.approve(offerID: id, with: card, fresh: fresh(counter))
    try wallet.it.pay(record)
    defer { run(seconds: 1) }
    return [UInt8](record)
  }

  func send(_ bytes: [UInt8]) throws {
    let id = wallet.it.client.offer?.id ?? 0
    try bytes.withRegion {
      let record = try wallet.it.client.seal($0, offerID: id, fresh: fresh(counter))
      try wallet.it.client.play(record)
    }
    run(seconds: 1)
  }

  func decide(_ outcome: Outcome) throws {
    try terminal.it.decide(outcome)
    run(seconds: 1)
  }

  func run(seconds: Int) {
    for _ in 0..<10 * seconds {
      now += 100
      while let event = terminal.it.poll(now: now, on: &tillChannel) {
        if case .authorize(let card) = event { cards.append(card) }
        if case .outcome(let outcome) = event { tillOutcomes.append(outcome) }
      }
      if isBareClient {
        _ = wallet.it.client.poll(now: now, today: Fixture.today, on: &walletChannel) { _ in true }
      }
      while !isBareClient,
        let event = wallet.it.poll(now: now, today: Fixture.today, on: &walletChannel)
      {
        if case .outcome(let outcome) = event { walletOutcomes.append(outcome) }
      }
      (walletChannel.inbox, tillChannel.inbox) = (tillChannel.drain(), walletChannel.drain())
      air += walletChannel.inbox + tillChannel.inbox
    }
  }
}

/// 4111 1111 1111 1111, good until April 2029, as it is sealed.
private let sealedCard: [UInt8] =
  [1, 0, 0x41, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0xFF, 0xFF, 0xED, 0x07, 4, 0xFF, 0xFF]
  + [UInt8](repeating: 0, count: 47)

@Suite struct PaymentTests {
  private let counter: Counter

  init() throws {
    counter = try Counter()
    try counter.charge("1")
  }

  @Test func theCardIsHandedOverOnceAndKeptNowhere() throws {
    let record = try counter.pay(with: card(code: "737", holder: "A CARDHOLDER"))
    #expect(counter.cards.map { String($0.holder) } == ["A CARDHOLDER"])
    #expect(counter.cards.map(\.securityCode.count) == [3])
    let places = [
      counter.terminal.memory, counter.wallet.memory, record, counter.air.flatMap(\.bytes),
    ]
    let forms = [
      Array("CARDHOLDER".utf8), Array("11111111".utf8), Array(sealedCard[2..<10]),
      [4, 1, 1, 1, 1, 1, 1, 1],
    ]
    for form in forms { #expect(!places.contains { $0.holds(form) }) }
  }

  @Test func theReceiptArrivesAndTheSaleIsNotOfferedAgain() throws {
    let receipt = String(repeating: "é", count: 42)
    try counter.pay(with: card())
    try counter.decide(decision(.approved, code: "123456", receipt))
    #expect(counter.walletOutcomes.map { String($0.text) } == [receipt])
    #expect(counter.walletOutcomes.map { String($0.authorizationCode) } == ["123456"])
    #expect(failure { try counter.decide(decision(.declined)) } == .order)
    #expect(failure { try counter.charge("1") } == .alreadyPaid)
  }

  @Test func aRecordingChargesNothing() throws {
    try counter.pay(with: card())
    try counter.decide(decision(.declined))
    let recording = counter.air
    try counter.charge("1")
    counter.tillChannel.inbox += recording
    counter.run(seconds: 5)
    #expect(counter.cards.count == 1)
  }

  @Test func aPaymentShownAsNotChargedCannotBePlayedLate() throws {
    let id = counter.wallet.it.client.offer?.id ?? 0
    let record = try [UInt8](counter.wallet.it.approve(offerID: id, with: card(), fresh: fresh(1)))
    counter.wallet.it.stop(on: &counter.walletChannel)
    counter.run(seconds: 1)
    #expect(
      failure { try record.withRegion { try counter.wallet.it.pay(Record($0)) } } == .offerGone)
    counter.run(seconds: 5)
    #expect(counter.walletOutcomes.map(\.kind) == [.notCharged])
    #expect(counter.cards.isEmpty)
  }

  @Test func aCardForTheOfferBeforeIsNotCharged() throws {
    let id = counter.wallet.it.client.offer?.id ?? 0
    try counter.wallet.it.pay(counter.wallet.it.approve(offerID: id, with: card(), fresh: fresh(1)))
    try counter.charge("2")
    #expect(counter.air.contains { $0.kind == .reply })
    #expect(counter.walletOutcomes.map(\.kind) == [.notCharged])
    #expect(counter.cards.isEmpty)
  }

  @Test func inADinTheAnswerIsPlayedTwice() throws {
    try counter.pay(with: card())
    try counter.decide(decision(.approved))
    let reply = try #require(counter.air.first { $0.kind == .reply })
    func answers(on rung: Rung, lossDB: Int32) -> [Rung] {
      counter.air = []
      counter.tillChannel.inbox.append(Frame(reply.bytes, on: rung).fainter(byDB: lossDB))
      counter.run(seconds: 2)
      #expect(Set(counter.air.map(\.bytes)).count == 1)
      return counter.air.map(\.rung)
    }
    #expect(answers(on: .counter, lossDB: 0) == [.counter])
    #expect(answers(on: .counter, lossDB: 10) == [.counter, .noisy])
    #expect(answers(on: .noisy, lossDB: 0) == [.counter, .noisy])
    #expect(answers(on: .tap, lossDB: 10) == [.tap])
  }

  @Test func aFurtherRequestIsNoSecondAuthorisation() throws {
    counter.isBareClient = true
    try counter.send(sealedCard)
    try counter.decide(decision(.approved))
    try sealedCard.withRegion { try counter.wallet.it.client.ask($0) }
    counter.run(seconds: 10)
    #expect(counter.air.contains { $0.kind == .request })
    #expect(counter.cards.count == 1 && counter.tillOutcomes.count == 1)
  }

  @Test func aLaterVersionsFieldsAreSkipped() throws {
    try counter.send(sealedCard + [1, 2, 3])
    #expect(counter.cards.count == 1)
  }

  @Test func theTerminalItselfDeclinesWhatIsNoCard() throws {
    var dice = Dice(seed: 1)
    let random = (0..<100).map { _ in
      sealedCard.prefix(dice.roll(0...12)) + dice.bytes(dice.roll(0...190))
    }
    for bytes in [[], sealedCard.flipping(5), sealedCard.flipping(12, by: 8)]
      + random.map(Array.init)
    {
      try counter.send(bytes)
      try counter.charge("1")
    }
    #expect(counter.cards.isEmpty)
    #expect(counter.walletOutcomes.map(\.kind) == Array(repeating: .declined, count: 103))
    #expect(counter.walletOutcomes.prefix(3).map { String($0.responseCode) } == ["14", "14", "54"])
  }

  @Test func anAnswerThatIsNoOutcomeIsUnknown() throws {
    var dice = Dice(seed: 2)
    for round in 0..<50 {
      try counter.pay(with: card())
      let bytes = [UInt8(round % 6)] + dice.bytes(dice.roll(0...95))
      try bytes.withRegion { try counter.terminal.it.service.answer($0) }
      try counter.charge("1")
      counter.run(seconds: 2)
    }
    #expect(counter.walletOutcomes.map(\.kind) == Array(repeating: .unknown, count: 50))
  }

  @Test func anUnknownPaymentWarnsOfItsMerchantUntilItIsSettled() throws {
    let record = try counter.pay(with: card())
    counter.run(seconds: 50)
    #expect((counter.tillOutcomes + counter.walletOutcomes).map(\.kind) == [.unknown, .unknown])
    #expect(failure { try counter.decide(decision(.approved)) } == .order)
    try counter.charge("1")
    #expect(counter.wallet.it.hasUnresolvedPayment == true)

    counter.wallet = try makeWallet()
    counter.run(seconds: 2)
    for isUnresolved in [true, false, true] {
      try record.withRegion {
        try counter.wallet.it.remember(Record($0), isUnresolved: isUnresolved)
      }
      #expect(counter.wallet.it.hasUnresolvedPayment == isUnresolved)
    }

    counter.terminal = try makeTerminal(Fixture.credentials(Fixture.certificate(merchant: "SHOP")))
    try counter.charge("2")
    #expect(counter.wallet.it.sale.map { String($0.id) } == "2")
    #expect(counter.wallet.it.hasUnresolvedPayment == false)
  }
}

extension Wallet {
  mutating func approve(offerID: UInt64, with card: Card, fresh: Freshness) throws -> Record {
    var draft = try draft(offerID: offerID)
    try draft.pay(with: card)
    return try approve(draft, fresh: fresh)
  }
}
