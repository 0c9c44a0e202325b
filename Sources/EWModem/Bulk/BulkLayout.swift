import EWBase
import EWCoding
import EWSignal

/// The waveform of the bulk profiles: one preamble, then symbols that each hold one block.
///
/// The preamble uses only every second carrier, so its two halves are equal and reveal the clock
/// error. Those carriers form pairs. The phase step within a pair is known, and the detector
/// correlates with it. The phase step from each pair to the next carries one bit of the header.
enum BulkLayout {
  static var grid: Grid { Grid(size: LongFFT.size, gap: 384, ramp: 16) }
  static var firstBin: Int { 56 }
  static var carriers: Int { 1664 }
  static var pairs: Int { carriers / 4 }
  /// The most symbols after one preamble. A receiver that loses sync waits at most 3.8 s for the
  /// next.
  static var mostSymbols: Int { 40 }
  static var fullFrame: Int { (1 + mostSymbols) * grid.period }

  /// The seeds are those of a family whose id is 9.
  static var pilots: Scrambler { Scrambler(seed: 36) }
  static var header: BlockPlan {
    BlockPlan(bytes: FrameHeader.bytes, bits: pairs - 1, Scrambler(seed: 37))
  }

  /// Q12: the known value of the preamble's carrier `2 * pilot`. Its magnitude is sqrt(2), or 5793,
  /// to make up for the silent carriers.
  static func pilotPoint(_ pilot: Int) -> Complex {
    let quarters = pilots.pair(pilot)
    let size: Int32 = quarters & 2 == 0 ? 5793 : -5793
    return quarters & 1 == 0 ? Complex(size, 0) : Complex(0, size)
  }

  /// Gives `body` each carrier that sounds in the preamble of a header's codeword, and its value.
  static func forEachPilot(of codeword: Region<UInt8>, _ body: (Int, Complex) -> Void) {
    let block = header
    var sign = 0
    for pilot in 0..<2 * pairs {
      if pilot > 0, pilot & 1 == 0 { sign ^= block.bits(of: codeword, at: pilot / 2 - 1, count: 1) }
      body(2 * pilot, sign == 0 ? pilotPoint(pilot) : .zero - pilotPoint(pilot))
    }
  }
}

/// A bulk frame's header. The fields and their CRC-16 are laid out as in a `FrameHeader`.
struct BulkHeader {
  private static var version: UInt32 { 1 }

  var profile: BulkProfile
  var content: FrameHeader.Content
  /// The bytes of a short message, or the symbols that hold a long one's parts.
  var length: Int

  var symbols: Int { content == .part ? length : 1 }

  var fields: UInt32 {
    Self.version | content.rawValue << 3 | profile.number << 5 | UInt32(length) << 8
  }

  func encode(into codeword: Region<UInt8>) {
    codeword.store(fields, at: 0, width: 2)
    codeword.store(UInt32(CRC16(codeword.prefix(2)).value), at: 2, width: 2)
    BulkLayout.header.code.encode(codeword)
  }
}

extension BulkHeader {
  /// Nil for a header that is not for this receiver: another version, content or profile.
  init?(_ bytes: Region<UInt8>, among profiles: UInt32) {
    let fields = bytes.number(at: 0, width: 2)
    guard fields & 7 == Self.version,
      let content = FrameHeader.Content(rawValue: (fields >> 3) & 3),
      let profile = BulkProfile(number: (fields >> 5) & 7), profiles & profile.rawValue != 0
    else { return nil }
    self.init(profile: profile, content: content, length: Int(fields >> 8))
    guard length > 0, symbols <= BulkLayout.mostSymbols else { return nil }
  }
}
