import EWBase
import EWCoding

/// Profiles that share a preamble, a header format and a band. A receiver pays for each family
/// that it listens for, not for each profile. The raw value seeds the family's scramblers.
enum Family: UInt8 {
  case tap, tones, wide, room, hall, noisy, silent, silentFar, landline

  var layout: Layout {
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
      .ofdm(OFDMLayout(grid: .short, firstBin: 20, carriers: 144, pilots: 1, headerSymbols: 1))
    case .room:
      .ofdm(
        OFDMLayout(
          grid: .long, firstBin: 108, carriers: 384, pilots: 1, headerSymbols: 1, fading: 6))
    case .silent:
      .ofdm(OFDMLayout(grid: .medium, firstBin: 372, carriers: 64, pilots: 2, headerSymbols: 2))
    case .landline:
      .ofdm(
        OFDMLayout(
          grid: Grid(size: 1024, gap: 128, ramp: 16), firstBin: 9, carriers: 62, pilots: 1,
          headerSymbols: 1))
    case .hall:
      .fsk(
        FSKLayout(
          grid: Grid(size: 2048, gap: 16, ramp: 16), firstBin: 72, lanes: 16, toneBits: 3, sets: 4,
          headerSymbols: 3,
          chords: Chords(grid: .short, count: 10, lanes: 6, firstBin: 19, spacing: 2, root: 6)))
    case .noisy:
      .ofdm(OFDMLayout(grid: .short, firstBin: 64, carriers: 48, pilots: 4, headerSymbols: 5))
    case .silentFar:
      .fsk(
        FSKLayout(
          grid: Grid(size: 2048, gap: 128, ramp: 128), firstBin: 742, lanes: 8, toneBits: 3,
          sets: 2,
          headerSymbols: 5,
          chords: Chords(grid: .medium, count: 6, lanes: 3, firstBin: 374, spacing: 3, root: 5)))
    }
  }

  func scrambler(for part: FramePart) -> Scrambler { Scrambler(seed: 4 * rawValue + part.rawValue) }
}

enum FramePart: UInt8 {
  case preamble, header, payload
}

/// The timing of symbols, in samples at the air's rate.
struct Grid: Equatable {
  /// The period of a symbol's sound. Bin k is k cycles in this many samples.
  var size: Int
  /// How much longer than that a symbol lasts.
  var gap: Int
  /// How much of the gap is a cross-fade from the symbol before.
  var ramp: Int

  static var short: Grid { Grid(size: 512, gap: 64, ramp: 16) }
  static var medium: Grid { Grid(size: 1024, gap: 128, ramp: 128) }
  static var long: Grid { Grid(size: 2048, gap: 256, ramp: 16) }

  var period: Int { size + gap }

  /// A receiver looks for preambles twice a period.
  var hop: Int { period / 2 }

  func band(fromBin first: Int, count: Int) -> Band {
    Band(
      lowHz: first * Int(SampleRate.air) / size,
      highHz: (first + count) * Int(SampleRate.air) / size)
  }
}

/// One of the two waveforms, with its dimensions.
enum Layout {
  case ofdm(OFDMLayout)
  case fsk(FSKLayout)

  /// The grid of the header's and the payload's symbols.
  var grid: Grid {
    switch self {
    case .ofdm(let layout): layout.grid
    case .fsk(let layout): layout.grid
    }
  }

  /// The grid on which a receiver looks for the preamble.
  var scanGrid: Grid {
    switch self {
    case .ofdm(let layout): layout.grid
    case .fsk(let layout): layout.chords.grid
    }
  }

  var band: Band {
    switch self {
    case .ofdm(let layout): grid.band(fromBin: layout.firstBin, count: layout.carriers)
    case .fsk(let layout): grid.band(fromBin: layout.firstBin, count: layout.bins)
    }
  }

  var preambleSymbols: Int {
    switch self {
    case .ofdm(let layout): layout.pilots
    case .fsk(let layout): layout.chords.count
    }
  }

  /// The samples in one symbol of the preamble.
  var preamblePeriod: Int {
    switch self {
    case .ofdm(let layout): layout.grid.period
    case .fsk(let layout): layout.chords.period
    }
  }

  var preambleSamples: Int { preambleSymbols * preamblePeriod }

  var headerSymbols: Int {
    switch self {
    case .ofdm(let layout): layout.headerSymbols
    case .fsk(let layout): layout.headerSymbols
    }
  }

  /// The samples from a frame's start to its payload.
  var overheadSamples: Int { preambleSamples + headerSymbols * grid.period }

  func bitsPerSymbol(_ constellation: Constellation) -> Int {
    switch self {
    case .ofdm(let layout): layout.carriers * constellation.bits
    case .fsk(let layout): layout.lanes * layout.toneBits
    }
  }
}
