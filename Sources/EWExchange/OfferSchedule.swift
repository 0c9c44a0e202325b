/// Picks the gap and the rung of each repeat of an offer that nobody has hailed.
///
/// No reply may mean a bad path, or merely that nobody is there. So the repeats keep returning to
/// the fast rungs instead of settling on the slowest. Once a client sends "heard", the offer stays
/// on that rung while the user decides.
struct OfferSchedule {
  let top: Rung
  let pace: Terms.Pace
  private var sent = 0
  private var heardOn = Rung.counter
  private var holding = Timer()

  init(top: Rung = .counter, pace: Terms.Pace = .frequent) {
    self.top = top
    self.pace = pace
  }

  var isSilent: Bool { top.isSilent }

  /// Milliseconds from the end of one offer to the next.
  var gap: UInt32 {
    if pace == .frequent { return holding.isOver ? Timing.offerGap : Timing.heldOfferGap }
    return holding.isOver && !isSilent ? Timing.sparseGap : Timing.longestGap
  }

  /// Milliseconds before the first offer. A service cannot hear hails while it plays, and an
  /// inaudible offer is three times as long as the others, so a terminal listens for half a gap
  /// first.
  var firstGap: UInt32 { isSilent && pace == .sparse ? gap / 2 : 0 }

  mutating func advance(by elapsed: UInt32) { holding.advance(by: elapsed) }

  mutating func stay(on rung: Rung) {
    heardOn = rung
    sent = 0
    holding.start(Timing.hold)
  }

  /// Nil if the offer is to wait for a hail.
  mutating func next(of ladder: Ladder) -> Rung? {
    guard holding.isOver else { return heardOn }
    guard pace != .onHail else { return nil }
    sent += 1
    var choice = top
    for steps in 1...3 {
      let rung = ladder.below(top, steps: steps)
      if sent % rarity(of: rung) == 0 { choice = rung }
    }
    return choice
  }

  /// One in this many offers uses that rung. Slow offers serve clients that do not hail, but keep
  /// everyone else waiting. So at the sparse pace none comes in the first 20 s, during which a
  /// terminal plays for under 15% of the time.
  private func rarity(of rung: Rung) -> Int {
    switch rung {
    case .counter, .silent: 1
    case .tap: 2
    case .noisy: pace == .sparse ? 7 : 4
    case .silentFar: pace == .sparse ? 5 : 6
    case .tones: 16
    }
  }
}
