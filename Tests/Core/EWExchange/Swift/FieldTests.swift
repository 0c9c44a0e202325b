import EWBase
import EWExchange
import EWTestSupport
import Foundation
import Testing

@Suite struct FieldTests {
  private func refusal(_ bytes: [UInt8]) -> Failure? {
    failure { try bytes.withRegion { try Text<16>($0) } }
  }

  @Test(arguments: ["", "Café", "東京駅", "مقهى", "👩‍🍳", "sixteen bytes ok"])
  func textInAnyScriptIsKept(name: String) throws {
    #expect(String(try text(name) as Text<16>) == name)
  }

  @Test func controlAndDirectionCharactersAreRefused() {
    let controls: [UInt32] = [0, 9, 10, 13, 0x1B, 0x7F, 0x85, 0x9B, 0x2028, 0x2029]
    let directions: [UInt32] = [0x61C, 0x200E, 0x200F, 0x202A, 0x202E, 0x2066, 0x2069]
    for scalar in controls + directions {
      #expect(refusal(Array("a\(Unicode.Scalar(scalar)!)b".utf8)) == .text)
    }
    #expect(refusal(Array("ééééééééa".utf8)) == .textTooLong)
    #expect(failure { try "é".withRegion { try Text<8>(code: $0) } } == .text)
  }

  @Test func onlyWellFormedUTF8IsText() {
    var dice = Dice(seed: 1)
    let edges: [UInt8] = [
      0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC3, 0xE0, 0xED, 0xEF, 0xF0, 0xF4,
      0xF5, 0xF8, 0xFF,
    ]
    for _ in 0..<100_000 {
      let bytes = (0..<dice.roll(1...4)).map { _ in edges[dice.roll(0...edges.count - 1)] }
      let isValid = String(validating: bytes, as: UTF8.self) != nil
      if isValid != (refusal(bytes) == nil) { Issue.record("\(bytes)") }
    }
  }

  @Test(arguments: [2000, 2027, 2028, 2100, 9999])
  func daysAreThoseOfTheCalendar(year: Int) {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    for month in 0...13 {
      for day in 0...32 {
        let exists = DateComponents(year: year, month: month, day: day).isValidDate(in: calendar)
        #expect(
          failure { try Day(UInt32(10000 * year + 100 * month + day)) } == (exists ? nil : .date))
      }
    }
  }

  @Test(arguments: [0, 1999_12_31, 10000_01_01, UInt32.max])
  func yearsOutOfRangeAreRefused(number: UInt32) { #expect(failure { try Day(number) } == .date) }

  @Test func mangledMessagesAreNeverActedOn() throws {
    var dice = Dice(seed: 2)
    let bench = try Bench.offering()
    bench.service.isDeaf = true
    let record = try bench.client.reply()
    try bench.run(for: 100)
    let samples = (bench.service.played + bench.client.played).map(\.frame.bytes) + [record]
    for _ in 0..<3000 {
      let sample = samples[dice.roll(0...samples.count - 1)]
      var bytes = sample.prefix(dice.roll(0...sample.count - 1)) + dice.bytes(dice.roll(0...80))
      if dice.roll(0...1) == 0, !bytes.isEmpty { bytes[0] = UInt8(dice.roll(0x11...0x17)) }
      guard !samples.contains(Array(bytes)) else { continue }
      #expect(failure { try Array(bytes).withRegion { try Record($0) } } != nil)
      #expect(failure { try Array(bytes).withRegion { try Certificate($0) } } != nil)
      for side in [bench.service, bench.client, bench.other] {
        side.channel.inbox.append(Frame(Array(bytes), on: .tap))
      }
    }
    try bench.run(for: 100)
    #expect(bench.service.seen == [.offering] && bench.client.seen == [.offer])
  }
}
