import EWCoding
import EWSignal

/// The dimensions of an OFDM waveform. A frame opens with pilots, which are whole symbols of known
/// QPSK from which the receiver learns the timing and the channel. The header follows in BPSK.
struct OFDMLayout {
  var grid: Grid
  var firstBin: Int
  var carriers: Int
  var pilots: Int
  var headerSymbols: Int
  /// The channel filter's process noise: in each symbol, 2^-fading of a carrier's power.
  var fading: Int32 = 8

  var bins: Range<Int> { firstBin..<firstBin + carriers }

  func pilotPhase(_ scrambler: Scrambler, pilot: Int, carrier: Int) -> Phase {
    Phase(quarters: scrambler.pair(pilot &* carriers &+ carrier))
  }

  /// Q12: the value of one carrier of a pilot, which is 1, i, -1 or -i.
  func pilotPoint(_ scrambler: Scrambler, pilot: Int, carrier: Int) -> Complex {
    let quarters = scrambler.pair(pilot &* carriers &+ carrier)
    let one: Int32 = quarters & 2 == 0 ? 4096 : -4096
    return quarters & 1 == 0 ? Complex(one, 0) : Complex(0, one)
  }
}
