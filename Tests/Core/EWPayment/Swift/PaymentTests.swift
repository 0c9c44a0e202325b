import EWBase
import EWExchange
import EWPayment
import EWTestSupport
import Testing

/// 4111 1111 1111 1111, good until April 2029, as it is sealed.
private let sealedCard: [UInt8] =
  [1, 0, 0x41, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0xFF, 0xFF, 0xED, 0x07, 4, 0xFF, 0xFF]
  + [UInt8](repeating: 0, count: 47)

@Suite struct PaymentTests {
  private let counter = Counter()
  private var till: TerminalSide { counter.till }
  private var payer: WalletSide { counter.payer }

  init() throws { try counter.charge("1") }

  @Test func theCardIsHandedOverOnceAndKeptNowhere() throws {
    let record = try counter.pay(with: card(code: "737", holder: "A CARDHOLDER"))
    #expect(till.cards.map { String($0.holder) } == ["A CARDHOLDER"])
    #expect(till.cards.map(\.securityCode.count) == [3])
    let places = [till.terminal.memory, payer.wallet.memory, record, counter.air.flatMap(\.bytes)]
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
    #expect(payer.outcomes.map { String($0.text) } == [receipt])
    #expect(payer.outcomes.map { String($0.authorizationCode) } == ["123456"])
    #expect(failure { try counter.decide(decision(.declined)) } == .order)
    #expect(failure { try counter.charge("1") } == .alreadyPaid)
  }

  @Test func aRecordingChargesNothing() throws {
    try counter.pay(with: card())
    try counter.decide(decision(.declined))
    let recording = counter.air
    try counter.charge("1")
    till.channel.inbox += recording
    try counter.run(for: 5000)
    #expect(till.cards.count == 1)
  }

  @Test func aPaymentShownAsNotChargedCannotBePlayedLate() throws {
    let record = try payer.approve(card())
    payer.wallet.it.stop(on: &payer.channel)
    try counter.run(for: 1000)
    #expect(failure { try payer.pay(record) } == .offerGone)
    try counter.run(for: 5000)
    #expect(payer.outcomes.map(\.kind) == [.notCharged])
    #expect(till.cards.isEmpty)
  }

  @Test func aCardForTheOfferBeforeIsNotCharged() throws {
    try payer.pay(payer.approve(card()))
    try counter.charge("2")
    #expect(counter.air.contains { $0.kind == .reply })
    #expect(payer.outcomes.map(\.kind) == [.notCharged])
    #expect(till.cards.isEmpty)
  }

  @Test func inADinTheAnswerIsPlayedTwice() throws {
    try counter.pay(with: card())
    try counter.decide(decision(.approved))
    let reply = try #require(counter.air.first { $0.kind == .reply })
    func answers(on rung: Rung, lossDB: Int32) throws -> [Rung] {
      counter.air = []
      till.channel.inbox.append(Frame(reply.bytes, on: rung).fainter(byDB: lossDB))
      try counter.run(for: 2000)
      #expect(Set(counter.air.map(\.bytes)).count == 1)
      return counter.air.map(\.rung)
    }
    #expect(try answers(on: .counter, lossDB: 0) == [.counter])
    #expect(try answers(on: .counter, lossDB: 10) == [.counter, .noisy])
    #expect(try answers(on: .noisy, lossDB: 0) == [.counter, .noisy])
    #expect(try answers(on: .tap, lossDB: 10) == [.tap])
  }

  @Test func aFurtherRequestIsNoSecondAuthorisation() throws {
    payer.isBareClient = true
    try counter.send(sealedCard)
    try counter.decide(decision(.approved))
    try sealedCard.withRegion { try payer.wallet.it.client.ask($0) }
    try counter.run(for: 10_000)
    #expect(counter.air.contains { $0.kind == .request })
    #expect(till.cards.count == 1 && till.outcomes.count == 1)
  }

  @Test func aLaterVersionsFieldsAreSkipped() throws {
    try counter.send(sealedCard + [1, 2, 3])
    #expect(till.cards.count == 1)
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
    #expect(till.cards.isEmpty)
    #expect(payer.outcomes.map(\.kind) == Array(repeating: .declined, count: 103))
    #expect(payer.outcomes.prefix(3).map { String($0.responseCode) } == ["14", "14", "54"])
  }

  @Test func anAnswerThatIsNoOutcomeIsUnknown() throws {
    var dice = Dice(seed: 2)
    for round in 0..<50 {
      try counter.pay(with: card())
      let bytes = [UInt8(round % 6)] + dice.bytes(dice.roll(0...95))
      try bytes.withRegion { try till.terminal.it.service.answer($0) }
      try counter.charge("1")
      try counter.run(for: 2000)
    }
    #expect(payer.outcomes.map(\.kind) == Array(repeating: .unknown, count: 50))
  }

  @Test func anUnknownPaymentWarnsOfItsMerchantUntilItIsSettled() throws {
    let record = try counter.pay(with: card())
    try counter.run(for: 50_000)
    #expect((till.outcomes + payer.outcomes).map(\.kind) == [.unknown, .unknown])
    #expect(failure { try counter.decide(decision(.approved)) } == .order)
    try counter.charge("1")
    #expect(payer.wallet.it.hasUnresolvedPayment == true)

    payer.wallet = try makeWallet()
    try counter.run(for: 2000)
    for isUnresolved in [true, false, true] {
      try record.withRegion { try payer.wallet.it.remember(Record($0), isUnresolved: isUnresolved) }
      #expect(payer.wallet.it.hasUnresolvedPayment == isUnresolved)
    }

    till.terminal = try makeTerminal(Fixture.credentials(Fixture.certificate(merchant: "SHOP")))
    try counter.charge("2")
    #expect(payer.wallet.it.sale.map { String($0.id) } == "2")
    #expect(payer.wallet.it.hasUnresolvedPayment == false)
  }
}
