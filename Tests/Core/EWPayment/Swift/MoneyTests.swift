import EWBase
import EWPayment
import EWTestSupport
import Testing

private func money(_ typed: String, _ code: String) throws -> Money {
  let currency = try code.withRegion { try Currency(code: $0) }
  return try typed.withRegion { try Money(typed: $0, currency) }
}

private func shown(_ money: Money) -> String {
  String(decoding: [UInt8](written: money.write), as: UTF8.self)
}

@Suite struct MoneyTests {
  @Test(arguments: [
    ("12.5", "usd", "12.50 USD"), ("12,50", "EUR", "12.50 EUR"), ("12", "Eur", "12.00 EUR"),
    ("1,234.50", "USD", "1234.50 USD"), ("1.234,50", "EUR", "1234.50 EUR"),
    ("1 234,50", "EUR", "1234.50 EUR"), ("1\u{202F}234,5", "EUR", "1234.50 EUR"),
    ("1’234.50", "CHF", "1234.50 CHF"), ("12,34,567.89", "INR", "1234567.89 INR"),
    ("1,234,567", "JPY", "1234567 JPY"), ("500.00", "JPY", "500 JPY"), (".05", "USD", "0.05 USD"),
    (" 7.10\r\n", "GBP", "7.10 GBP"), ("1.234", "KWD", "1.234 KWD"), ("0,500", "EUR", "0.50 EUR"),
    ("12.5000", "EUR", "12.50 EUR"),
    ("9999999999.99", "USD", "9999999999.99 USD"),
  ])
  func amountsAreReadAsPeopleTypeThem(typed: String, code: String, expected: String) throws {
    #expect(shown(try money(typed, code)) == expected)
  }

  @Test func whatIsUnclearIsRefusedAndNeverRounded() {
    for (typed, code) in [("1,234", "USD"), ("1.000", "EUR"), ("1,234", "KWD"), ("1,0000", "JPY")] {
      #expect(failure { try money(typed, code) } == .ambiguous, "\(typed)")
    }
    for (typed, code) in [
      ("0.001", "USD"), ("12.5", "JPY"), ("1.2345", "KWD"), ("1,234.567", "USD"),
    ] {
      #expect(failure { try money(typed, code) } == .tooPrecise, "\(typed)")
    }
    for typed in [
      "", ".", "0", "0.00", "-5", "1e3", "5%", "1..2", "1,2,3", "12 50", "1,23.4", "1.234.5",
      "10000000000", "18446744073709551617",
    ] {
      #expect(failure { try money(typed, "USD") } == .amount, "\(typed)")
    }
    for code in ["", "US", "USDX", "XXX"] { #expect(failure { try money("1", code) } == .currency) }
  }

  @Test func aKnownCurrencyHasOneExponentAndANewOneIsShownByNumber() throws {
    #expect(failure { try Currency(number: 840, exponent: 3) } == .currency)
    #expect(try shown(Money(units: 5, Currency(number: 1, exponent: 1))) == "0.5 001")
  }

  @Test func whatIsShownReadsBackInEveryCurrency() throws {
    var dice = Dice(seed: 1)
    let known = (1...999).flatMap { number in
      (0...4).compactMap { try? Currency(number: number, exponent: $0) }.filter { $0.code != nil }
    }
    #expect(known.count == 165)
    for currency in known {
      let random = (0..<40).map { _ in max(dice.next() % Money.maxUnits >> dice.roll(0...39), 1) }
      for units in [1, 1000, 1234, Money.maxUnits] + random {
        let amount = try Money(units: units, currency)
        let words = shown(amount).split(separator: " ").map(String.init)
        #expect(try money(words[0], words[1]) == amount)
      }
    }
  }

  /// Whatever is accepted has the digits that were typed, give or take zeros at the ends.
  @Test func randomInputIsRefusedOrReadFaithfully() throws {
    func core(_ bytes: [UInt8]) -> [UInt8] {
      bytes.filter { (0x30...0x39).contains($0) }.drop { $0 == 0x30 }.reversed().drop { $0 == 0x30 }
        .map { $0 }
    }
    var (dice, accepted) = (Dice(seed: 2), 0)
    let alphabet = Array("0001234567899..,, '\u{A0}’".utf8)
    for round in 0..<50_000 {
      let noise = dice.bytes(dice.roll(0...24))
      let bytes = round % 4 == 0 ? noise : noise.map { alphabet[Int($0) % alphabet.count] }
      let currency = try Currency(number: 1, exponent: UInt32(round % 5))
      bytes.withRegion { region in
        _ = (try? Sale(region), try? Currency(code: region), Digits<19>(typed: region))
        guard let amount = try? Money(typed: region, currency) else { return }
        accepted += 1
        #expect(core(Array("\(amount.units)".utf8)) == core(bytes))
      }
    }
    #expect(accepted > 1000)
  }
}
