import EWBase
import EWCoding

/// A way of sending long messages between devices that lie still. The raw value is the profile's
/// bit in the C interface, so it never changes.
public enum BulkProfile: UInt32, Sendable {
  case bulk = 0x400
  case dense = 0x800

  /// The bits of both.
  public static var mask: UInt32 { 0xC00 }

  /// Nil past the last. The number is also the profile's variant in a frame's header.
  public init?(number: UInt32) {
    guard number < 2 else { return nil }
    self = number == 0 ? .bulk : .dense
  }

  var number: UInt32 { self == .bulk ? 0 : 1 }

  public var name: StaticString { self == .bulk ? "bulk" : "bulk-dense" }

  public var use: StaticString {
    self == .bulk ? "long messages, lying still" : "as bulk, between good devices"
  }

  public static var band: Band {
    BulkLayout.grid.band(fromBin: BulkLayout.firstBin, count: BulkLayout.carriers)
  }

  /// For a message of 16,384 bytes at the default redundancy, which is sent as 75 parts.
  public var bytesPerSecond: Int { 16384 * Int(SampleRate.air) / samples(forParts: 75) }

  /// Both profiles pair a large constellation with a low code rate, of 0.41 and 0.6. That lets good
  /// carriers make up for notches, and lets `bulk` work with half of its band.
  var constellation: SquareQAM { SquareQAM(bitsPerAxis: self == .bulk ? 3 : 4) }

  private var partsPerSymbol: Int { self == .bulk ? 2 : 4 }

  /// The parts that a frame's first `symbols` hold. The first symbol holds half as many as the
  /// others, because its channel estimate comes from the preamble alone.
  func parts(inSymbols symbols: Int) -> Int {
    max(symbols * partsPerSymbol - partsPerSymbol / 2, 0)
  }

  func parts(inSymbol symbol: Int) -> Int {
    parts(inSymbols: symbol + 1) - parts(inSymbols: symbol)
  }

  var partsPerFrame: Int { parts(inSymbols: BulkLayout.mostSymbols) }

  /// The symbols after the preamble of the next frame, when `parts` are left to send.
  func symbols(forParts parts: Int) -> Int {
    min((parts + partsPerSymbol / 2).dividedRoundingUp(by: partsPerSymbol), BulkLayout.mostSymbols)
  }

  /// The length of a sending, with the last symbol's fade. A short message counts as one part.
  func samples(forParts parts: Int) -> Int {
    let (full, rest) = parts.quotientAndRemainder(dividingBy: partsPerFrame)
    let last = rest > 0 ? 1 + symbols(forParts: rest) : 0
    return full * BulkLayout.fullFrame + last * BulkLayout.grid.period + BulkLayout.grid.ramp
  }

  /// The bytes of a symbol's block, before its check.
  func payloadBytes(inSymbol symbol: Int) -> Int {
    PartHeader.bytes + parts(inSymbol: symbol) * LongMessage.maxPartSize
  }

  func block(_ symbol: Int) -> BlockPlan {
    BlockPlan(
      bytes: payloadBytes(inSymbol: symbol) + FrameCheck.bytes,
      bits: BulkLayout.carriers * constellation.bits, Scrambler(seed: UInt8(128 + symbol)))
  }

  /// The largest block of any profile whose bit is in `profiles`.
  static func largestBlock(among profiles: UInt32) -> BlockPlan {
    (profiles & dense.rawValue != 0 ? dense : bulk).block(1)
  }
}
