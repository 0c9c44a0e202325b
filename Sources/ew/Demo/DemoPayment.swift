/// One payment between a new terminal and wallet, which share a speaker and a microphone.
final class DemoPayment: Talker {
  struct Result {
    let status: Outcome.Status
    let soundSeconds: Double
    let secondsAfterApproval: Double
    let retries: Int
  }

  /// Tells who did what, at so many seconds from the start.
  typealias Narrator = (_ seconds: Double, _ who: String, _ what: String) throws -> Void

  /// All that has been played, with the silence between.
  private(set) var recording: [Int16] = []
  private let loop: any SoundLoop
  private let narrator: Narrator
  private let start: Double
  private let till: Till
  private let payer: Payer
  private var terminalVoice: Voice
  private var walletVoice: Voice
  private var shown: (question: Question, at: Double)?
  private var approvedAt: Double?

  /// The number that card networks publish for tests. No account stands behind it.
  private static let testCard = "4111 1111 1111 1111"
  private static let thinkingSeconds = 1.0
  private static let lifetimeSeconds = 20

  init(on loop: any SoundLoop, profiles: [Profile], narrator: @escaping Narrator) throws {
    let (issuer, terminalKey) = (SecretKey.random(), SecretKey.random())
    let identity = try CertificateRequest(
      name: "Corner Café", merchantID: "DEMO", terminalID: "TILL1", key: terminalKey.terminalKey())
    let lastDay = try Day(year: Day.today().year + 1, month: 12, day: 31)
    till = try Till(
      link: loop.link(profiles: profiles),
      certificate: Certificate(issuing: identity, until: lastDay, with: issuer), key: terminalKey)
    payer = try Payer(
      link: loop.link(profiles: profiles), issuers: [issuer.issuerKey()], deviceSecret: .random())
    terminalVoice = Voice(till.link, firstCue: .offer)
    walletVoice = Voice(payer.link, firstCue: .hail)
    (self.loop, self.narrator, start) = (loop, narrator, loop.seconds)
    try tell("wallet", "trusts a certificate issuer, who has certified \(identity.name)")
  }

  func run(isSilent: Bool) throws -> Result {
    var sale = try Till.Sale(Money("9.40", currency: "EUR"), id: "SALE-1")
    sale.isSilent = isSilent
    sale.lifetime = Self.lifetimeSeconds
    try till.start(sale, counter: 1, today: .today())
    var wishes = Payer.Wishes()
    wishes.isSilent = isSilent
    var hasArrived = false
    while true {
      // The payer starts once the offer is playing, so the wallet does not need to hail.
      if !hasArrived, payer.link.status.isReceiving {
        hasArrived = true
        try payer.start(wishes)
      }
      try approveInTime()
      while let step = try till.poll(now: loop.milliseconds) { try take(step) }
      while let step = try payer.poll(now: loop.milliseconds, today: .today()) {
        if let result = try take(step) { return result }
      }
      try loop.step(self)
    }
  }

  func push(_ samples: [Int16]) throws {
    till.link.push(samples)
    payer.link.push(samples)
  }

  func pull(_ count: Int) throws -> [Int16] {
    var mix = [Int16](repeating: 0, count: count)
    let parts = try [("terminal", terminalVoice.pull(count)), ("wallet", walletVoice.pull(count))]
    for (who, part) in parts {
      let (sound, remark) = part
      if let remark { try tell(who, remark) }
      for i in sound.indices { mix[i] = Int16(clamping: Int(mix[i]) + Int(sound[i])) }
    }
    recording += mix
    return mix
  }

  /// Neither side has a history, so there is nothing to recall and nowhere to store.
  private func take(_ step: Till.Step) throws {
    switch step {
    case .recall(let question, _), .store(let question, _): try till.reply(true, to: question)
    case .offer(let offer, _):
      try tell("terminal", "asks for \(offer.amount), with check code \(offer.checkCode)")
    case .authorize(let question, let attempt, _):
      terminalVoice.cue = .answer
      try tell("terminal", "opens the card: \(attempt.card.label)")
      var answer = Till.Answer(.approved, text: "No money moved")
      answer.authorizationCode = "DEMO"
      try till.answer(answer, to: question)
      try tell("acquirer", "is only pretended, and approves at once")
    case .ended where approvedAt == nil:
      throw Problem(
        "the wallet did not hear the terminal: \(payer.link.status.trouble.cause)",
        advice: "Turn the speaker up, or run 'ew doctor'.", status: .nothingHeard)
    default: break
    }
  }

  private func take(_ step: Payer.Step) throws -> Result? {
    switch step {
    case .recall(let question), .store(let question, _): try payer.reply(true, to: question)
    case .listening(let passed, _):
      shown = nil
      if let refusal = passed?.refusal { try tell("wallet", "refuses an offer: \(refusal)") }
    case .confirm(let question, let offer):
      (shown, walletVoice.cue) = ((question, loop.seconds), .heard)
      try tell(
        "wallet",
        "checks the certificate, and shows: \(offer.merchant.name), \(offer.amount), "
          + "code \(offer.checkCode)")
    case .ended(let outcome):
      try tell("wallet", "shows: \(outcome.status). \(outcome.text)")
      return Result(
        status: outcome.status,
        soundSeconds: Double(terminalVoice.samples + walletVoice.samples)
          / Double(loop.speakerRate),
        secondsAfterApproval: loop.seconds - (approvedAt ?? start),
        retries: terminalVoice.retries + walletVoice.retries)
    default: break
    }
    return nil
  }

  private func approveInTime() throws {
    guard approvedAt == nil, let shown, loop.seconds >= shown.at + Self.thinkingSeconds else {
      return
    }
    (approvedAt, walletVoice.cue) = (loop.seconds, .card)
    let card = try Card(
      number: Self.testCard, expiryYear: Day.today().year + 3, expiryMonth: 12, holder: "TEST CARD")
    try tell("payer", "approves, with the test card \(card.label)")
    try payer.approve(shown.question, with: .card(card), counter: 1)
  }

  private func tell(_ who: String, _ what: String) throws {
    try narrator(loop.seconds - start, who, what)
  }
}
