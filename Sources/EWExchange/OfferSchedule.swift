/// Picks the rung of each repeat of an offer.
///
/// Silence may mean a bad path or merely nobody there, so the offer does not sink to the slowest
/// rung and stay: it keeps returning to the fast ones. Once a client says that it has heard, the
/// offer stays on that rung while the user thinks.
struct OfferSchedule {
  private var top = Rung.counter
  private var sent = 0
  private var heardOn = Rung.counter
  private var holding = Timer()

  init() {}

  init(top: Rung) { self.top = top }

  var isSilent: Bool { top.isSilent }
  var gap: UInt32 { holding.isOver ? Timing.offerGap : Timing.heldOfferGap }

  mutating func advance(by elapsed: UInt32) { holding.advance(by: elapsed) }

  mutating func stay(on rung: Rung) {
    (heardOn, sent) = (rung, 0)
    holding.start(Timing.hold)
  }

  mutating func next(of ladder: Ladder) -> Rung {
    guard holding.isOver else { return heardOn }
    sent += 1
    var choice = top
    for steps in 1...3 {
      let rung = ladder.below(top, steps: steps)
      if sent % rung.rarity == 0 { choice = rung }
    }
    return choice
  }
}
