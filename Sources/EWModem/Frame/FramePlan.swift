import EWBase
import EWCoding

/// How a header or a payload is coded and spread over symbols.
struct BlockPlan {
  let code: TurboCode
  let constellation: Constellation
  let symbols: Int
  let bitsPerSymbol: Int
  private let interleaver: Interleaver
  private let scrambler: Scrambler

  @inline(never)
  init(headerOf family: Family) {
    self.init(family, .header, bytes: FrameHeader.bytes, .bpsk, family.layout.headerSymbols)
  }

  init(payloadOf profile: Profile, length: Int) {
    let (row, bytes) = (profile.row, length + FrameCheck.bytes)
    let perSymbol = row.family.layout.bitsPerSymbol(row.constellation)
    // The code's tails count as data, or the shortest payloads would have the least parity.
    let symbols = (100 * (8 * bytes + 12)).dividedRoundingUp(by: row.codeRate &* perSymbol)
    self.init(row.family, .payload, bytes: bytes, row.constellation, symbols)
  }

  @inline(never)
  private init(
    _ family: Family, _ part: FramePart, bytes: Int, _ constellation: Constellation, _ symbols: Int
  ) {
    code = TurboCode(bytes: bytes)
    self.constellation = constellation
    self.symbols = symbols
    bitsPerSymbol = family.layout.bitsPerSymbol(constellation)
    interleaver = Interleaver(sent: symbols &* bitsPerSymbol, codewordBits: code.codewordBits)
    scrambler = family.scrambler(for: part)
  }

  /// A block of one symbol that holds `bits` bits. It is for bulk frames, which ignore
  /// `constellation`.
  init(bytes: Int, bits: Int, _ scrambler: Scrambler) {
    code = TurboCode(bytes: bytes)
    constellation = .bpsk
    symbols = 1
    bitsPerSymbol = bits
    interleaver = Interleaver(sent: bits, codewordBits: code.codewordBits)
    self.scrambler = scrambler
  }

  /// How many of the codeword's bits are sent at least once.
  var distinctBits: Int { min(symbols &* bitsPerSymbol, code.codewordBits) }

  /// The `count` bits sent from `position`, with the first as the least significant.
  func bits(of codeword: Region<UInt8>, at position: Int, count: Int) -> Int {
    var bits = 0
    for i in 0..<count {
      let bit = codeword.bit(interleaver.source(of: position + i)) ^ scrambler.bit(position + i)
      bits |= bit << i
    }
    return bits
  }

  /// Descrambles and deinterleaves the LLR of the bit sent at `position`, and adds it to `heard`.
  func note(_ llr: Int32, at position: Int, in heard: SoftBits) {
    heard.add(scrambler.bit(position) == 0 ? llr : -llr, at: interleaver.source(of: position))
  }
}

/// The shape of a whole frame.
struct FramePlan {
  let layout: Layout
  let header: BlockPlan
  let payload: BlockPlan

  @inline(never)
  init(_ profile: Profile, length: Int) {
    layout = profile.layout
    header = BlockPlan(headerOf: profile.family)
    payload = BlockPlan(payloadOf: profile, length: length)
  }

  /// The frame's length at the air rate, with the last symbol's fade.
  var samples: Int {
    layout.overheadSamples + payload.symbols &* layout.grid.period + layout.grid.ramp
  }
}
