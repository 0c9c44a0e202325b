import EWBase
import EWTestSupport
import Testing

@Test func measuringGivesWhatCarvingTakes() {
  func carve(_ arena: inout Arena) -> Region<Region<Int16>> {
    _ = arena.copy([1, 2, 3] as [UInt8])
    return arena.take(3) { index, arena in arena.take(5 * index) }
  }
  let measured = Arena.measure { _ = carve(&$0) }
  withArena { arena in
    let start: Region<UInt8> = arena.take(0)
    let nested = carve(&arena).array
    let end: Region<UInt8> = arena.take(0)
    #expect(end.base - start.base == measured)
    #expect(nested.map(\.count) == [0, 5, 10])
    #expect(nested.allSatisfy { Int(bitPattern: $0.base) % Arena.alignment == 0 })
  }
}

@Test func slicesStopAtTheEndAndCopiesMayOverlap() {
  withArena { arena in
    let region = arena.copy([1, 2, 3, 4])
    #expect(region.prefix(9).array == [1, 2, 3, 4])
    #expect(region.dropFirst(9).array.isEmpty)
    region.dropFirst(1).copy(from: region.prefix(3))
    #expect(region.array == [1, 1, 2, 3])
  }
}

@Test func bitsAreBigEndianAndNumbersLittleEndian() {
  withArena { arena in
    let bytes = arena.copy([0, 0xFF, 0, 0, 0, 0] as [UInt8])
    bytes.setBit(0, to: 1)
    bytes.setBit(15, to: 0)
    bytes.store(0xAABB_CCDD, at: 2, width: 3)
    #expect(bytes.array == [0x80, 0xFE, 0xDD, 0xCC, 0xBB, 0])
    #expect([0, 1, 14, 15].map(bytes.bit) == [1, 0, 1, 0])
    #expect(bytes.number(at: 1, width: 4) == 0xBBCC_DDFE)
  }
}
