import EWCheckout
import EWPayment
import EWTestSupport
import Testing

@Suite struct PayerTests {
  private let shop = Shop()
  private let till: TillHost
  private let payer: PayerHost

  init() throws { (till, payer) = (try TillHost(in: shop), try PayerHost(in: shop)) }

  /// Cuts the wallet's power while the acquirer is at work.
  private func interrupt(for milliseconds: Int) throws {
    shop.replies = [Reply(milliseconds: 10_000)]
    try shop.run(for: 5000)
    try #require(payer.steps.last?.name == "waiting")
    try payer.restart()
    (payer.triesLeft, payer.stalledUntil) = (1, shop.now + milliseconds)
  }

  @Test func aPaymentThatWasCutShortIsFinished() throws {
    try interrupt(for: 20_000)
    try shop.run()
    #expect(payer.history.map(\.kind) == [.approved] && shop.attempts.count == 1)
    #expect(payer.steps.suffix(3).map(\.name) == ["sending", "store", "ended"])
    #expect(payer.steps.suffix(3).allSatisfy { $0.pastID == 1 })
  }

  @Test func oneThatIsNotWantedNowIsOnlyReported() throws {
    try interrupt(for: 1000)
    payer.wishes.limit = euros(cents: 100)
    try shop.run()
    #expect(payer.steps.suffix(3).map(\.name) == ["resumed", "listening", "ended"])
    #expect(payer.shown.map(\.kind) == [.approved, .notCharged])
  }

  @Test(arguments: [(120_000, 0), (1000, 3_600_000)])
  func oneThatIsOldOrFromTheFutureIsNeverSentAgain(outage: Int, setBack: Int) throws {
    try interrupt(for: outage)
    payer.history[0].time += setBack
    try shop.run()
    #expect(payer.history.map(\.kind) == [.unknown])
    #expect(payer.steps.filter { $0.name == "sending" }.count == 1)
  }

  @Test(arguments: [("CAFE", 1), ("BAR", 0)] as [(String, UInt64)])
  func anUnknownPaymentToTheMerchantIsPointedOut(merchant: String, pastID: UInt64) throws {
    payer.history = [Row(.unknown)] + (0..<40).map { _ in Row(.approved) }
    payer.history[0].merchantID = merchant
    try shop.run()
    #expect(payer.steps.filter { $0.name == "offer" }.map(\.pastID) == [pastID])
    #expect(shop.charged.count == 1)
  }

  @Test func aProgramDoesNotPayPastThatWarning() throws {
    payer.history = [Row(.unknown)]
    (payer.wishes.isUnattended, payer.wishes.limit) = (true, euros(cents: 5000))
    try shop.run()
    #expect(payer.shown.map(\.reason) == [.unresolved] && shop.attempts.isEmpty)
    payer.wishes.limit = nil
    #expect(failure { try payer.payer.it.start(payer.wishes) } == .argument)
  }

  @Test(arguments: [
    (5000, true, true), (5001, true, false), (5001, false, true), (4999, false, false),
  ])
  func theLimitHolds(cents: Int, isExact: Bool, pays: Bool) throws {
    (payer.wishes.limit, payer.wishes.isExact) = (euros(cents: cents), isExact)
    try shop.run()
    #expect(shop.charged.count == (pays ? 1 : 0))
    #expect(payer.shown.map(\.reason) == [pays ? nil : .outOfBounds])
  }

  @Test func aChangedOfferCannotBeApprovedForASecond() throws {
    payer.approves = nil
    try shop.run(for: 3000)
    let first = payer.payer.it.question.number
    #expect(payer.steps.suffix(2).map(\.time).max() == payer.steps.suffix(2).map(\.time).min())
    till.cents = 9900
    try till.start()
    while payer.steps.last?.name != "offer", shop.now < 20_000 { try shop.run(for: 100) }
    let second = payer.payer.it.question.number
    func approve(_ step: UInt32) throws {
      try payer.approve(step)
    }
    try shop.run(for: 900)
    #expect(failure { try approve(first) } == .offerGone)
    #expect(failure { try approve(second) } == .order)
    try shop.run(for: 100)
    try approve(second)
    try shop.run()
    #expect(shop.charged.count == 1)
  }

  @Test func aDeclinedOfferIsShownAgainOnlyAfterANewStart() throws {
    (payer.approves, payer.wishes.patience, payer.triesLeft) = (false, 6000, 2)
    try shop.run()
    #expect(payer.steps.filter { $0.name == "offer" }.count == 2)
    #expect(payer.shown.map(\.reason) == [.payerDeclined, .payerDeclined])
    #expect(payer.history.isEmpty)
  }

  @Test func anUntrustedTillIsNamedAsTheReason() throws {
    let stranger = try PayerHost(in: shop, issuers: [])
    payer.triesLeft = 0
    try shop.run()
    #expect(stranger.shown.map(\.reason) == [.offerRefused])
    #expect(stranger.payer.it.refusal == .untrusted)
  }
}
