import EWallet
import Testing

private let today = Day(year: 2030, month: 4, day: 20)

/// A till and a payer that hear each other in simulated time, each with a history.
private final class Shop {
  let till: Till
  var payer: Payer
  /// Nil leaves the acquirer's question open.
  var answer: Till.Answer? = Till.Answer(.approved)
  var sold: [Payment] = []
  var paid: [Payment] = []
  var tillSteps: [Till.Step] = []
  var payerSteps: [Payer.Step] = []
  var sale: Till.Sale
  var terms = Payer.Terms()
  var means: (Question) throws -> Payer.Means = { _ in
    try .card(
      Card(number: "4111111111111111", expiryYear: 2039, expiryMonth: 4, securityCode: "737"))
  }
  let issuer = SecretKey.random()
  let certificate: Certificate
  private var now: UInt32 = 0

  init() throws {
    let key = SecretKey.random()
    let request = try CertificateRequest(
      name: "Corner Café", merchantID: "M1", terminalID: "T1", key: key.terminalKey())
    sale = try Till.Sale(Money("50", currency: "eur"), id: "ORDER-17")
    certificate = try Certificate(
      issuing: request, until: Day(year: 2030, month: 4, day: 30), with: issuer)
    till = try Till(link: Self.link(), certificate: certificate, key: key)
    payer = try Self.payer(trusting: issuer)
  }

  static func link() throws -> Link { try Link(rate: 16000, profiles: [.tap]) }

  static func payer(trusting issuer: SecretKey) throws -> Payer {
    try Payer(link: link(), issuers: [issuer.issuerKey()], deviceSecret: .random())
  }

  func start(_ wishes: Payer.Wishes = .init()) throws {
    try till.start(sale, counter: UInt64(now) + 1, today: today)
    try payer.start(wishes)
  }

  var attempt: Till.Attempt? {
    tillSteps.compactMap { if case .authorize(_, let attempt, _) = $0 { attempt } else { nil } }
      .last
  }

  func restartPayer() throws {
    payer = try Self.payer(trusting: issuer)
    try payer.start()
  }

  /// Runs until the payer has ended, or has taken a step that `stops` picks.
  @discardableResult
  func run(until stops: (Payer.Step) -> Bool = { _ in false }) throws -> Outcome? {
    for _ in 0..<3000 {
      now += 10
      let sounds = [till.link, payer.link].map { ($0.pull(160) + repeatElement(0, count: 160)) }
      till.link.push(Array(sounds[1].prefix(160)))
      payer.link.push(Array(sounds[0].prefix(160)))
      while let step = try till.poll(now: now) { try take(step) }
      while let step = try payer.poll(now: now, today: today) {
        try take(step)
        if case .ended(let outcome) = step { return outcome }
        if stops(step) { return nil }
      }
    }
    Issue.record("the payer never ended")
    return nil
  }

  private func take(_ step: Till.Step) throws {
    tillSteps.append(step)
    switch step {
    case .recall(let question, let saleID):
      for (id, past) in zip(1..., sold) where past.offer.saleID == saleID {
        try till.recall(id: UInt64(id), status: past.outcome.status, for: question)
      }
      try till.reply(true, to: question)
    case .store(let question, let payment):
      sold = sold.filter { $0.offer != payment.offer } + [payment]
      try till.reply(true, to: question)
    case .authorize(let question, _, _): if let answer { try till.answer(answer, to: question) }
    default: break
    }
  }

  private func take(_ step: Payer.Step) throws {
    payerSteps.append(step)
    switch step {
    case .recall(let question):
      for (id, past) in zip(1..., paid).reversed() {
        let past = Payer.PastPayment(
          id: UInt64(id), status: past.outcome.status, amount: past.offer.amount, ageSeconds: 1,
          merchantID: past.offer.merchant.merchantID, merchantName: past.offer.merchant.name,
          record: past.record)
        #expect(try !payer.recall(past, for: question))
      }
      try payer.reply(true, to: question)
    case .confirm(let question, _):
      try payer.approve(question, with: means(question), terms, counter: UInt64(now))
    case .store(let question, let payment):
      paid = paid.filter { $0.offer != payment.offer } + [payment]
      try payer.reply(true, to: question)
    case .update(let question, _, _, _): try payer.reply(true, to: question)
    default: break
    }
  }
}

