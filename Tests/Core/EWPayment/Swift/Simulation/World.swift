import EWCrypto
import EWExchange
import EWPayment
import EWTestSupport

/// What the simulation must be seen to go through, or it proves little.
enum Happening: CaseIterable {
  case approval, approved, declined, unknown, unknownButCharged, notUsed, neverSent
  case lost, repeated, delayed, reordered, damaged, replayed, replayedFromEarlierSale
  case twoTills, twoWallets, twoRepliesToOneOffer, stuckRandom, clockWrapped, inaudible
  case alteredOfferApproved, offerRefused, payerStopped, askedAgain, warned
  case expired, cancelled, offeredAgain, slowAcquirer, silentAcquirer, overdue, expiredCard
  case secureElement, secureElementFailed
  case hailed, forgedHail, endlessHails, paidOnHail, heardDamaged, replacedByLouder, declinedOffer
  case offeredAfresh, notUsedForOfferBefore, paidReleasedTill, paidByReleasedWallet
  case tillRestarted, tillRestartedBeforeOffer, tillRestartedWithCard, tillRestartedBeforeCall
  case tillRestartedBeforeDecision, tillRestartedAfterDecision
  case walletRestarted, walletRestartedBeforeRecord, walletRestartedBeforeReply
  case walletRestartedBeforeOutcome, resumedToResult
}

/// How bad one shop is. Chances are in thousandths.
struct Conditions {
  var tills = 1
  var wallets = 1
  var loss = 0
  var repeats = 0
  var delay = 0
  var damage = 0
  var replay = 0
  /// Of a hail from nobody, at each step.
  var forgedHails = 0
  /// Of each device acting as version 0.1 does.
  var released = 0
  /// The most by which one path is fainter than another.
  var spreadDB = 0
  var isOnHail = false
  /// Of a restart within a step of a host.
  var restart = 0
  /// Of a cashier, payer, acquirer or secure element being difficult.
  var trouble = 0
  var isRandomStuck = false
  var hasSecureElement = false
  var isSilent = false
  /// One restart, at this count of all the places where one can happen.
  var restartStep: Int?
}

extension Conditions {
  init(_ dice: inout Dice) {
    func sometimes(upTo most: Int) -> Int { dice.roll(0...1) * dice.roll(0...most) }
    (tills, wallets) = (dice.roll(0...3) == 0 ? 2 : 1, dice.roll(1...2))
    (loss, repeats, delay) = (sometimes(upTo: 700), sometimes(upTo: 300), sometimes(upTo: 300))
    (damage, replay) = (sometimes(upTo: 100), sometimes(upTo: 50))
    (restart, trouble) = (sometimes(upTo: 150), sometimes(upTo: 300))
    (isRandomStuck, hasSecureElement) = (dice.roll(0...1) == 0, dice.roll(0...3) == 0)
    isSilent = dice.roll(0...3) == 0
    isOnHail = dice.roll(0...4) == 0
    forgedHails = dice.roll(0...9) == 0 ? 1000 : sometimes(upTo: 100)
    released = sometimes(upTo: 1000)
    spreadDB = sometimes(upTo: 40)
  }
}

/// What happened over many shops, and which rules were broken.
final class Report {
  var counts: [Happening: Int] = [:]
  var faults: [String] = []

  subscript(happening: Happening) -> Int { counts[happening, default: 0] }
}

/// One shop, with the dice and the books that its devices share.
final class World: Room {
  let conditions: Conditions
  var dice: Dice
  var offers: [UInt64: OfferEntry] = [:]
  var approvals: [Approval] = []
  private(set) var steps = 0
  private let seed: Int
  private let report: Report
  private var faultyAir: FaultyAir!

  init(seed: Int, conditions: Conditions?, report: Report) throws {
    var dice = Dice(seed: seed)
    self.conditions = conditions ?? Conditions(&dice)
    (self.dice, self.seed, self.report) = (dice, seed, report)
    super.init(tick: 0)
    devices = try (0..<self.conditions.tills).map { try Till(self, number: $0) }
    devices += try (0..<self.conditions.wallets).map { try Payer(self, number: $0) }
    faultyAir = FaultyAir(self)
    advance()
  }

  override func nextTick() -> Int { dice.roll(20...400) }

  override func carry() { faultyAir.step() }

  func note(_ happening: Happening) { report.counts[happening, default: 0] += 1 }

  func require(_ holds: Bool, _ rule: @autoclosure () -> String) {
    if !holds { report.faults.append("seed \(seed), \(now) ms: \(rule())") }
  }

  func chance(_ thousandths: Int, of happening: Happening? = nil) -> Bool {
    guard dice.roll(0...999) < thousandths else { return false }
    if let happening { note(happening) }
    return true
  }

  /// Whether the power fails here. Polls are many, so it seldom does at any one of them.
  func restarts(_ place: Happening) -> Bool {
    steps += 1
    let isPoll = place == .tillRestarted || place == .walletRestarted
    if steps == conditions.restartStep { return chance(1000, of: place) }
    return (!isPoll || chance(30)) && chance(conditions.restart, of: place)
  }

  func freshness(_ counter: UInt64) -> Freshness {
    let entropy = Bytes<32> { _ in conditions.isRandomStuck ? 0 : UInt8(dice.roll(0...255)) }
    return Freshness(entropy: entropy, counter: counter)
  }

  /// What to add to `now` for a device that has just started. Many such clocks soon wrap.
  func newClock() -> UInt32 { 0 &- UInt32(now + dice.roll(0...1) * dice.roll(1...20_000)) }
}

/// What really became of an offer.
final class OfferEntry {
  let sale: Sale
  let end: Int
  let isOnHail: Bool
  let isOfReleasedTill: Bool
  var isCancelled = false
  /// The approval whose card the terminal handed over.
  var payer: Approval?
  var isCharged = false
  var outcome: Outcome?

  init(_ sale: Sale, end: Int, isOnHail: Bool, isOfReleasedTill: Bool) {
    self.sale = sale
    self.end = end
    self.isOnHail = isOnHail
    self.isOfReleasedTill = isOfReleasedTill
  }
}

/// What a payer saw and agreed to, and was then told.
final class Approval {
  let offerID: UInt64
  let sale: Sale
  let isSilent: Bool
  /// Nil if the power failed before it was stored.
  var record: [UInt8]?
  var isTaken = false
  var isResumed = false
  var outcomes: [Outcome] = []

  init(offerID: UInt64, _ sale: Sale, isSilent: Bool) {
    (self.offerID, self.sale, self.isSilent) = (offerID, sale, isSilent)
  }
}
