import EWBase
import EWSignal

/// Finds an FSK preamble.
///
/// Each expected tone is compared with the other tones of its lane in the same window. The preamble
/// uses every tone once, so no steady sound scores more than noise does, whatever its spectrum. The
/// tones' phase advance between looks refines the estimate of the rate error.
struct ChordDetector {
  /// A chord lasts four looks, and three of their windows fit inside it.
  private static var looksPerChord: Int { 4 }
  private static var windowsPerChord: Int { 3 }

  /// The sums so far for one candidate preamble.
  private struct Evidence {
    /// Q8: the sum of the expected tones' contrasts, which `add` defines.
    var contrast: Int32 = 0
    /// The sum of each tone's bin times its excess phase advance in one look, in 256ths of a turn.
    var phaseAdvance: Int32 = 0
  }

  private let family: Family
  private let chords: Chords
  private let rates: RateHypotheses
  /// By lane, then by chord.
  private let bins: Region<Int16>
  /// The phases at the last look, by rate hypothesis and then in the order of `bins`.
  private let phases: Region<Phase>
  /// For each rate hypothesis, one entry for a preamble that ends at this look, and one for each
  /// later look at which a preamble that has begun could end.
  private let evidence: Region<Evidence>
  /// The contrast that gives a score of `Sighting.enough`.
  private let threshold: Int32
  /// The `phaseAdvance` of a preamble whose rate is 1/256 higher than the hypothesis.
  private let unitPhaseAdvance: Int32

  /// The arena's memory must be zero.
  init(_ family: Family, _ chords: Chords, _ rates: RateHypotheses, in arena: inout Arena) {
    self.family = family
    self.chords = chords
    self.rates = rates
    let tones = chords.lanes &* chords.count
    var squares = 0
    bins = arena.take(tones) { index, _ in
      let bin = chords.bin(lane: index / chords.count, chord: index % chords.count)
      squares += bin &* bin
      return Int16(bin)
    }
    phases = arena.take(rates.count &* tones)
    evidence = arena.take(rates.count &* Self.looksPerChord &* chords.count)
    // In noise, the contrast's deviation grows with the square root of the number of tones. The
    // threshold is 1.25 times that root, in Q8.
    threshold = Int32(squareRoot(tones &* 256)) &* 20
    // Bin k turns k hop / size times from one look to the next.
    unitPhaseAdvance = Int32(
      (Self.windowsPerChord - 1) &* squares / chords.grid.size &* chords.grid.hop)
  }

  /// Scores a preamble that ends with the window of `spectrum`, at the position `end`.
  func look(at spectrum: ScanSpectrum, end: Int64) -> Sighting {
    // The windows sit in the middle of the part of the chord that has faded in.
    let length = chords.count &* chords.period - (chords.grid.gap - chords.grid.ramp) / 2
    var best = Sighting(
      family: family, score: .min, start: end &- length.wide, firstSymbol: chords.count)
    let looks = Self.looksPerChord * chords.count
    evidence.copy(from: evidence.dropFirst(1))
    for hypothesis in 0..<rates.count {
      let evidence = evidence.dropFirst(hypothesis &* looks).prefix(looks)
      evidence[looks - 1] = Evidence()
      add(spectrum, hypothesis, to: evidence)
      let score = evidence[0].contrast * Sighting.enough / threshold
      guard score > best.score else { continue }
      best.score = score
      // From 256ths to Q18 is a factor of 1024, which is 64 times 16.
      let residual = evidence[0].phaseAdvance * 64 / (unitPhaseAdvance / 16)
      best.rateError = Skew(q18: rates[hypothesis].q18 + residual)
    }
    return best
  }

  /// The window could belong to any chord. For each chord, this adds the window's evidence to the
  /// preambles that would have that chord here.
  @inline(never)
  private func add(_ spectrum: ScanSpectrum, _ hypothesis: Int, to evidence: Region<Evidence>) {
    let rateError = rates[hypothesis]
    let phases = phases.dropFirst(hypothesis &* bins.count)
    // Under this hypothesis, a tone's phase advances in one look by this times its bin.
    let perLook =
      Angle(turns: UInt32(1 << 18 &+ rateError.q18) &* UInt32(1 << 14 / chords.grid.size))
      * chords.grid.hop
    let (count, bins) = (chords.count, bins)
    let view = spectrum.view(of: chords.firstBin..<chords.firstBin &+ chords.bins, at: rateError)
    var amplitudes = InlineArray<10, UInt32>(repeating: 0)
    var sums = InlineArray<10, Evidence>(repeating: Evidence())
    precondition(count <= sums.count && phases.count >= bins.count)
    var tone = 0
    while tone < bins.count {
      var total: UInt32 = 0
      for chord in 0..<count {
        let bin = Int(bins.base[tone])
        let halfBin = rateError.halfBin(of: bin)
        let amplitude = view.amplitude(at: halfBin) &+ 1
        amplitudes[unchecked: chord] = amplitude
        total &+= amplitude
        let phase = view.phase(at: halfBin)
        let advance = phase - phases.base[tone] - Phase(perLook * bin)
        sums[unchecked: chord].phaseAdvance &+= Int32(truncatingIfNeeded: bin) &* advance.signed
        phases.base[tone] = phase
        tone &+= 1
      }
      // The contrast is a / (a + 3 m) - 1/4, for a tone of amplitude a among others of mean m. That
      // is 0 if it equals them, and 3/4 if it is alone.
      for chord in 0..<count {
        let amplitude = amplitudes[unchecked: chord]
        let own = amplitude &* UInt32(truncatingIfNeeded: count &- 1)
        let share = (own &<< 8) / (own &+ 3 &* (total &- amplitude))
        sums[unchecked: chord].contrast &+= Int32(bitPattern: share) &- 64
      }
    }
    for chord in 0..<count {
      // This may be any of the chord's three windows. If it is the last, the preamble ends soonest.
      let windows = evidence.base + Self.looksPerChord &* (count &- 1 &- chord)
      let sum = sums[unchecked: chord]
      for i in 0..<Self.windowsPerChord { windows[i].contrast &+= sum.contrast }
      for i in 0..<Self.windowsPerChord - 1 { windows[i].phaseAdvance &+= sum.phaseAdvance }
    }
  }
}