@Test func aSaleIsDeclinedThenPaidAndThenRefused() throws {
  let shop = try Shop()
  shop.answer = Till.Answer(.declined, text: "4111111111111111\u{0}737 has no funds")
  shop.answer?.responseCode = "116"
  try shop.start()
  let decline = try #require(try shop.run())
  #expect(decline.status == .declined && decline.reason == nil)
  #expect(decline.text == "411111******1111 *** has no funds")
  #expect(shop.sold[0].outcome.responseCode == "116")

  shop.answer = Till.Answer(.approved)
  try shop.start()
  #expect(try shop.run()?.status == .approved)
  #expect(shop.sold.map(\.offer) == shop.paid.map(\.offer))
  #expect(Set(shop.sold.map(\.offer.idempotencyKey)).count == 2)
  #expect(shop.sold[1].card?.description == "Visa 411111******1111")
  #expect(shop.tillSteps.contains { if case .offer(_, 11) = $0 { true } else { false } })

  var wishes = Payer.Wishes()
  wishes.patience = 0.1
  try shop.start(wishes)
  #expect(try shop.run()?.reason == .noTill)
  let endings = shop.tillSteps.compactMap { if case .ended(let end) = $0 { end } else { nil } }
  #expect(endings.last?.reason == .alreadyPaid && endings.last?.pastID == 2)
}

@Test func aNewPayerFinishesThePaymentThatWasCutShort() throws {
  let shop = try Shop()
  shop.answer = nil
  try shop.start()
  try shop.run { if case .waiting = $0 { true } else { false } }
  guard case .authorize(let question, let attempt, let time) = shop.tillSteps.last else {
    Issue.record("the acquirer was not asked")
    return
  }
  #expect(attempt.card.securityCode == "737" && time == Till.maxAcquirerTime)

  try shop.restartPayer()
  var partial = Till.Answer(.approved)
  partial.approvedAmount = "20.00"
  try shop.till.answer(partial, to: question)
  let outcome = try #require(try shop.run())
  #expect(outcome.status == .unknown && outcome.reason == .otherAmount && outcome.pastID == 1)
  #expect(Reason(storedText: outcome.text) == .otherAmount && Reason(storedText: "Thanks") == nil)
  #expect(shop.payerSteps.contains { if case .update(_, 1, _, _) = $0 { true } else { false } })
  #expect(throws: EWalletError.order) { try shop.till.answer(partial, to: question) }
}

@Test func aPayerSaysWhyItPassesAnOfferOver() throws {
  func passOver(_ shop: Shop) throws -> (outcome: Outcome, offer: Offer?)? {
    try shop.run { if case .listening(_?, _) = $0 { true } else { false } }
    guard case .listening(let outcome?, let offer) = shop.payerSteps.last else { return nil }
    return (outcome, offer)
  }
  var wishes = Payer.Wishes()
  wishes.isUnattended = true
  let (dear, strange) = try (Shop(), Shop())
  #expect(throws: EWalletError.argument) { try dear.payer.start(wishes) }
  wishes.limit = try Money("49.99", currency: "eur")
  try dear.start(wishes)
  let first = try #require(try passOver(dear))
  #expect(first.outcome.reason == .outOfBounds && first.offer?.amount.units == 5000)

  strange.payer = try Shop.payer(trusting: .random())
  try strange.start()
  let second = try #require(try passOver(strange))
  #expect(second.outcome.refusal == .untrusted && second.offer == nil)

  let stolen = try Shop()
  let lists = try [[], [stolen.certificate.identity.key]].map {
    try RevocationList(revoking: $0, number: UInt32($0.count), with: stolen.issuer)
  }
  for list in lists { try stolen.payer.revoke(list) }
  #expect(throws: EWalletError.olderRevocations) { try stolen.payer.revoke(lists[0]) }
  try stolen.start()
  #expect(try passOver(stolen)?.outcome.refusal == .revoked)
}

private func euros(_ amount: String) throws -> Money { try Money(amount, currency: "eur") }

private func tokenNumber() throws -> Card {
  try Card(number: "4895370012003478", expiryYear: 2049, expiryMonth: 4)
}

