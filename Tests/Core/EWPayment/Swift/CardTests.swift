import EWBase
import EWExchange
import EWPayment
import EWTestSupport
import Testing

/// Numbers that the schemes and acquirers publish for testing.
private let published: [(String, Brand)] = [
  ("4111111111111111", .visa), ("4222222222222", .visa), ("5555555555554444", .mastercard),
  ("2223003122003222", .mastercard), ("378282246310005", .americanExpress),
  ("6011111111111117", .discover), ("30569309025904", .dinersClub),
  ("36227206271667", .dinersClub), ("3530111333300000", .jcb), ("6200000000000005", .unionPay),
  ("6205500000000000004", .unionPay), ("6759649826438453", .maestro), ("5019717010103742", .other),
]

@Suite struct CardTests {
  @Test(arguments: published)
  func brandsAreKnownAndEveryWrongDigitIsCaught(number: String, brand: Brand) throws {
    #expect(try card(number).label.brand == brand)
    for index in 0..<number.count {
      var digits = Array(number.utf8)
      for _ in 1...9 {
        digits[index] = digits[index] == 0x39 ? 0x30 : digits[index] + 1
        if digits.starts(with: "62".utf8) { continue }  // which need no check digit
        #expect(failure { try card(String(decoding: digits, as: UTF8.self)) } != nil)
      }
    }
  }

  @Test func eachMistakeIsNamed() {
    #expect(failure { try card(" 4111 1111-1111 1111 ", year: 29, code: "123") } == nil)
    #expect(failure { try card("4111111111111112") } == .cardNumber)
    #expect(failure { try card("4111x111111111111") } == .cardNumber)
    #expect(failure { try card("41111111111111111115") } == .cardNumber)
    for number in ["", "00000000000", "411111111111116", "3782822463100003", "55555555555544440"] {
      #expect(failure { try card(number) } == .cardLength)
    }
    for (year, month) in [(2029, 0), (2029, 13), (1999, 1), (2100, 1), (100, 1)] {
      #expect(failure { try card(year: UInt32(year), month: UInt32(month)) } == .date)
    }
    for code in ["12", "1234", "12345", "12a"] {
      #expect(failure { try card(code: code) } == .securityCode)
    }
    #expect(failure { try card("378282246310005", code: "123") } == .securityCode)
    #expect(failure { try card("378282246310005", code: "1234") } == nil)
  }

  @Test func aCardIsGoodThroughTheEndOfItsMonth() {
    #expect(failure { try card(year: 28, month: 2).check(today: Day(2028_02_29)) } == nil)
    #expect(failure { try card(year: 28, month: 2).check(today: Day(2028_03_01)) } == .cardExpired)
    #expect(failure { try card(year: 28, month: 12).check(today: Day(2028_12_31)) } == nil)
    #expect(failure { try card(year: 28, month: 12).check(today: Day(2029_01_01)) } == .cardExpired)
  }

  @Test(arguments: [
    ("4111111111111111", "411111******1111"), ("378282246310005", "378282*****0005"),
    ("6205500000000000004", "620550*********0004"), ("4222222222222", "*********2222"),
  ])
  func theLabelHidesTheMiddle(number: String, shown: String) throws {
    let masked = try card(number).label.masked
    let padding = [UInt8](repeating: 0, count: 20 - shown.count)
    #expect((0..<20).map { masked[$0] } == Array(shown.utf8) + padding)
  }
}
