import EWExchange
import EWTestSupport
import Testing

@Suite struct HailTests {
  /// A service that has played nothing, and a client that has heard nothing.
  private func waiting(isSilent: Bool = false, lifetime: UInt32 = 600) throws -> Bench {
    let bench = try Bench()
    bench.other.isDeaf = true
    try bench.service.offer(lifetime: lifetime, isSilent: isSilent, pace: .onHail)
    try bench.run(for: 5000)
    return bench
  }

  @Test(arguments: [false, true])
  func aHailIsAnsweredAtOnceAndThenEnds(isSilent: Bool) throws {
    let bench = try waiting(isSilent: isSilent)
    #expect(bench.service.played.isEmpty && bench.client.played.isEmpty)
    try bench.client.hail(silent: isSilent)
    try bench.run(for: 40)
    #expect(bench.client.seen == [.offer])
    try bench.run(for: 20_000)
    #expect(bench.client.frames(.hail) == [Frame([0x18], on: isSilent ? .silent : .tap)])
  }

  @Test func anAudibleHailIsAnsweredInaudibly() throws {
    let bench = try waiting(isSilent: true)
    bench.client.isDeaf = true
    try bench.client.hail()
    try bench.run(for: 20_000)
    #expect(Set(bench.service.frames(.offer).map(\.rung)) == [.silent, .silentFar])
  }

  @Test(arguments: [[Rung.tap, .noisy, .tones], [.silent, .silentFar]])
  func anUnansweredHailGetsSturdierAndLeavesGaps(rungs: [Rung]) throws {
    let bench = try Bench()
    try bench.client.hail(silent: rungs[0].isSilent)
    try bench.run(for: 20_000)
    let times = bench.client.times(.hail)
    #expect(times.count == 8)
    #expect(Set(bench.client.frames(.hail).map(\.rung)) == Set(rungs))
    #expect(zip(times, times.dropFirst()).dropFirst().allSatisfy { $1 - $0 > 1200 })
  }

  @Test(arguments: [false, true])
  func lostAnswersStepDownAndSoonerInADin(isDin: Bool) throws {
    let bench = try waiting()
    bench.client.isDeaf = true
    bench.client.lossDB = isDin ? 10 : 0
    try bench.client.hail()
    try bench.run(for: 20_000)
    let start: [Rung] = isDin ? [.counter, .counter, .noisy] : [.counter, .counter]
    let rest: [Rung] = [.tap, .noisy, .tap, .noisy, .noisy, .noisy, .noisy, .tones]
    #expect(bench.service.frames(.offer).map(\.rung) == start + rest)
  }

  @Test func aDamagedOfferIsAskedForAgainAtOnce() throws {
    let bench = try Bench()
    try bench.client.hail()
    try bench.run(for: 1000)
    bench.client.channel.damagedLength = 200
    try bench.run(for: 250)
    #expect(bench.client.frames(.hail).count == 3)
  }

  @Test(arguments: [(1, 1), (2, 0)])
  func aDamagedFrameOfOneByteIsAHail(length: Int, offers: Int) throws {
    let bench = try waiting()
    bench.service.channel.damagedLength = length
    try bench.run(for: 200)
    #expect(bench.service.frames(.offer).count == offers)
  }

  @Test func remindersFindAServiceThatStartsLaterAndThenEnd() throws {
    let bench = try Bench()
    bench.service.isDeaf = true
    bench.other.isDeaf = true
    try bench.client.hail()
    try bench.other.hail()
    try bench.run(for: 60_000)
    bench.service.isDeaf = false
    try bench.service.offer([1], pace: .onHail)
    try bench.run(for: 21_000)
    #expect(bench.client.shown == [1])
    try bench.run(for: 400_000)
    #expect((300_000...330_000).contains(try #require(bench.other.times(.hail).last)))
  }

  @Test func aHailWaitsForAFrameOnEitherLadder() throws {
    let bench = try Bench()
    try bench.client.hail()
    try bench.run(for: 100)
    bench.client.channel.hearing = [.silent]
    try bench.run(for: 3000)
    #expect(bench.client.frames(.hail).count == 1)
  }

  @Test func aHailBeforeTheOfferIsRemembered() throws {
    let bench = try Bench()
    try bench.client.hail()
    try bench.run(for: 15_000)
    try bench.service.offer([1], pace: .onHail)
    try bench.run(for: 100)
    #expect(bench.client.shown == [1])
    try bench.service.offer([2], pace: .onHail)
    try bench.run(for: 100)
    #expect(bench.client.shown == [2])
  }

  @Test func hailsDoNotExtendALifetime() throws {
    let bench = try waiting(lifetime: 10)
    for _ in 0..<100 {
      bench.service.channel.inbox.append(Frame([0x18], on: .tap))
      try bench.run(for: 100)
    }
    #expect(bench.service.seen == [.offering, .expired])
    #expect((9000..<10_000).contains(try #require(bench.service.times(.offer).last)))
  }

  @Test func aDeclinedOfferIsNotHailedDownTheLadder() throws {
    let bench = try Bench.offering(pace: .sparse)
    bench.client.stop()
    try bench.client.hail()
    try bench.run(for: 15_000)
    #expect(bench.client.seen == [.offer])
    #expect(bench.client.frames(.hail).count == 2)
  }

  @Test func aReplyToAStaleOfferHailsForIt() throws {
    let bench = try waiting()
    try bench.client.hail()
    try bench.run(for: 100)
    bench.client.isDeaf = true
    try bench.run(for: 20_000)
    bench.client.isDeaf = false
    try bench.client.reply()
    try bench.run(for: 100)
    #expect(bench.service.seen.last == .request([7]))
  }

  @Test func thereIsNoHailDuringAnExchangeOrWithoutItsLadder() throws {
    let bench = try Bench.offering()
    try bench.client.reply()
    #expect(failure { try bench.client.hail() } == .order)
    bench.other.channel = FakeChannel([.tap])
    #expect(failure { try bench.other.hail(silent: true) } == .profile)
  }

  @Test func unhailedOffersAreSparseAndShortAtFirst() throws {
    let bench = try Bench()
    bench.service.isDeaf = true
    try bench.service.offer(pace: .sparse)
    try bench.run(for: 90_000)
    let times = bench.service.times(.offer)
    #expect(zip(times, times.dropFirst()).allSatisfy { (3000...4000).contains($1 - $0) })
    let early = bench.service.played.filter { $0.time < 20_000 }
    #expect(Set(early.map(\.frame.rung)) == [.counter, .tap])
    #expect(Set(bench.service.frames(.offer).map(\.rung)) == [.counter, .tap, .noisy, .tones])
  }
}
