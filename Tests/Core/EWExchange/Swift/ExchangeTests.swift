import EWBase
import EWCrypto
import EWExchange
import EWTestSupport
import Testing

@Suite struct ExchangeTests {
  @Test func aSecondClientIsToldThatItsReplyWasNotUsed() throws {
    let bench = try Bench.offering()
    try bench.client.reply([1])
    try bench.other.reply([2])
    try bench.run(for: 1000)
    try bench.service.answer([3])
    try bench.run(for: 1000)
    #expect(bench.service.seen == [.offering, .request([1])])
    #expect(bench.client.seen == [.offer, .pending, .answer([3])])
    #expect(bench.other.seen == [.offer, .notUsed])
  }

  @Test(arguments: [false, true])
  func soIsOneWhoRepliesTooLate(isCancelled: Bool) throws {
    let bench = try Bench.offering(lifetime: 3)
    bench.service.isDeaf = true
    try bench.client.reply()
    if isCancelled { try bench.service.service.it.cancel(on: &bench.service.channel) }
    try bench.run(for: isCancelled ? 100 : 3000)
    bench.service.isDeaf = false
    try bench.run(for: 3000)
    #expect(bench.client.seen == [.offer, .notUsed])
    #expect(bench.service.seen == (isCancelled ? [.offering] : [.offering, .expired]))
  }

  @Test(arguments: [false, true])
  func otherOffersDoNotBringBackOneThatWasRepliedTo(areDismissed: Bool) throws {
    let bench = try Bench.offering()
    let first = bench.service.frames(.offer)
    try bench.client.reply()
    try bench.run(for: 100)
    try bench.service.answer([1])
    try bench.run(for: 100)
    bench.client.client.it.stop(on: &bench.client.channel)
    for _ in 0..<20 {
      try bench.service.offer(lifetime: 1)
      try bench.run(for: areDismissed ? 100 : 1200)
      bench.client.client.it.stop(on: &bench.client.channel)
    }
    bench.client.channel.inbox += first
    try bench.run(for: 100)
    #expect(bench.client.seen.count { $0 == .offer } == 21)
  }

  @Test func whatWasTakenCannotBeUndone() throws {
    let bench = try Bench.offering()
    try bench.client.reply()
    try bench.run(for: 100)
    #expect(failure { try bench.service.service.it.cancel(on: &bench.service.channel) } == .order)
    #expect(failure { try bench.service.offer() } == .order)
    try bench.service.answer([1])
    #expect(failure { try bench.service.answer([2]) } == .order)
  }

  @Test func longRoundsGetThroughLossAndAreNotTakenTwice() throws {
    var dice = Dice(seed: 1)
    let (bench, opening) = (try Bench(), dice.bytes(1000))
    try bench.service.offer(opening)
    try bench.run(for: 100)
    #expect(bench.client.client.it.offer?.payload.array == opening)
    for (round, (asked, answered)) in [(2000, 3000), (0, 0), (2000, 1), (17, 2999)].enumerated() {
      let (request, answer) = (dice.bytes(asked), dice.bytes(answered))
      if round == 0 { try bench.client.reply(request) } else { try bench.client.ask(request) }
      bench.client.isDeaf = true
      try bench.run(for: 1000)
      try bench.service.answer(answer)
      bench.service.channel.inbox += bench.client.played.map(\.frame)
      try bench.run(for: 1000)
      bench.client.channel.inbox += bench.service.frames(.answer).filter { $0.bytes[3] < round }
      bench.client.isDeaf = false
      try bench.run(for: 3000)
      #expect(bench.service.seen.dropFirst(1 + round) == [.request(request)])
      #expect(bench.client.seen.dropFirst(1 + round) == [.answer(answer)])
    }
    #expect(failure { try bench.client.ask(dice.bytes(2001)) } == .tooLong)
  }

  @Test func aResumedExchangeGetsItsAnswerButAsksNothingMore() throws {
    let bench = try Bench.offering()
    let record = try bench.client.reply()
    try bench.run(for: 100)
    try bench.service.answer([1])
    try bench.run(for: 100)
    try bench.other.play(record)
    try bench.run(for: 100)
    #expect(bench.other.seen.last == .answer([1]))
    #expect(bench.service.seen == [.offering, .request([7])])
    #expect(failure { try bench.other.ask([2]) } == .order)
  }

