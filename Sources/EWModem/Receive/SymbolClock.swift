import EWBase

/// When the next symbol begins, to a fraction of a sample.
struct SymbolClock {
  private(set) var whole: Int64
  /// Q16, from 0 to below 1.
  private(set) var fraction: Int32 = 0
  /// Q16: how much longer than nominal a symbol is.
  private var drift: Int32 = 0

  init(at position: Int64 = 0) { whole = position }

  /// Both in Q16 samples.
  mutating func correct(by late: Int32, drift change: Int32 = 0) {
    fraction += late
    whole += (fraction >> 16).wide
    fraction &= 0xFFFF
    drift = (drift + change).clamped(to: 4 << 16)
  }

  mutating func tick(period: Int) {
    whole += period.wide
    correct(by: drift)
  }
}
