import EWExchange
import EWTestSupport
import Testing

@Suite struct LaneTests {
  /// The client is shown the neighbour's offer, which is fainter by so much, and then its own
  /// begins.
  private func neighbourFirst(lossDB: Int32) throws -> Bench {
    let bench = try Bench()
    bench.neighbour.lossDB = lossDB
    try bench.neighbour.offer([1], pace: .sparse)
    try bench.run(for: 1000)
    try bench.service.offer([0], pace: .sparse)
    return bench
  }

  @Test(arguments: [(Int32(20), UInt8(0)), (7, 0), (6, 1), (0, 1), (-20, 1)])
  func onlyAClearlyLouderOfferReplacesALiveOne(lossDB: Int32, shown: UInt8) throws {
    let bench = try neighbourFirst(lossDB: lossDB)
    try bench.run(for: 60_000)
    #expect(bench.client.shown == [shown])
    #expect(bench.client.seen.count == (shown == 0 ? 2 : 1))
  }

  @Test func anOfferThatWasRepliedToIsNotReplaced() throws {
    let bench = try neighbourFirst(lossDB: 20)
    try bench.client.reply()
    try bench.run(for: 5000)
    #expect(bench.client.seen == [.offer, .pending])
    #expect(bench.neighbour.seen.last == .request([7]))
  }

  @Test func aFainterOfferIsShownOnceTheLouderHasGone() throws {
    let bench = try neighbourFirst(lossDB: 20)
    try bench.run(for: 100)
    try bench.service.service.it.cancel(on: &bench.service.channel)
    try bench.run(for: 9500)
    #expect(bench.client.shown == [0])
    try bench.run(for: 5500)
    #expect(bench.client.shown == [1])
  }

  @Test func decliningGoesOnListening() throws {
    let bench = try neighbourFirst(lossDB: 20)
    try bench.run(for: 100)
    bench.client.stop()
    try bench.run(for: 30_000)
    #expect(bench.client.seen == [.offer, .offer, .offer])
    #expect(bench.client.shown == [1])
  }

  @Test func aLouderRecordingOfAnEarlierOfferIsNoNearer() throws {
    let bench = try Bench.offering()
    let earlier = bench.service.frames(.offer)[0]
    try bench.service.offer([2])
    try bench.run(for: 100)
    bench.client.channel.inbox.append(earlier.fainter(byDB: -20))
    try bench.run(for: 100)
    #expect(bench.client.shown == [2])
  }

  @Test func theNearestServiceAnswersAHailAndTheOtherKeepsQuiet() throws {
    let bench = try Bench()
    bench.neighbour.lossDB = 14
    try bench.service.offer([0], pace: .onHail)
    try bench.neighbour.offer([1], pace: .onHail)
    try bench.client.hail()
    try bench.run(for: 5000)
    #expect(bench.client.shown == [0])
    #expect(bench.neighbour.played.isEmpty)
  }

  @Test func aServiceSpeaksUpWhenAClientBesideItIsShownAnothersOffer() throws {
    let bench = try Bench()
    bench.neighbour.lossDB = 20
    bench.client.isDeaf = true
    bench.other.isDeaf = true
    try bench.service.offer([0], pace: .sparse)
    try bench.run(for: 1000)
    bench.client.isDeaf = false
    try bench.neighbour.offer([1], pace: .sparse)
    try bench.run(for: 100)
    #expect(bench.client.seen == [.offer, .offer])
    #expect(bench.client.shown == [0])
  }
}