@Test func aTokenPaysAPartOfASaleWithATip() throws {
  let (shop, master, password) = (try Shop(), SecretKey.random(), Secret("one time".utf8))
  let line = try Token(issuing: tokenNumber(), sequence: 7, with: master)
    .line(password: password, rounds: 1000)
  #expect(throws: EWalletError.password) { try Token(opening: line, password: Secret([1])) }
  var token = try Token(opening: line, password: password)
  token.counter = 41
  shop.means = { [token] _ in .token(token) }
  (shop.sale.kind, shop.sale.tipLimit, shop.sale.takes) = try (
    .tip, euros("5"), [.tokens, .partial]
  )
  (shop.terms.chosen, shop.terms.welcomesPartial) = try (euros("2"), true)
  shop.terms.verification = .biometric
  (shop.answer!.approvedAmount, shop.answer!.acquirerReference) = ("51.00", "RRN1")
  try shop.start()
  #expect(try shop.run()?.status == .partial)
  let paid = shop.paid[0]
  #expect(try paid.offer.tip == euros("2") && paid.outcome.approved == euros("51"))
  #expect(paid.outcome.acquirerReference == "RRN1" && paid.outcome.remainder == nil)
  #expect(
    shop.payerSteps.contains {
      if case .store(_, let p) = $0 { p.tokenCounter == 42 } else { false }
    })

  let attempt = try #require(shop.attempt)
  func verify(_ amount: Money) throws -> Proof {
    let claim = Proof.Claim(
      amount, merchantID: "M1", certificateIssuer: shop.certificate.issuer, today: today)
    return try Proof(
      verifying: attempt.emv ?? [], number: attempt.card.number, for: claim, with: master)
  }
  let proof = try verify(euros("52"))
  #expect(
    (proof.sequence, proof.counter, proof.kind, proof.verification) == (7, 42, .tip, .biometric))
  #expect(throws: EWalletError.otherSale) { try verify(euros("50")) }
}

@Test func aKeyStoreOrANetworkMayMakeTheCryptogram() throws {
  let (stored, network) = try (Shop(), Shop())
  let token = try Token(tokenNumber(), sequence: 0, counter: 0x0101, key: nil)
  #expect(try token.sessionBlocks().prefix(3) == [1, 2, 0xF0])
  stored.means = { _ in .token(token, sessionKey: .random()) }
  var made: [UInt8] = [0x9A, 3, 0x30, 0x04, 0x20, 0x9F, 0x36, 2, 0, 5, 0x9F, 0x26, 8] + (1...8)
  network.means = { [unowned network] question in
    made = try network.payer.saleData(for: question) + made
    return try .network(tokenNumber(), emv: made)
  }
  for shop in [stored, network] {
    shop.sale.takes = .tokens
    try shop.start()
    #expect(try shop.run()?.status == .approved)
  }
  #expect(stored.attempt?.emv != nil && network.attempt?.emv == made)
}

@Test func aClerkRefusesTooMuchAndReversesWhatIsUnknown() throws {
  let shop = try Shop()
  (shop.sale.takes, shop.answer) = (.followUps, Till.Answer(.unknown))
  try shop.start()
  try shop.run()
  let sold = shop.sold[0]
  var unknown = Booking(id: 2, status: sold.outcome.status, amount: sold.offer.amount)
  (unknown.hasFollowUps, unknown.idempotencyKey) = (sold.hasFollowUps, sold.offer.idempotencyKey)
  unknown.record = sold.record
  var paid = try Booking(id: 1, status: .approved, amount: euros("3"))
  (paid.hasFollowUps, paid.idempotencyKey) = (true, "earlier")

  let clerk = try Clerk()
  try clerk.start(.refund(euros("3.01")), of: 1, counter: 1)
  var reasons: [Reason?] = []
  while let step = try clerk.poll(now: 0) {
    switch step {
    case .recall(let question, let id):
      try clerk.recall(id == 1 ? paid : unknown, for: question)
      try clerk.reply(true, to: question)
    case .store(let question, _, let outcome, let record):
      (unknown.status, unknown.record) = (outcome.status, record)
      try clerk.reply(true, to: question)
    case .followUp(let question, let job, let card, _):
      #expect(job.action == .reversal && job.idempotencyKey == sold.offer.idempotencyKey)
      #expect(card?.number == "4111111111111111" && card?.securityCode == "")
      try clerk.answer(Till.Answer(.approved), to: question)
    case .ended(_, let outcome): reasons.append(outcome.reason)
    default: break
    }
  }
  #expect(reasons == [.tooMuch, .reversed] && unknown.record == nil)
}

@Test func aCertificateMayBeSignedElsewhere() throws {
  let shop = try Shop()
  let (usual, who) = (shop.certificate, shop.certificate.identity)
  let request = CertificateRequest(
    name: who.name, merchantID: who.merchantID, terminalID: who.terminalID, key: who.key)
  let bytes = try Certificate.bytesToSign(
    issuing: request, until: who.lastDay, issuer: usual.issuer)
  var signature = ew_signature()
  shop.issuer.secret.withUnsafeBytes {
    _ = ew_issuer_sign($0.bindMemory(to: ew_key.self).baseAddress, bytes, bytes.count, &signature)
  }
  let signed = withUnsafeBytes(of: signature) { Array($0) }
  func finish(until day: Day) throws -> Certificate {
    try Certificate(issuing: request, until: day, issuer: usual.issuer, signature: signed)
  }
  #expect(try finish(until: who.lastDay) == usual)
  #expect(throws: EWalletError.certificate) { try finish(until: today) }
}
