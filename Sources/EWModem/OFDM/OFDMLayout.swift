/// Adjacent carriers that all sound at once. A frame opens with pilots, symbols of known QPSK from
/// which the receiver learns the timing and the path; the header follows in BPSK.
struct OFDMLayout {
  var grid: Grid
  var firstBin: Int
  var carriers: Int
  /// At most 6.
  var pilots: Int
  var headerSymbols: Int
  /// A carrier's gain is expected to wander by 2^-fading of its power in each symbol.
  var fading: Int32 = 8
}
