import EWBase
import EWCoding
import Testing

@testable import EWModem

// What the code assumes of a row in the tables of profiles and families.

private let profiles = (0...UInt8.max).compactMap(Profile.init(rawValue:))

@Test func everyProfileIsCountedAndCanBeToldApart() {
  #expect(profiles.count == Profile.count)
  #expect(Set(profiles.map(\.name.description)).count == profiles.count)
  #expect(Set(profiles.map { [$0.family.rawValue, $0.row.variant] }).count == profiles.count)
  #expect(profiles.allSatisfy { $0.row.variant < 8 })
}

@Test(arguments: profiles)
func aLayoutFitsTheReceiver(profile: Profile) {
  let layout = profile.layout
  #expect(layout.scanGrid.hop % History.tick == 0)
  for grid in [layout.grid, layout.scanGrid] {
    #expect(grid.size.nonzeroBitCount == 1 && grid.size <= 2048)
    #expect(grid.ramp <= grid.gap)
    #expect(layout.grid.ramp + FramePlayer.lead(for: layout) <= grid.period)
  }
  switch layout {
  case .ofdm(let ofdm):
    #expect(ofdm.carriers <= 511, "a PhasorSum holds no more")
  case .fsk(let fsk):
    #expect(fsk.sets == 2 || fsk.sets == 4)
    for lane in 0..<fsk.chords.lanes {
      let bins = (0..<fsk.chords.count).map { fsk.chords.bin(lane: lane, chord: $0) }
      #expect(Set(bins).count == fsk.chords.count, "the root must be primitive")
    }
  }
}

@Test(arguments: profiles)
func everyBlockIsSentWithItsTailsAndSomeParity(profile: Profile) {
  let payloads = (1...FrameHeader.maxLength).map { BlockPlan(payloadOf: profile, length: $0) }
  let blocks = payloads + [BlockPlan(headerOf: profile.family)]
  #expect(blocks.allSatisfy { $0.distinctBits > $0.code.dataBits + 12 })
}
