/// Decides whether, when and on which rung a service answers a hail with its offer.
struct HailResponder {
  /// Answers are limited by a token bucket that holds `burst` milliseconds of playing. It refills
  /// at 1 / `refillRatio` of real time between answers, so endless hails get a ninth of the time.
  private static var burst: Int32 { 6000 }
  private static var refillRatio: Int32 { 8 }

  /// The rungs of the answer that is due.
  private var due: Rungs?
  /// The number of answers since a client last sent "heard", or since hails last paused.
  private var unheardAnswers = 0
  private var sinceClient = Age()
  private var isAnswering = false
  /// The bucket's level, in eighths of a millisecond. A long answer can take it below zero.
  private var credit = Self.burst * Self.refillRatio

  var isDue: Bool { due != nil }

  mutating func advance(by elapsed: UInt32, isPlaying: Bool) {
    sinceClient.advance(by: elapsed)
    if sinceClient.milliseconds >= Timing.hold { unheardAnswers = 0 }
    let full = Self.burst * Self.refillRatio
    let time = Int32(min(elapsed, UInt32(full)))
    credit =
      isAnswering ? max(credit - Self.refillRatio * time, -4 * full) : min(credit + time, full)
    isAnswering = isAnswering && isPlaying
  }

  /// Notes that a client has hailed, or is nearby and looking at an offer.
  mutating func noteClient() { sinceClient.restart() }

  /// Plays a new offer at once if a client was noted recently, since it may still be waiting.
  mutating func beginOffer(on top: Rung) {
    due = sinceClient.milliseconds < Timing.linger ? Rungs(top) : nil
    unheardAnswers = 0
  }

  /// Notes that the client has the offer, so that the next hail counts as a new client's.
  mutating func settle(isWaiting: Bool) {
    due = nil
    unheardAnswers = 0
    if isWaiting { noteClient() } else { sinceClient = Age() }
  }

  /// Schedules an answer, and returns the milliseconds to wait first. Nil if one is already due or
  /// the bucket is empty. A fainter hail gives a longer wait, so that the nearest service speaks
  /// first.
  mutating func schedule(for hail: Reception, top: Rung, of ladder: Ladder)
    -> (least: UInt32, jitter: UInt32)?
  {
    guard due == nil, credit > 0 else { return nil }
    due = rungs(for: hail, top: top, of: ladder)
    let clear = Reception.clearDB
    let shortfall = UInt32(clear - min(max(hail.snrDB, clear - 8), clear))
    // The first answers of two equally near services may have collided.
    let mayHaveCollided = unheardAnswers > 0 && shortfall == 0
    return (shortfall * Timing.hailDelayPerDB, mayHaveCollided ? 2 * Timing.briefJitter : 0)
  }

  /// Drops the answer that is due, and says whether there was one.
  mutating func withdraw() -> Bool { due.take() != nil }

  mutating func take() -> Rungs? {
    guard let rungs = due.take() else { return nil }
    unheardAnswers = min(unheardAnswers + 1, 100)
    isAnswering = true
    return rungs
  }

  /// Another hail after an answer shows that the answer was lost. The second answer keeps the
  /// fastest rung, so that the client can combine the two copies. The third and fourth step down to
  /// `tap`, and later ones to the first slow rung.
  ///
  /// A copy on `noisy` follows the third and fourth, and also the second if the hail was weak,
  /// which suggests loud noise.
  private func rungs(for hail: Reception, top: Rung, of ladder: Ladder) -> Rungs {
    let short = ladder.sturdiestShort(silent: top.isSilent) ?? top
    let slow = ladder.below(short, steps: 1)
    if hail.rung == .tones { return Rungs(ladder.below(short, steps: 2)) }
    if unheardAnswers >= 4 { return Rungs(slow) }
    let isWeak = hail.rung.isSlow || hail.snrDB < Reception.clearDB
    let isDin = slow == .noisy && unheardAnswers >= (isWeak ? 1 : 2)
    return Rungs(unheardAnswers < 2 ? top : short, then: isDin ? .noisy : nil)
  }
}
