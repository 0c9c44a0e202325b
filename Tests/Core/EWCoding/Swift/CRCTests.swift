import EWBase
import EWTestSupport
import Testing

@testable import EWCoding

@Test func crcsGiveTheirPublishedCheckValues() {
  withArena { arena in
    let digits = arena.copy(Array("123456789".utf8))
    #expect(CRC16(digits).value == 0x4B37)
    #expect(CRC32(digits).value == 0xCBF4_3926)
  }
}

@Test func crcTablesAreRight() {
  func remainders(_ polynomial: UInt32) -> [UInt32] {
    (0..<16).map { nibble in
      (0..<4).reduce(nibble) { rest, _ in rest & 1 == 1 ? (rest >> 1) ^ polynomial : rest >> 1 }
    }
  }
  #expect(crc16Table.indices.map { UInt32(crc16Table[$0]) } == remainders(0xA001))
  #expect(crc32Table.indices.map { crc32Table[$0] } == remainders(0xEDB8_8320))
}
