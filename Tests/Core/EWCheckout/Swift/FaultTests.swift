import EWCheckout
import EWPayment
import EWTestSupport
import Testing

/// One order, whose first card is declined. Both sides try it several times, come what may.
private func runShop(_ faults: [Int: Fault], seen: inout Set<Reason>) throws -> Shop {
  let shop = Shop()
  let (till, payer) = (try TillHost(in: shop), try PayerHost(in: shop))
  (shop.faults, shop.replies) = (faults, [Reply(kind: .declined), Reply()])
  (till.triesLeft, till.cashier, payer.triesLeft) = (3, (true, 500), 3)
  try shop.run()
  let (charged, note) = (shop.charged, Comment(rawValue: "\(faults)"))
  #expect(till.isDone && payer.isDone, note)
  #expect(charged.count <= 1, note)
  for key in charged {
    #expect(shop.history.contains { $0.key == key }, note)
    #expect(payer.sent.contains(key), note)
  }
  // A payer who could not record a payment may try the same offer again.
  let lastWords = payer.shown.filter { row in
    row.reason != .walletUnrecorded || !payer.sent.contains(row.key)
  }
  #expect(payer.sent.allSatisfy { key in payer.history.contains { $0.key == key } }, note)
  for row in shop.history + till.shown + payer.history + lastWords {
    guard let kind = row.kind, kind != .unknown else { continue }
    #expect(charged.contains(row.key) == (kind == .approved), note)
  }
  // The wallet is told of an approval only once the till has it on disk, if its disk works.
  if !faults.values.contains(.failure) {
    for row in payer.shown where row.kind == .approved {
      #expect(shop.history.contains { $0.key == row.key && $0.kind == .approved }, note)
    }
  }
  #expect(payer.history.allSatisfy { $0.kind != .notCharged || $0.record.isEmpty }, note)
  #expect(!till.till.memory.holds([4, 1, 1, 1, 1, 1, 1, 1]), note)
  seen.formUnion((till.shown + payer.shown).compactMap(\.reason))
  return shop
}

@Suite struct FaultTests {
  @Test func aSecondCardPaysAfterADecline() throws {
    var seen = Set<Reason>()
    let shop = try runShop([:], seen: &seen)
    #expect(shop.history.map(\.kind) == [.declined, .approved])
    #expect(shop.attempts.count == 2 && seen == [.alreadyPaid, .noTill])
  }

  @Test func anyFaultAtAnyStepLeavesTheBooksTrue() throws {
    var seen = Set<Reason>()
    for step in 1...(try runShop([:], seen: &seen).steps) {
      for fault in Fault.allCases { _ = try runShop([step: fault], seen: &seen) }
    }
    let expected: Set<Reason> = [
      .cashierDeclined, .cashierLate, .tillUnrecorded, .tillSlow, .notSent, .tillStopped,
      .stoppedUnsent, .walletUnrecorded, .stoppedSending, .unheard, .cancelled, .nobodyPaid,
      .unresolved, .historyUnread,
    ]
    #expect(expected.subtracting(seen) == [])
  }

  @Test func severalFaultsCloseTogetherDoToo() throws {
    var (dice, seen) = (Dice(seed: 1), Set<Reason>())
    for _ in 0..<1000 {
      var (faults, step) = ([Int: Fault](), dice.roll(0...40))
      for _ in 0..<dice.roll(2...4) {
        step += dice.roll(1...3)
        faults[step] = Fault.allCases.randomElement(using: &dice)
      }
      _ = try runShop(faults, seen: &seen)
    }
    #expect(seen.contains(.walletStopped))
  }

  @Test(arguments: [0, 100, 300, 2000]) func twoTillsNeverBothChargeOneSale(lag: Int) throws {
    let shop = Shop()
    for lane in 0...1 {
      let till = try TillHost(in: shop, lane: lane)
      (till.cashier, till.diskDelay) = ((true, 1000 + lane * lag), 200)
      _ = try PayerHost(in: shop, lane: lane)
    }
    try shop.run()
    #expect(shop.charged.count <= 1 && shop.history.count == 2)
    #expect(shop.history.contains { $0.reason == .repeated && $0.responseCode == "94" })
    if lag > 200 { #expect(shop.charged.count == 1) }
  }
}
