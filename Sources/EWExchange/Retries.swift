/// Picks the rung, the clock correction and the following gap for each try of a client's request,
/// from what the client has learnt about the path to the service.
struct Retries {
  /// A hand moving at 0.5 m/s gives 1,460 ppm. An error above this limit is taken to come from the
  /// service's clock.
  private static var movementPPM: Int32 { 2000 }
  /// The largest correction. It covers any real clock, and is the most that a sender supports.
  private static var mostPPM: Int32 { 20000 }
  /// This many tries time their gaps by the measured round trip. Later ones allow for the slowest
  /// devices.
  private static var quickTries: Int { 4 }

  /// The rung from which the tries step down.
  private(set) var first = Rung.counter
  /// How much faster than nominal to play, so that a service with a poor clock need not search.
  private(set) var rateErrorPPM: Int32 = 0
  /// Milliseconds from the end of a message to the start of the service's answer, if a hail has
  /// measured that.
  private var roundTrip: UInt32?
  /// Whether losses are more likely due to noise than to devices with a narrow band.
  private var isNoisy = false
  private var lastTried = Rung.counter
  /// Tries since the service last spoke.
  private var tries = 0

  init() {}

  /// For a request that was stored, with nothing known of the path but a rung.
  init(from rung: Rung) { first = rung }

  init(for offer: Reception, after hail: Hail, of ladder: Ladder) {
    roundTrip = hail.roundTrip(to: offer)
    let isClear = offer.snrDB >= Reception.clearDB
    isNoisy = !isClear || hail.isRepeated
    // A slow offer that answered a hail shows that the fast rungs failed. One that was merely a
    // scheduled repeat does not.
    let isAnswer = roundTrip ?? .max < Timing.latestHailAnswer
    let mayBeFaster = offer.rung.isSlow && isClear && !isAnswer
    let short = ladder.sturdiestShort(silent: offer.rung.isSilent) ?? offer.rung
    first = mayBeFaster ? short : offer.rung
    followClock(of: offer)
  }

  /// Whether the round trip is known, so that gaps need not allow for the slowest devices.
  var isQuick: Bool { roundTrip != nil && tries <= Self.quickTries }

  /// Notes a repeat of the offer. A faster rung becomes the starting rung. A slower one does not,
  /// since the service uses those on a schedule.
  mutating func note(repeated offer: Reception) {
    if tries == 0, offer.rung.isFaster(than: first) { first = offer.rung }
    // A service repeats itself on `noisy` when it has heard a weak hail.
    isNoisy = isNoisy || offer.rung == .noisy
    followClock(of: offer)
  }

  /// Further tries begin on the rung that got through.
  mutating func noteAnswer() {
    if tries > 0 { first = lastTried }
    tries = 0
  }

  /// The next try's rung, and the milliseconds to wait after it.
  mutating func next(of ladder: Ladder) -> (rung: Rung, wait: UInt32) {
    let rung = rung(of: ladder)
    lastTried = rung
    tries += 1
    if rung == .silentFar { return (rung, Timing.answerWait + Timing.beacon) }
    guard isQuick, let roundTrip else { return (rung, Timing.answerWait) }
    let wait = min(max(roundTrip, Timing.leastRoundTrip), Timing.mostRoundTrip)
    return (rung, wait + Timing.answerMargin)
  }

  /// Goes down the ladder with a few tries on each rung, since a receiver can combine damaged
  /// copies. Then it starts again, because the client may have been moved closer by then.
  private func rung(of ladder: Ladder) -> Rung {
    let start = ladder.below(first, steps: 0)
    var rung = start
    var left = tries
    var isFirstRound = true
    while left >= tries(on: rung, isFirstRound) {
      left -= tries(on: rung, isFirstRound)
      let next = ladder.below(rung, steps: 1)
      isFirstRound = isFirstRound && next != rung
      rung = next == rung ? start : next
    }
    return rung
  }

  private func tries(on rung: Rung, _ isFirstRound: Bool) -> Int {
    // `tap` helps devices with a narrow band, and one try shows whether it does. In loud noise it
    // is no better than `counter`.
    if rung == .tap, first == .counter, isFirstRound { return isNoisy ? 0 : 1 }
    // `silent-far` is nine times as slow as `silent`, so an extra try before it is worthwhile.
    return rung.isSilent ? 3 : 2
  }

  private mutating func followClock(of offer: Reception) {
    let error = min(max(offer.rateErrorPPM, -Self.mostPPM), Self.mostPPM)
    rateErrorPPM = abs(error) > Self.movementPPM ? error : 0
  }
}
