import EWBase
import EWCoding
import EWSignal

/// Finds an OFDM preamble, by differential correlation across the carriers.
///
/// A window that holds most of a pilot shows the pilot's known phase steps from carrier to carrier.
/// They are all offset by one angle, which gives the delay. Only phases are used, so neither the
/// level nor a loud part of the band matters.
struct PilotDetector {
  /// The false alarm rate in noise is e^-threshold for each test.
  private static var threshold: Int32 { 11 }

  private let family: Family
  private let layout: OFDMLayout
  private let rates: RateHypotheses
  /// The negative of the known phase step to the next carrier, by pilot and then by carrier.
  private let corrections: Region<Phase>
  /// Each window's correlation with each pilot: by rate hypothesis, then by look from the oldest,
  /// then by pilot.
  private let matches: Region<PhasorSum>

  /// The arena's memory must be zero.
  init(_ family: Family, _ layout: OFDMLayout, _ rates: RateHypotheses, in arena: inout Arena) {
    self.family = family
    self.layout = layout
    self.rates = rates
    let scrambler = family.scrambler(for: .preamble)
    let row = Self.rowLength(layout)
    corrections = arena.take(layout.pilots &* row)
    for pilot in 0..<corrections.count / row {  // none while measuring
      var below = Phase.zero
      for carrier in 0..<layout.carriers {
        let phase = layout.pilotPhase(scrambler, pilot: pilot, carrier: carrier)
        if carrier > 0 { corrections[pilot &* row &+ carrier &- 1] = below - phase }
        below = phase
      }
    }
    // There are two looks a pilot.
    matches = arena.take(rates.count &* (2 &* layout.pilots - 1) &* layout.pilots)
  }

  /// The number of phase steps between carriers, rounded up to whole words of four.
  private static func rowLength(_ layout: OFDMLayout) -> Int { (layout.carriers &+ 2) & ~3 }

  /// How far back the first pilot's window can lie when it is reported. A delay is at most half a
  /// window, and a peak is known one look later.
  static func latency(for layout: OFDMLayout) -> Int {
    layout.pilots &* layout.grid.period + layout.grid.hop + layout.grid.size / 2
  }

  /// Scores a preamble that ends with the window of `spectrum`, at the position `end`.
  func look(at spectrum: ScanSpectrum, end: Int64) -> Sighting {
    matches.copy(from: matches.dropFirst(layout.pilots))
    let each = (2 &* layout.pilots &- 1) &* layout.pilots
    var best = Sighting(family: family)
    var bestSum = Complex.zero
    for hypothesis in 0..<rates.count {
      let looks = matches.dropFirst(hypothesis &* each).prefix(each)
      match(spectrum, rates[hypothesis], into: looks.dropFirst(each &- layout.pilots))

      // A waking amplifier or a clap can take the first pilots, so try each as the first.
      var sum = Complex.zero
      for count in 1..<layout.pilots &+ 1 {
        let pilot = layout.pilots &- count
        sum += looks[2 &* pilot &* layout.pilots &+ pilot].value
        // In noise, each term adds 64^2 to the energy, or 256 after the shift. That equals
        // `Sighting.enough`, so the score reaches it at `threshold` times the energy of noise.
        let score = (sum >> 2).energy / (Int32(count &* (layout.carriers &- 1)) &* Self.threshold)
        guard score > best.score else { continue }
        best.score = score
        best.firstSymbol = pilot
        best.rateError = rates[hypothesis]
        bestSum = sum
      }
    }
    // A delay of d samples adds -d / size of a turn to the phase step between adjacent carriers.
    let delay = (Int(-(Angle(of: bestSum).signed >> 16)) &* layout.grid.size) >> 16
    best.start = end &+ (delay - layout.pilots &* layout.grid.period).wide
    return best
  }

  /// Correlates the spectrum with each pilot.
  @inline(never)
  private func match(_ spectrum: ScanSpectrum, _ rateError: Skew, into sums: Region<PhasorSum>) {
    // With a rate error, the loop below may read half a bin outside this view. The spectrum has
    // that margin.
    let (view, firstBin) = (spectrum.view(of: layout.bins, at: rateError), layout.firstBin)
    let (count, turns) = (layout.carriers &- 1, spectrum.spare.prefix(Self.rowLength(layout)))
    for k in turns.count &- 3..<turns.count { turns[k] = .zero }
    // Each group of eight carriers gets the same frequency shift, so that one phase serves the
    // steps on both sides of its carrier.
    var k = 0
    while k < count {
      var halfBin = rateError.halfBin(of: firstBin &+ k &+ 4) &- 6
      var below = view.phase(at: halfBin &- 2)
      let end = rateError.q18 == 0 ? count : min(k &+ 8, count)
      repeat {
        let phase = view.phase(at: halfBin)
        turns.base[k] = phase - below
        below = phase
        halfBin &+= 2
        k &+= 1
      } while k < end
    }
    for pilot in sums.indices {
      sums[pilot] = PhasorSum(
        turns, turnedBy: corrections.dropFirst(pilot &* turns.count), count: count)
    }
  }
}
