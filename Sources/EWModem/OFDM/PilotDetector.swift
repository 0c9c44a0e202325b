import EWBase
import EWCoding
import EWSignal

/// Finds an OFDM preamble.
///
/// A window that holds most of a pilot shows its known turns of phase from carrier to carrier, all
/// offset by one angle that gives the pilot's delay. Only phases are used, so neither the level nor
/// a loud part of the band matters.
struct PilotDetector {
  /// Noise passes once in e^threshold looks.
  private static var threshold: Int32 { 12 }

  private let family: Family
  private let layout: OFDMLayout
  /// For each of the last looks, how well it matched each pilot: Q7 phasors, summed over carriers.
  private let matches: Region<Complex>
  /// For each carrier, the quarter turns from the one below: two bits for each pilot.
  private let turns: Region<UInt16>

  init(_ family: Family, _ layout: OFDMLayout, in arena: inout Arena) {
    self.family = family
    self.layout = layout
    matches = arena.take((2 * layout.pilots - 1) * layout.pilots)
    let scrambler = family.scrambler(for: .preamble)
    turns = arena.take(layout.carriers) { carrier, _ in
      var packed = 0
      for pilot in 0..<layout.pilots {
        let index = pilot * layout.carriers + carrier
        packed |= ((scrambler.pair(index) - scrambler.pair(index - 1)) & 3) << (2 * pilot)
      }
      return UInt16(packed)
    }
  }

  /// How far back the first pilot's window can lie when it is reported.
  static func history(for layout: OFDMLayout) -> Int {
    layout.pilots * layout.grid.period + layout.grid.hop + layout.grid.size / 2
  }

  /// The preamble that would end with the window that `spectrum` is of, which ends at `now`.
  func look(at spectrum: ScanSpectrum, now: Int64) -> Sighting {
    matches.copy(from: matches.dropFirst(layout.pilots))
    match(spectrum, into: matches.dropFirst(matches.count - layout.pilots))

    // A waking amplifier or a clap can take the first pilots, so try each as the first.
    var best = Sighting(family: family)
    var sum = Complex.zero
    for count in 1...layout.pilots {
      let pilot = layout.pilots - count
      sum += matches[2 * pilot * layout.pilots + pilot]
      let score = (sum >> 3).energy / (Int32(count * (layout.carriers - 1)) * Self.threshold)
      if score > best.score {
        let delay = (Int(-(Angle(of: sum).signed >> 16)) * layout.grid.size) >> 16
        best.score = score
        best.firstSymbol = pilot
        best.start = now + (delay - layout.pilots * layout.grid.period).wide
      }
    }
    return best
  }

  private func match(_ spectrum: ScanSpectrum, into sums: Region<Complex>) {
    // Sorted by pilot and by the turn expected, so that each quarter is undone only once.
    var sorted = InlineArray<24, Complex>(repeating: .zero)
    precondition(4 * sums.count <= sorted.count)
    var below = Complex.zero
    for carrier in turns.indices {
      let phase = spectrum.direction(at: layout.firstBin &+ carrier)
      let turn = (phase * below.conjugate) >> 13
      below = phase
      var expected = Int(turns[carrier])
      for pilot in sums.indices {
        sorted[unchecked: 4 &* pilot &+ expected & 3] += turn
        expected &>>= 2
      }
    }
    for pilot in sums.indices {
      let (even, odd) = (
        sorted[4 * pilot] - sorted[4 * pilot + 2], sorted[4 * pilot + 1] - sorted[4 * pilot + 3]
      )
      sums[pilot] = even + odd.timesMinusI
    }
  }
}

extension OFDMLayout {
  /// Q12: a pilot's carrier, which is 1 turned by a number of quarters.
  func pilotPoint(_ scrambler: Scrambler, pilot: Int, carrier: Int) -> Complex {
    let quarters = scrambler.pair(pilot &* carriers &+ carrier)
    let one: Int32 = quarters & 2 == 0 ? 4096 : -4096
    return quarters & 1 == 0 ? Complex(one, 0) : Complex(0, one)
  }
}
