/// The timing of symbols, in samples at the air rate.
struct Grid: Equatable {
  /// The FFT size. Bin k is k cycles in this many samples.
  var size: Int
  /// The cyclic prefix.
  var gap: Int
  /// How much of the gap is a cross-fade from the symbol before.
  var ramp: Int

  static var short: Grid { Grid(size: 512, gap: 64, ramp: 16) }
  static var medium: Grid { Grid(size: 1024, gap: 128, ramp: 128) }
  static var long: Grid { Grid(size: 2048, gap: 256, ramp: 16) }

  var period: Int { size &+ gap }

  /// The samples between two looks for a preamble: half a symbol.
  var hop: Int { period &>> 1 }

  @inline(never)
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
    let (first, count) =
      switch self {
      case .ofdm(let layout): (layout.firstBin, layout.carriers)
      case .fsk(let layout): (layout.firstBin, layout.bins)
      }
    return grid.band(fromBin: first, count: count)
  }

  /// The bins of `scanGrid` in which the preamble sounds.
  var scanBins: Range<Int> {
    switch self {
    case .ofdm(let layout): layout.bins
    case .fsk(let layout): layout.chords.firstBin..<layout.chords.firstBin + layout.chords.bins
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

  var preambleSamples: Int { @inline(never) get { preambleSymbols &* preamblePeriod } }

  var headerSymbols: Int {
    switch self {
    case .ofdm(let layout): layout.headerSymbols
    case .fsk(let layout): layout.headerSymbols
    }
  }

  /// The samples from a frame's start to its payload.
  var overheadSamples: Int { preambleSamples &+ headerSymbols &* grid.period }

  func bitsPerSymbol(_ constellation: Constellation) -> Int {
    switch self {
    case .ofdm(let layout): layout.carriers &* constellation.bits
    case .fsk(let layout): layout.lanes &* layout.toneBits
    }
  }
}
