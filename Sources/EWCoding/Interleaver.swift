/// Spreads a codeword pseudo-randomly over the bits that are sent, so that a burst of noise or a
/// dead band erases scattered bits of it and not a run.
///
/// If fewer bits are sent than the codeword has, its end is punctured. If more, it repeats.
public struct Interleaver: Sendable {
  private let sent: UInt32
  private let codewordBits: UInt32
  private let mask: UInt32
  private let fold: UInt32

  public init(sent: Int, codewordBits: Int) {
    self.sent = UInt32(sent)
    self.codewordBits = UInt32(codewordBits)
    let width = UInt32(32 - UInt32(sent - 1).leadingZeroBitCount)
    mask = (1 << width) - 1
    fold = (width + 1) / 2
  }

  /// Which bit of the codeword is sent at `position`, which is below `sent`.
  public func source(of position: Int) -> Int {
    @inline(__always) func round(_ x: UInt32) -> UInt32 {
      let mixed = (x &* 0x9E35 &+ 0x79B9) & mask
      return mixed ^ mixed &>> fold
    }
    var x = UInt32(truncatingIfNeeded: position)
    // Cycle walking: each round permutes the numbers up to `mask`, and repeating the rounds until
    // the result is below `sent` gives a permutation of those numbers.
    repeat { x = round(round(round(x))) } while x >= sent
    return Int(x < codewordBits ? x : x % codewordBits)
  }
}
