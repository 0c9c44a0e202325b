import EWExchange
import EWTestSupport
import Testing

@Suite struct RetryTests {
  /// A client that has heard one offer in this way, and then replies to nobody.
  private func replying(toOfferHeard adjust: (inout Frame) -> Void) throws -> Bench {
    let bench = try Bench()
    var offer = try Bench.offering().service.frames(.offer)[0]
    adjust(&offer)
    bench.client.channel.inbox.append(offer)
    try bench.run(for: 100)
    try bench.client.reply()
    return bench
  }

  @Test(arguments: [
    [Rung.tap, .tap, .noisy, .noisy, .tones, .tones],
    [.silent, .silent, .silent, .silentFar, .silentFar, .silentFar],
  ])
  func anUnansweredReplyGoesRoundItsLadderUntilTheDeadline(round: [Rung]) throws {
    let bench = try replying { $0.rung = round[0] }
    try bench.run(for: Int(Timing.patience) - 100)
    #expect(bench.client.seen == [.offer])
    try bench.run(for: 200)
    #expect(bench.client.seen == [.offer, .unknown])
    let replies = bench.client.frames(.reply)
    #expect(replies.prefix(2 * round.count).map(\.rung) == round + round)
    #expect(Set(replies.map(\.bytes)).count == 1)
  }

  @Test(arguments: [(Int32(12), Rung.tap), (2, .noisy)])
  func tapIsTriedOnceForANarrowBandAndNotInADin(snrDB: Int32, third: Rung) throws {
    let bench = try replying { $0.snrDB = snrDB }
    try bench.run(for: 30_000)
    let replies = bench.client.frames(.reply).map(\.rung)
    #expect(Array(replies.prefix(4)) == [.counter, .counter, third, .noisy])
    #expect(replies.dropFirst(4).contains(.tap))
  }

  @Test func anOfferDoesNotCrossTheRepeatOfADamagedReply() throws {
    let bench = try Bench.offering(pace: .sparse)
    try bench.run(for: 4000)
    bench.service.channel.damagedLength = 117
    try bench.run(for: 1900)
    #expect(bench.service.times(.offer) == [0])
  }

  @Test(arguments: [(Int32(12), Rung.tap), (2, .noisy)])
  func aReplyFollowsThePathAndNotTheOffersRung(snrDB: Int32, rung: Rung) throws {
    let bench = try replying {
      $0.rung = .noisy
      $0.snrDB = snrDB
    }
    try bench.run(for: 100)
    #expect(bench.client.frames(.reply).map(\.rung) == [rung])
  }

  @Test(arguments: [(300, Rung.noisy), (1500, .tap)])
  func aSlowOfferSlowsTheReplyOnlyIfItAnswersAHail(delay: Int, rung: Rung) throws {
    let bench = try Bench()
    try bench.client.hail()
    try bench.run(for: delay)
    let offer = try Bench.offering().service.frames(.offer)[0]
    bench.client.channel.inbox.append(Frame(offer.bytes, on: .noisy))
    try bench.run(for: 100)
    try bench.client.reply()
    try bench.run(for: 100)
    #expect(bench.client.frames(.reply).map(\.rung) == [rung])
  }

  @Test(arguments: [(Int32(1500), Int32(0)), (-9000, -9000), (2500, 2500), (.max, 20000)])
  func aClientPlaysAtAPoorClockButNotAtAMovingHand(heard: Int32, played: Int32) throws {
    let bench = try replying { $0.rateErrorPPM = heard }
    try bench.run(for: 100)
    #expect(bench.client.played.map(\.frame.rateErrorPPM) == [played, played])
  }

  @Test func aMeasuredRoundTripShortensTheGapsButLeavesTimeForPending() throws {
    let bench = try Bench()
    try bench.service.offer(pace: .onHail)
    try bench.client.hail()
    try bench.run(for: 100)
    bench.service.isDeaf = true
    try bench.client.reply()
    try bench.run(for: 2000)
    let times = bench.client.times(.reply)
    #expect(times.count == 4)
    #expect(zip(times, times.dropFirst()).allSatisfy { $1 - $0 > 400 })
  }

  @Test(arguments: [(69, 2), (5, 1)])
  func aDamagedAnswerIsAskedForAtOnce(length: Int, replies: Int) throws {
    let bench = try replying { _ in }
    try bench.run(for: 300)
    bench.client.channel.damagedLength = length
    try bench.run(for: 250)
    #expect(bench.client.frames(.reply).count == replies)
  }
}
