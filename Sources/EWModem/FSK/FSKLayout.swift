/// The dimensions of an FSK waveform. Its band is divided into lanes, and each lane sounds one of
/// its tones in every symbol.
///
/// Successive symbols hop through several interleaved sets of bins, so that a tone's echo has died
/// away before its bin is listened to again.
struct FSKLayout {
  var grid: Grid
  var firstBin: Int
  var lanes: Int
  var toneBits: Int
  /// 2 or 4, so that `ToneListener` can measure one set with a shorter FFT.
  var sets: Int
  var headerSymbols: Int
  var chords: Chords

  var tones: Int { 1 &<< toneBits }

  /// The number of cells. A cell is one tone of one lane, and they count from the lowest.
  var cells: Int { lanes &<< toneBits }

  var bins: Int { cells &* sets }

  /// The set of a symbol, counted from the header's first.
  func set(of symbol: Int) -> Int { symbol & (sets &- 1) }

  func bin(cell: Int, symbol: Int) -> Int { firstBin &+ cell &* sets &+ set(of: symbol) }
}

/// An FSK preamble: a few lanes, each of which sounds each of its `count` tones once.
struct Chords {
  var grid: Grid
  /// One less than a prime.
  var count: Int
  var lanes: Int
  var firstBin: Int
  var spacing: Int
  /// A primitive root of that prime. Its powers make a Costas array, which correlates poorly with
  /// any shift of itself in time or frequency.
  var root: Int

  var period: Int { 2 &* grid.period }

  var bins: Int { lanes &* count &* spacing }

  @inline(never)
  func bin(lane: Int, chord: Int) -> Int {
    var power = 1
    for _ in 0..<(chord + 2 * lane) % count { power = power * root % (count + 1) }
    return firstBin + (lane * count + power - 1) * spacing
  }
}
