import EWBase
import EWCheckout
import EWExchange
import EWPayment
import EWTestSupport
import Testing

private let master = key(0x77)

private func token() throws -> Token {
  let card = try visa()
  let secret = Token.key(number: card.number, sequence: 3, master: master)
  return try Token(card, sequence: 3, counter: 41, key: secret)
}

@Suite struct SaleKindTests {
  @Test(
    arguments: [
      (Sale.Kind.plain, 0, 5000), (.tip, 0, 5000), (.tip, 1000, 6000), (.open, 1, 1),
      (.open, 5000, 5000), (.hold, 0, 5000),
    ], [false, true])
  func theAcquirerGetsWhatThePayerChose(sale: (Sale.Kind, Int, UInt64), isToken: Bool) throws {
    let (kind, chosen, total) = sale
    let (_, till, payer) = try sell { _, till, payer in
      (till.kind, till.tipLimit) = (kind, kind == .tip ? 1000 : 0)
      till.abilities = Order.Abilities(tokens: true, followUps: true)
      payer.approval.chosen = chosen > 0 ? euros(cents: chosen) : nil
      if isToken { payer.token = try token() }
    }
    let request = try #require(till.requests.last)
    #expect(request.cents == total && payer.shown.map(\.kind) == [.approved])
    #expect(request.emv.isEmpty != isToken && payer.storedCounter == (isToken ? 42 : 0))
    guard isToken else { return }
    let proof = try request.emv.withRegion {
      try Proof(verifying: $0, number: visa().number, master: master)
    }
    #expect(proof.units == total && proof.cryptogram.kind == kind && proof.cryptogram.counter == 42)
    #expect(!till.till.memory.holds(Array(request.emv.suffix(8))))
  }

  @Test(arguments: [(Sale.Kind.plain, 1), (.hold, 1), (.tip, 1001), (.open, 0), (.open, 5001)])
  func aChoiceOutsideTheLimitsIsRefused(kind: Sale.Kind, chosen: Int) {
    let refusal = failure {
      try sell { _, till, payer in
        (till.kind, till.tipLimit, till.acquirer) = (kind, kind == .tip ? 1000 : 0, 0)
        payer.approval.chosen = chosen > 0 ? euros(cents: chosen) : nil
      }
    }
    #expect(refusal == .limit)
  }

  @Test func aPayersOwnLimitCoversTheTip() {
    let refusal = failure {
      try sell { _, till, payer in
        (till.kind, till.tipLimit) = (.tip, 1000)
        (payer.wishes.limit, payer.approval.chosen) = (euros(cents: 5100), euros(cents: 101))
      }
    }
    #expect(refusal == .limit)
  }

  @Test func aTillThatHasNotAskedForTokensDeclinesOne() throws {
    let (shop, _, payer) = try sell { _, _, payer in payer.token = try token() }
    #expect(shop.attempts.isEmpty && payer.shown.map(\.reason) == [.tokensOff])
    #expect(shop.history.map(\.responseCode) == ["14"])
  }

  @Test(arguments: [(2027_03_14, nil), (2027_03_16, nil), (2027_03_17, Reason.tokenDate)])
  func aTokensDateMayBeADayOff(day: Int, reason: Reason?) throws {
    let (_, _, payer) = try sell { _, till, payer in
      (till.abilities.tokens, payer.token, payer.today) = (true, try token(), try Day(UInt32(day)))
    }
    #expect(payer.shown.map(\.reason) == [reason])
  }

  @Test(arguments: [
    (true, true, "20.00", "", Outcome.Kind.partial), (true, true, "50.00", "", .approved),
    (true, false, "20.00", "", .unknown), (false, true, "20.00", "", .unknown),
    (true, true, "50.01", "", .unknown), (true, true, "", "10", .unknown),
  ])
  func aPartialApprovalNeedsBothSides(
    takes: Bool, welcomes: Bool, amount: String, code: String, kind: Outcome.Kind
  ) throws {
    let (shop, till, payer) = try sell(Reply(responseCode: code, amount: amount)) {
      _, till, payer in
      (till.abilities.partialApprovals, payer.approval.welcomesPartial) = (takes, welcomes)
      till.triesLeft = 2
    }
    for row in [shop.history[0], payer.shown[0]] {
      #expect(row.kind == kind && row.partialUnits == (kind == .partial ? 2000 : 0))
    }
    #expect(till.shown[1].reason == (kind == .unknown ? .unresolved : .alreadyPaid))
  }

  @Test func theReferenceReachesTheReceiptBesideALongText() throws {
    let text = [UInt8](repeating: 0x41, count: 100)
    let reply = Reply(text: text, amount: "20.00", reference: "700100000042")
    let (_, _, payer) = try sell(reply) { _, till, payer in
      (till.abilities.partialApprovals, payer.approval.welcomesPartial) = (true, true)
    }
    #expect(payer.shown.map(\.reference) == ["700100000042"] && payer.shown[0].text.count == 66)
  }

  @Test func aLongOrderIDStaysOffTheAir() throws {
    let id = "123e4567-e89b-12d3-a456-426614174000"
    let (shop, till, payer) = try sell { _, till, _ in (till.saleID, till.triesLeft) = (id, 2) }
    #expect(shop.history.map(\.saleID) == [id] && till.shown[1].reason == .alreadyPaid)
    #expect(payer.shown[0].saleID.count == 16 && !id.contains(payer.shown[0].saleID.prefix(4)))
  }

  @Test func anApprovalThatCannotBeStoredIsLeftToBeReversed() throws {
    var sawIt = false
    for step in 1...25 {
      let (shop, _, payer) = try sell { shop, till, _ in
        (shop.faults, till.abilities.followUps) = ([step: .failure], true)
      }
      if payer.shown.contains(where: { $0.kind == .approved }) {
        #expect(shop.history.map(\.kind) == [.approved])
      }
      for row in shop.history {
        #expect(row.record.isEmpty == ((row.kind ?? .unknown) != .unknown))
      }
      sawIt = sawIt || shop.history.last?.reason == .outcomeUnrecorded
    }
    #expect(sawIt)
  }
}
