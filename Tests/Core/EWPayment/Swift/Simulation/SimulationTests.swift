import EWExchange
import EWPayment
import EWTestSupport
import Foundation
import Testing

/// Runs one shop until everyone is done, and then audits it.
@discardableResult
private func runShop(seed: Int, _ conditions: Conditions? = nil, _ report: Report) throws -> World {
  let world = try World(seed: seed, conditions: conditions, report: report)
  if world.conditions.tills > 1 { world.note(.twoTills) }
  if world.conditions.wallets > 1 { world.note(.twoWallets) }
  if world.conditions.isRandomStuck { world.note(.stuckRandom) }
  if world.conditions.forgedHails == 1000 { world.note(.endlessHails) }
  if world.conditions.isSilent { world.note(.inaudible) }
  let limit = 3_600_000
  try world.run(for: limit)
  world.require(world.now < limit, "it never ended")
  let charged = world.offers.values.filter(\.isCharged).map { String($0.sale.id) }
  world.require(Set(charged).count == charged.count, "a sale was charged twice")
  if Set(world.approvals.map(\.offerID)).count < world.approvals.count {
    world.note(.twoRepliesToOneOffer)
  }
  for approval in world.approvals { audit(approval, in: world) }
  return world
}

/// All that the payer was told must be true, and still so at the end of the day.
private func audit(_ approval: Approval, in world: World) {
  let offer = world.offers[approval.offerID]
  let isCharged = approval.isTaken && offer?.isCharged == true
  if offer == nil { world.note(.alteredOfferApproved) }
  world.require(approval.record != nil || !approval.isTaken, "a card was sent with no record")
  world.require(approval.record == nil || !approval.outcomes.isEmpty, "no outcome")
  for outcome in approval.outcomes {
    switch outcome.kind {
    case .partial: world.require(false, "a partial approval was not welcome")
    case .unknown: world.note(isCharged ? .unknownButCharged : .unknown)
    case .notCharged:
      world.note(String(outcome.text).hasSuffix("was sent") ? .neverSent : .notUsed)
      world.require(!approval.isTaken, "not charged, but the till took the card")
    case .approved, .declined:
      world.note(outcome.kind == .approved ? .approved : .declined)
      if offer?.isOnHail == true { world.note(.paidOnHail) }
      if offer?.isOfReleasedTill == true { world.note(.paidReleasedTill) }
      if approval.isResumed { world.note(.resumedToResult) }
      world.require(isCharged == (outcome.kind == .approved), "the acquirer disagrees")
      world.require(
        offer?.outcome.map {
          $0.kind == outcome.kind && $0.authorizationCode == outcome.authorizationCode
        }
          == true, "the till disagrees")
    }
  }
}

@Suite struct SimulationTests {
  /// An exchange is one approval by a payer.
  @Test func moneyMovesAtMostOnce() throws {
    let asked = ProcessInfo.processInfo.environment["EW_EXCHANGES"]
    let exchanges = try #require(Int(asked ?? "2000"), "EW_EXCHANGES is not a number")
    let report = Report()
    var shops = 0
    while report[.approval] < exchanges, report.faults.isEmpty, shops < exchanges {
      try runShop(seed: shops, nil, report)
      shops += 1
    }
    if asked != nil { print("\(shops) shops:", Happening.allCases.map { "\($0) \(report[$0])" }) }
    try #require(report.faults == [])
    #expect(report[.approval] >= exchanges)
    #expect(Happening.allCases.filter { report[$0] == 0 } == [])
  }

  @Test(arguments: [false, true])
  func eitherSideMayRestartAtEveryStep(hasSecureElement: Bool) throws {
    var conditions = Conditions(isRandomStuck: true, hasSecureElement: hasSecureElement)
    let report = Report()
    let steps = try runShop(seed: 1, conditions, report).steps
    #expect(report[.approved] > 0 && report[.unknown] + report[.unknownButCharged] == 0)
    // The last 30 s, in which the terminal only lingers, take some 280 steps.
    for step in 1...steps - 200 {
      conditions.restartStep = step
      try runShop(seed: 1, conditions, report)
    }
    #expect(report.faults == [])
    let places = Happening.allCases.filter { "\($0)".contains("Restarted") }
    #expect(places.filter { report[$0] == 0 } == [])
  }
}
