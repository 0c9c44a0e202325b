import EWCheckout
import EWExchange
import EWPayment
import EWTestSupport
import Testing

func sell(_ reply: Reply = Reply(), prepare: (Shop, TillHost, PayerHost) throws -> Void)
  throws -> (shop: Shop, till: TillHost, payer: PayerHost)
{
  let shop = Shop()
  let (till, payer) = (try TillHost(in: shop), try PayerHost(in: shop))
  shop.replies = [reply]
  try prepare(shop, till, payer)
  try shop.run()
  return (shop, till, payer)
}

/// What the till stores of an answer, and what the wallet is told.
private func rows(for reply: Reply) throws -> (stored: Row, told: Row) {
  let (shop, _, payer) = try sell(reply) { _, _, _ in }
  return (try #require(shop.history.last), try #require(payer.shown.last))
}

@Suite struct TillTests {
  @Test func theStepsComeInOrder() throws {
    let (_, till, payer) = try sell { _, till, _ in till.cashier = (true, 1000) }
    #expect(
      till.steps.map(\.name).joined(separator: " ")
        == "recall offer confirm store recall authorize store ended quiet finished")
    #expect(
      payer.steps.map(\.name).joined(separator: " ")
        == "recall listening recall offer confirm store sending waiting store ended")
    let ended = try #require(till.time(of: "ended"))
    #expect((4000...5000).contains(try #require(till.time(of: "quiet")) - ended))
    #expect((30_000...30_200).contains(try #require(till.time(of: "finished")) - ended))
  }

  @Test func aTrialAsksNobody() throws {
    let (shop, _, payer) = try sell { _, till, _ in till.acquirer = 0 }
    #expect(shop.attempts.isEmpty && payer.shown.map(\.reason) == [.trial])
    #expect(shop.history.map(\.authorizationCode) == ["NOPAY"])
  }

  @Test func theLatestAnswerInTimeReachesTheWallet() throws {
    let (shop, _, payer) = try sell(Reply(milliseconds: 26_900)) { _, till, _ in
      (till.cashier, till.diskDelay) = ((true, 14_900), 3000)
    }
    #expect(shop.history.map(\.kind) == [.approved] && payer.shown.map(\.kind) == [.approved])
  }

  @Test(arguments: [
    (15_100, 0, 300, Reason.cashierLate), (14_000, 26_500, 300, .tillSlow),
    (0, 0, 30_100, .acquirerLate), (14_000, 10_000, 21_500, .acquirerLate),
  ])
  func bothSidesAgreeOnAMissedDeadline(cashier: Int, disk: Int, acquirer: Int, reason: Reason)
    throws
  {
    let (shop, _, payer) = try sell(Reply(milliseconds: acquirer)) { _, till, _ in
      (till.cashier, till.diskDelay) = ((true, cashier), disk)
    }
    #expect(shop.history.map(\.reason) == [reason] && payer.shown.map(\.reason) == [reason])
    #expect(shop.attempts.count == (reason == .acquirerLate ? 1 : 0))
  }

  @Test func aReplyToAnEarlierStepIsRefused() throws {
    let shop = Shop()
    let (till, _) = (try TillHost(in: shop), try PayerHost(in: shop))
    (till.cashier, till.diskDelay) = ((true, 60_000), 60_000)
    try shop.run(for: 10_000)
    let confirmation = till.till.it.question.number
    try shop.run(for: 10_000)
    #expect(till.steps.last?.name == "store")
    #expect(failure { try till.till.it.reply(true, step: confirmation) } == .order)
    #expect(failure { try till.start() } == .order)
  }

  @Test(
    arguments: [
      (Outcome.Kind.approved, Reason.alreadyPaid), (.unknown, .unresolved), (nil, .unresolved),
    ] as [(Outcome.Kind?, Reason)])
  func aSaleThatMayBePaidIsNotOffered(kind: Outcome.Kind?, reason: Reason) throws {
    let (_, till, _) = try sell { shop, _, _ in shop.history = [Row(.declined), Row(kind)] }
    #expect(till.shown.map(\.reason) == [reason] && till.time(of: "offer") == nil)
    #expect(till.till.it.blockingID == 2)
  }

  @Test func aBadCardIsStoredAndNeverSent() throws {
    let (shop, _, payer) = try sell { _, _, payer in
      (payer.card, payer.today) = (try visa(year: 2027), try Day(2027_02_01))
    }
    #expect(shop.attempts.isEmpty && shop.history.map(\.responseCode) == ["54"])
    #expect(payer.shown.map(\.reason) == [.cardExpired])
  }

  @Test(arguments: ["20.00", "50.01", "5000", "fifty", "-50.00", "0", "50,000", "50.001", "€50"])
  func anApprovalOfAnotherAmountIsUnknown(amount: String) throws {
    let (stored, told) = try rows(for: Reply(amount: amount))
    #expect(stored.kind == .unknown && told.kind == .unknown && told.reason == .otherAmount)
    #expect(stored.text == "The acquirer approved another amount: " + amount)
    #expect(stored.authorizationCode == "A1")
  }

  @Test(arguments: ["", "50", "50.0", "50.00", "50.0000", " 50,00 "])
  func theSameAmountIsApproved(amount: String) throws {
    #expect(try rows(for: Reply(amount: amount)).told.kind == .approved)
  }

  @Test func codesAreStoredAsTheyCameAndSentOnlyIfTheyFit() throws {
    var (stored, told) = try rows(for: Reply(kind: .declined, responseCode: "116"))
    #expect(stored.responseCode == "116" && told.responseCode == "05")
    (stored, told) = try rows(for: Reply(authorizationCode: "ch_3PqRs7"))
    #expect(stored.authorizationCode == "ch_3PqRs7" && told.authorizationCode == "-")
    (stored, told) = try rows(for: Reply(kind: nil, text: Array("it crashed".utf8)))
    #expect(stored.text == "The gateway gave no clear answer: it crashed")
    #expect(told.reason == .unclear && told.kind == .unknown)
  }

  @Test(arguments: [
    ("No: 4111111111111111.", "No: 411111******1111."),
    ("4111 1111-1111\n1111 4111.1111.1111.1111", "411111******1111 411111******1111"),
    ("44111111111111111", "4411111******1111"),
    ("41111111111111112902737", "411111******1111*******"),
    ("cvc=737, 737; 7370 1737", "cvc=***, ***; 7370 1737"),
    ("12 737", "12 ***"), ("100%737", "100%***"), ("Paid 737.00", "Paid 737.00"),
    ("4111111111111111=2902737?", "411111******1111=*******?"),
    ("n=4111%201111%201111%201111", "n=411111******1111"),
    ("cvc%22%3A%22737%22 \\u0022737\\u0022", "cvc%22%3A%22***%22 \\u0022***\\u0022"),
    (" \u{1B}[2Ja\t\r\nb \u{202E}c ", "[2Ja b c"),
    ("Reçu ✓", "Reçu ✓"),
  ])
  func aTextIsCleanedAndHoldsNoCard(text: String, clean: String) throws {
    let (stored, told) = try rows(for: Reply(authorizationCode: text, text: Array(text.utf8)))
    #expect(stored.text == clean && told.text == clean && stored.authorizationCode == clean)
  }

  @Test func aCodeThatOnlyHoldsTheSameDigitsIsKept() throws {
    let (stored, _) = try rows(for: Reply(authorizationCode: "A737B2", text: Array("cvc737".utf8)))
    #expect(stored.authorizationCode == "A737B2" && stored.text == "cvc***")
  }

  @Test func aLongOrBrokenTextIsCutBetweenCharacters() throws {
    func accents(_ count: Int) -> String { String(repeating: "é", count: count) }
    var (stored, told) = try rows(for: Reply(text: Array(accents(150).utf8)))
    #expect(stored.text == accents(98) + "..." && told.text == accents(40) + "...")
    (stored, told) = try rows(for: Reply(text: Array(accents(42).utf8)))
    #expect(told.text == accents(42))
    (stored, told) = try rows(for: Reply(text: [0x61, 0xFF, 0xED, 0xA0, 0xBD, 0x62, 0xE2, 0x82]))
    #expect(told.text == "a b")
  }

  @Test(
    arguments: [
      (2027_03_15, 2027_03_15, 1), (2027_03_15, 2027_03_29, 15), (2027_03_15, 2027_03_30, 0),
      (2028_02_20, 2028_03_01, 11), (2027_12_25, 2028_01_02, 9), (2100_02_27, 2100_03_01, 3),
    ] as [(UInt32, UInt32, UInt32)])
  func aCertificateWarnsForTwoWeeks(today: UInt32, lastDay: UInt32, days: UInt32) throws {
    #expect(try Fixture.certificate(lastDay: lastDay).lastDays(from: Day(today)) == days)
  }

  @Test func eachReasonIsFoundByItsSentence() throws {
    for reason in (1...).lazy.map(Reason.init).prefix(while: { $0 != nil }).compactMap({ $0 }) {
      let sentence = "\(reason.sentence)"
      #expect(sentence.utf8.count <= Ending.textOnAir)
      #expect((sentence + ": more").withRegion(Reason.init(startOf:)) == reason)
      #expect((sentence + " more").withRegion(Reason.init(startOf:)) == nil)
    }
  }
}
