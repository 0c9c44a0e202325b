import EWBase
import EWSignal

/// Finds an FSK preamble.
///
/// Each tone is judged against the other tones of its lane at the same moment. Every one of them
/// is expected once, so no steady sound, whatever its spectrum, scores more than noise does.
struct ChordDetector {
  /// A chord lasts four looks, and three of their windows fit inside it.
  private static var looksPerChord: Int { 4 }
  private static var windowsPerChord: Int { 3 }

  private let family: Family
  private let chords: Chords
  /// By lane, then by chord.
  private let bins: Region<Int16>
  /// The evidence so far for a preamble that ends at this look and each coming one.
  private let evidence: Region<Int32>
  /// How far above noise the evidence must be.
  private let threshold: Int32

  /// The arena's memory must be zero.
  init(_ family: Family, _ chords: Chords, in arena: inout Arena) {
    self.family = family
    self.chords = chords
    bins = arena.take(chords.lanes * chords.count) { index, _ in
      Int16(chords.bin(lane: index / chords.count, chord: index % chords.count))
    }
    evidence = arena.take(Self.looksPerChord * chords.count)
    threshold = Int32(squareRoot(chords.lanes * chords.count * 256)) * 20
  }

  /// The preamble that would end with the window that `spectrum` is of, which ends at `now`.
  func look(at spectrum: RealSpectrum, now: Int64) -> Sighting {
    evidence.copy(from: evidence.dropFirst(1))
    var contrasts = InlineArray<10, Int32>(repeating: 0)
    for lane in 0..<chords.lanes { addContrasts(of: lane, in: spectrum, to: &contrasts) }
    for chord in 0..<chords.count {
      for window in 0..<Self.windowsPerChord {
        evidence[Self.looksPerChord * (chords.count - 1 - chord) + window] += contrasts[chord]
      }
    }
    // The windows sit in the middle of the part of the chord that has faded in.
    let end = now + ((chords.grid.gap - chords.grid.ramp) / 2).wide
    return Sighting(
      family: family, score: evidence[0] * Sighting.enough / threshold,
      start: end - (chords.count * chords.period).wide, firstSymbol: chords.count)
  }

  /// Q8: a tone's contrast is 0 if it equals the others, and 3/4 if it is alone.
  private func addContrasts(
    of lane: Int, in spectrum: RealSpectrum, to contrasts: inout InlineArray<10, Int32>
  ) {
    var amplitudes = InlineArray<10, Int32>(repeating: 0)
    var total: Int32 = 0
    for chord in 0..<chords.count {
      amplitudes[chord] = spectrum[Int(bins[lane &* chords.count &+ chord])].magnitude &>> 3
      total &+= amplitudes[chord]
    }
    guard total > 0 else { return }
    for chord in 0..<chords.count {
      let others = (total &- amplitudes[chord]) / Int32(chords.count &- 1)
      contrasts[chord] &+= ratio(amplitudes[chord], amplitudes[chord] &+ 3 &* others, bits: 8) &- 64
    }
  }
}
