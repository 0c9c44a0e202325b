import EWBase
import EWExchange
import EWExchangeSupport
import EWPayment

func card(
  _ number: String = "4111111111111111", year: UInt32 = 2029, month: UInt32 = 4,
  code: String = "", holder: String = ""
) throws -> Card {
  try Card(
    number: number.withRegion { Digits(typed: $0) }, isToken: false, year: year, month: month,
    securityCode: code.withRegion { Digits(typed: $0) }, holder: text(holder))
}

func sale(_ id: String, cents: Int = 1250) throws -> Sale {
  try Sale(amount: Money(units: UInt64(cents), Currency(number: 978, exponent: 2)), id: text(id))
}

func decision(_ kind: Outcome.Kind, code: String = "A1", _ receipt: String = "") throws -> Outcome {
  try Outcome(kind, responseCode: Text(), authorizationCode: text(code), text: text(receipt))
}

func makeTerminal(_ credentials: Credentials) throws -> Placed<Terminal> {
  let terminal = Placed { Terminal(in: &$0) }
  try terminal.it.adopt(credentials)
  return terminal
}

func makeWallet(_ number: Int = 0) throws -> Placed<Wallet> {
  let wallet = Placed { Wallet(in: &$0) }
  try Fixture.issuers.withRegion {
    try wallet.it.client.adopt(issuers: $0, deviceSecret: key(0x40 + number))
  }
  return wallet
}
