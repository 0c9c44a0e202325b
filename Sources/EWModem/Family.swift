import EWBase
import EWCoding

/// Profiles that share a preamble, a header format and a band. A receiver pays for each family
/// that it listens for, not for each profile. The raw value seeds the family's scramblers.
enum Family: UInt8 {
  case tap, tones, wide, room, hall, noisy, silent, silentFar, landline

  var layout: Layout {
    @inline(never) get {
      switch self {
      case .tap:
        .ofdm(OFDMLayout(grid: .short, firstBin: 16, carriers: 64, pilots: 4, headerSymbols: 3))
      case .tones:
        .fsk(
          FSKLayout(
            grid: Grid(size: 2048, gap: 64, ramp: 64), firstBin: 64, lanes: 4, toneBits: 4, sets: 4,
            headerSymbols: 7,
            chords: Chords(grid: .short, count: 10, lanes: 3, firstBin: 18, spacing: 2, root: 2)))
      case .wide:
        .ofdm(OFDMLayout(grid: .short, firstBin: 20, carriers: 140, pilots: 1, headerSymbols: 1))
      case .room:
        .ofdm(
          OFDMLayout(
            grid: .long, firstBin: 108, carriers: 384, pilots: 1, headerSymbols: 1, fading: 4))
      case .silent:
        .ofdm(OFDMLayout(grid: .medium, firstBin: 372, carriers: 64, pilots: 2, headerSymbols: 2))
      case .landline:
        .ofdm(
          OFDMLayout(
            grid: Grid(size: 1024, gap: 128, ramp: 16), firstBin: 9, carriers: 62, pilots: 2,
            headerSymbols: 1))
      case .hall:
        .fsk(
          FSKLayout(
            grid: Grid(size: 2048, gap: 16, ramp: 16), firstBin: 72, lanes: 16, toneBits: 3,
            sets: 4,
            headerSymbols: 3,
            chords: Chords(grid: .short, count: 10, lanes: 6, firstBin: 19, spacing: 2, root: 6)))
      case .noisy:
        .ofdm(OFDMLayout(grid: .short, firstBin: 60, carriers: 36, pilots: 6, headerSymbols: 6))
      case .silentFar:
        .fsk(
          FSKLayout(
            grid: Grid(size: 2048, gap: 128, ramp: 128), firstBin: 742, lanes: 8, toneBits: 3,
            sets: 2, headerSymbols: 5,
            chords: Chords(grid: .medium, count: 6, lanes: 3, firstBin: 374, spacing: 3, root: 5)))
      }
    }
  }

  var isInaudible: Bool { self == .silent || self == .silentFar }

  /// The rate errors at which the preamble is looked for.
  ///
  /// A detector still works when the top of its band is a third of a bin off, so hypotheses may be
  /// two thirds of a bin apart there. To cover a hand at 0.5 m/s, which is 1,460 ppm, the audible
  /// bands need one hypothesis and the inaudible band needs three.
  func rateHypotheses(_ options: ListeningOptions) -> RateHypotheses {
    switch self {
    case .silent, .silentFar: RateHypotheses(count: 3, spacingPPM: 1240)
    case .tap, .tones, .noisy:
      RateHypotheses(count: options.acceptsAnyClock ? 3 : 1, spacingPPM: 6600)
    case .wide: RateHypotheses(count: options.acceptsAnyClock ? 5 : 1, spacingPPM: 4000)
    case .room, .hall, .landline: RateHypotheses(count: 1, spacingPPM: 0)
    }
  }

  func scrambler(for part: FramePart) -> Scrambler { Scrambler(seed: 4 * rawValue + part.rawValue) }
}

enum FramePart: UInt8 {
  case preamble, header, payload
}
