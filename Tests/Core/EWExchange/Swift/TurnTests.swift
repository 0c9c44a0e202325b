import EWExchange
import EWTestSupport
import Testing

@Suite struct TurnTests {
  @Test func anOfferEndsWithItsLifetime() throws {
    let bench = try Bench.offering(lifetime: 10)
    try bench.run(for: 9900)
    #expect(bench.service.seen == [.offering])
    try bench.run(for: 20_000)
    #expect(bench.service.seen == [.offering, .expired])
    #expect(bench.client.seen == [.offer, .expired])
    #expect(bench.service.times(.offer).allSatisfy { $0 < 10_000 })
    #expect(failure { try bench.client.reply() } == .offerGone)
  }

  @Test func pendingDoesNotExtendTheDeadline() throws {
    let bench = try Bench.offering()
    try bench.client.reply()
    try bench.run(for: Int(Timing.patience) - 100)
    #expect(bench.client.seen == [.offer, .pending])
    #expect(try #require(bench.service.times(.pending).last) > bench.now - 4000)
    try bench.run(for: 200)
    #expect(bench.client.seen == [.offer, .pending, .unknown])
    #expect(bench.service.seen.contains(.overdue))
  }

  @Test func aReplyWaitsUntilTheOfferIsHeardAgain() throws {
    let bench = try Bench.offering()
    bench.client.isDeaf = true
    try bench.run(for: 6000)
    try bench.client.reply()
    try bench.run(for: 20_000)
    #expect(bench.client.frames(.reply).isEmpty)
    bench.client.isDeaf = false
    try bench.run(for: 3000)
    #expect(bench.service.seen.last == .request([7]))
  }

  @Test func aWaitingReplyIsGivenUpWhenItsServiceMovesOn() throws {
    let bench = try Bench.offering()
    bench.client.isDeaf = true
    try bench.run(for: 6000)
    try bench.client.reply()
    try bench.service.offer(isSilent: false)
    bench.client.isDeaf = false
    try bench.run(for: 5000)
    #expect(bench.client.frames(.reply).isEmpty)
    #expect(bench.client.seen == [.offer, .expired, .offer])
  }

  @Test func unheardOffersVisitEveryRungAndKeepReturningToTheFastest() throws {
    func rungs(isSilent: Bool, _ count: Int) throws -> [Rung] {
      let bench = try Bench()
      bench.service.isDeaf = true
      try bench.service.offer(isSilent: isSilent)
      try bench.run(for: 30_000)
      return bench.service.frames(.offer).prefix(count).map(\.rung)
    }
    let four: [Rung] = [.counter, .tap, .counter, .noisy]
    let audible: [Rung] = Array([four, four, four, [.counter, .tap, .counter, .tones]].joined())
    #expect(try rungs(isSilent: false, 16) == audible)
    #expect(
      try rungs(isSilent: true, 7) == [
        .silent, .silent, .silent, .silent, .silent, .silentFar, .silent,
      ])
  }

  @Test func anOfferThatIsHeardStaysOnItsRung() throws {
    let bench = try Bench.offering()
    try bench.run(for: 60_000)
    #expect(Set(bench.service.frames(.offer).map(\.rung)) == [.counter])
  }

  @Test func anAudibleCopyDoesNotMakeAnInaudibleExchangeAudible() throws {
    let bench = try Bench.offering(isSilent: true)
    bench.client.channel.inbox.append(Frame(bench.service.frames(.offer)[0].bytes, on: .tap))
    try bench.client.reply()
    try bench.run(for: 100)
    try bench.service.answer([1])
    try bench.run(for: 100)
    bench.service.channel.inbox.append(Frame(bench.client.frames(.reply)[0].bytes, on: .tap))
    try bench.run(for: 5000)
    #expect(bench.client.seen.last == .answer([1]))
    #expect((bench.service.played + bench.client.played).allSatisfy { $0.frame.rung.isSilent })
  }

  @Test func twoClientsWhoCollideDriftApart() throws {
    let bench = try Bench.offering()
    (bench.service.isDeaf, bench.client.isDeaf, bench.other.isDeaf) = (true, true, true)
    try bench.client.reply()
    try bench.other.reply()
    try bench.run(for: 10_000)
    let (first, second) = (bench.client.times(.reply), bench.other.times(.reply))
    #expect(Set(first).intersection(second) == [first[0]])
    let gaps = zip(first, first.dropFirst()).map { $1 - $0 }
    #expect(gaps.allSatisfy { (1050...1470).contains($0) } && Set(gaps).count > 3)
  }

  @Test func nobodySpeaksOverAFrameOrRightAfterIt() throws {
    let bench = try Bench()
    bench.service.channel.hearing = [.tones]
    try bench.service.offer()
    try bench.run(for: 5000)
    bench.service.channel.hearing = []
    try bench.run(for: 1000)
    #expect((5480...5910).contains(try #require(bench.service.times(.offer).first)))
  }

  @Test(arguments: [false, true])
  func theOtherLaddersFramesHoldNothingUp(isSilent: Bool) throws {
    let bench = try Bench()
    for side in [bench.service, bench.client] {
      side.channel.carrying = [isSilent ? .tap : .silent]
    }
    try bench.service.offer(isSilent: isSilent)
    try bench.run(for: 100)
    #expect(bench.service.times(.offer) == [0])
    bench.client.isDeaf = true
    try bench.run(for: 6000)
    try bench.client.reply()
    try bench.run(for: 3000)
    #expect(bench.client.frames(.reply).isEmpty)
    bench.client.isDeaf = false
    try bench.run(for: 3000)
    #expect(bench.service.seen.last == .request([7]))
  }

  /// The bench's longest message is an answer of 3,021 bytes.
  @Test func endlessLongMessagesStopTheClocksOnlyForAWhile() throws {
    let bench = try Bench.offering(lifetime: 10)
    for side in [bench.service, bench.client, bench.other] { side.channel.carrying = [.tap] }
    try bench.run(for: 3021 * 250 + 9000)
    #expect(bench.service.seen == [.offering])
    #expect(bench.client.seen == [.offer])
    try bench.run(for: 2000)
    #expect(bench.service.seen == [.offering, .expired])
    #expect(bench.client.seen == [.offer, .expired])
  }
}
