import EWallet
import Testing

private let lastDay = Day(year: 2039, month: 4, day: 30)
private let dayAfter = Day(year: 2039, month: 5, day: 1)
private let unsetClock = Day(year: 1970, month: 1, day: 1)

private func request(name: String = "Corner Café") throws -> CertificateRequest {
  try CertificateRequest(
    name: name, merchantID: "M1", terminalID: "T1", key: SecretKey.random().terminalKey())
}

@Test func aCertificateGoesThroughLinesOfText() throws {
  let (issuer, asked) = (SecretKey.random(), try request())
  let received = try CertificateRequest(bytes: Line(parsing: "\(asked.line())\r\n".utf8).bytes)
  #expect(received == asked)
  let issued = try Certificate(issuing: received, until: lastDay, with: issuer)
  let line = try Line(parsing: Line(.certificate, bytes: issued.bytes).description.utf8)
  let certificate = try Certificate(bytes: line.bytes)
  #expect(line.kind == .certificate && certificate == issued)
  #expect(certificate.identity.name == asked.name && certificate.identity.key == asked.key)

  let trusted = [try issuer.issuerKey()]
  try certificate.check(trusting: trusted, today: lastDay)
  #expect(throws: EWalletError.untrusted) { try certificate.check(trusting: [], today: lastDay) }
  #expect(throws: EWalletError.certificateExpired) {
    try certificate.check(trusting: trusted, today: dayAfter)
  }
  #expect(throws: EWalletError.clock) {
    try certificate.check(trusting: trusted, today: unsetClock)
  }
  for count in issued.bytes.indices {
    #expect(throws: EWalletError.self) { try Certificate(bytes: Array(issued.bytes[..<count])) }
  }
}

@Test func aDamagedLineStillTellsItsKind() throws {
  let cut = try request().line().description.utf8.dropLast()
  #expect(Line.Kind(of: cut) == .request)
  #expect(throws: EWalletError.lineDamaged) { try Line(parsing: cut) }
  #expect(throws: EWalletError.line) { try Line(parsing: []) }
}

@Test func textIsNeverCut() {
  #expect(throws: EWalletError.text) { try request(name: "Corner\u{0}Café").line() }
  #expect(throws: EWalletError.text) { try Money("1\u{0}00", currency: "eur") }
  #expect(throws: EWalletError.textTooLong) {
    try request(name: String(repeating: "é", count: 25)).line()
  }
}

@Test func moneyIsExact() throws {
  let money = try Money("1.234,5", currency: "eur")
  #expect(try money == Money(units: 123450, currencyNumber: 978, exponent: 2))
  #expect(money.decimal == "1234.50" && money.currencyCode == "EUR")
  #expect(throws: EWalletError.tooPrecise) { try Money("1.5", currency: "jpy") }
  #expect(throws: EWalletError.currency) { try Money(units: 1, currencyNumber: -1, exponent: 2) }
}

@Test func aCardIsGoodThroughItsMonth() throws {
  let (year, month) = try Card.expiry(typed: "04/39")
  let card = try Card(number: "4111111111111111", expiryYear: year, expiryMonth: month)
  try card.check(today: lastDay)
  #expect(throws: EWalletError.cardExpired) { try card.check(today: dayAfter) }
  #expect(throws: EWalletError.clock) { try card.check(today: unsetClock) }
  #expect(throws: EWalletError.self) { try card.check(today: Day(year: 2030, month: 1, day: 101)) }
  #expect(throws: EWalletError.cardNumber) {
    try Card(number: "4111111111111112", expiryYear: year, expiryMonth: month)
  }
}