  @Test func aDamagedOrNewerRecordIsRefused() throws {
    let record = try Bench.offering().client.reply()
    let client = try ClientSide()
    #expect(failure { try client.play(record.flipping(0, by: 3)) } == .version)
    #expect(failure { try client.play(record + [0]) } == .record)
    for index in record.indices.dropFirst() {
      #expect(failure { try client.play(record.flipping(index)) } == .record)
      #expect(failure { try client.play(Array(record[..<index])) } == .record)
    }
    try client.play(record)
  }

  @Test func aCounterIsNotTakenTwice() throws {
    let service = try Bench.offering().service
    let terms = Terms(today: Fixture.today, lifetime: 60, isSilent: false)
    let again = failure {
      try service.service.it.offer(.empty, terms, fresh: fresh(1), on: &service.channel)
    }
    #expect(again == .counter)
  }

  @Test func secretsAreWipedOnceTheyHaveServed() throws {
    let bench = try Bench(hasSecureElement: true)
    let (service, client) = (bench.service.service, bench.client.client)
    try bench.service.offer()
    try bench.run(for: 100)
    let request = Array("a secret request".utf8)
    let answerKey = Array(try bench.client.reply(request)[2..<34])
    try bench.run(for: 100)
    let offerKey = Array(bench.service.frames(.offer)[0].bytes[1..<33])
    let replyKey = Array(bench.client.frames(.reply)[0].bytes[5..<37])
    let agreed = try #require(
      X25519.sharedSecret(Fixture.secretKey(till: 0), with: Bytes<32> { replyKey[$0] }))
    try service.it.agree(agreed)
    try bench.run(for: 100)
    #expect(bench.service.seen.last == .request(request))
    #expect(!service.memory.holds(request) && !client.memory.holds(request))
    #expect(!service.memory.holds([UInt8](agreed)))
    #expect(service.memory.holds(answerKey) && client.memory.holds(answerKey))
    #expect(holdsSecret(of: offerKey, service.memory) && !holdsSecret(of: replyKey, client.memory))
    try bench.service.answer([1])
    try bench.run(for: Int(Timing.linger) + 1000)
    #expect(bench.service.seen.last == .finished)
    #expect(!service.memory.holds(answerKey) && !client.memory.holds(answerKey))
    #expect(!holdsSecret(of: offerKey, service.memory))
  }

  @Test func aReplyToTheOfferBeforeIsNotUsedUntilItsKeyIsWiped() throws {
    let bench = try Bench.offering()
    let offerKey = Array(bench.service.frames(.offer)[0].bytes[1..<33])
    bench.service.isDeaf = true
    try bench.client.reply()
    let late = try bench.other.reply()
    bench.other.stop()
    try bench.run(for: 100)
    try bench.service.offer()
    bench.service.isDeaf = false
    try bench.run(for: 1000)
    #expect(bench.client.seen == [.offer, .notUsed])
    #expect(holdsSecret(of: offerKey, bench.service.service.memory))
    try bench.run(for: Int(Timing.linger))
    #expect(!holdsSecret(of: offerKey, bench.service.service.memory))
    try bench.other.play(late)
    try bench.run(for: 20_000)
    #expect(bench.other.seen.contains(.unknown) && !bench.other.seen.contains(.notUsed))
    #expect(bench.service.seen == [.offering, .offering])
  }

  /// Only its fingerprint ties a taken reply to its answer, and the next customer's replaces that.
  @Test func aReplyThatWasTakenIsNeverNotUsed() throws {
    let bench = try Bench.offering()
    bench.client.isDeaf = true
    try bench.client.reply()
    try bench.run(for: 100)
    try bench.service.answer([1])
    try bench.service.offer()
    try bench.run(for: 3000)
    try bench.other.reply([2])
    try bench.run(for: 100)
    try bench.service.answer([2])
    try bench.service.offer()
    bench.client.isDeaf = false
    try bench.run(for: 20_000)
    #expect(bench.service.seen.contains(.request([2])))
    #expect(bench.service.frames(.notUsed).isEmpty)
    #expect(bench.client.seen.prefix(2) == [.offer, .unknown])
  }

  /// Tries every run of 32 bytes that has few enough zeros to be a key.
  private func holdsSecret(of publicKey: [UInt8], _ memory: [UInt8]) -> Bool {
    (0...memory.count - 32).contains { start in
      memory[start..<start + 32].count { $0 == 0 } < 4
        && [UInt8](X25519.publicKey(of: Bytes<32> { memory[start + $0] })) == publicKey
    }
  }
}
