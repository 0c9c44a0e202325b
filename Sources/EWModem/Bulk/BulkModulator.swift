import EWBase
import EWCoding
import EWSignal

/// Cuts a message into bulk frames, and gives the spectrum of each of their symbols in turn.
struct BulkModulator: ~Copyable {
  private var splitter: Splitter
  private let codeword: Region<UInt8>
  /// A short message, or one part behind its header.
  private let payload: Region<UInt8>
  private var header = BulkHeader(profile: .bulk, content: .message, length: 1)
  /// The next symbol of the frame. The preamble is -1.
  private var symbol = 0

  init(for profiles: UInt32, in arena: inout Arena) {
    splitter = Splitter(longest: LongMessage.maxLength, in: &arena)
    let bits = BulkProfile.largestBlock(among: profiles).code.codewordBits
    codeword = arena.take(bits.dividedRoundingUp(by: 8))
    payload = arena.take(FrameHeader.maxLength)
  }

  /// Returns the samples in the whole message. A long one is borrowed until they are played.
  mutating func start(_ message: Region<UInt8>, on profile: BulkProfile, redundancy: Int) -> Int {
    symbol = -1
    guard message.count > FrameHeader.maxLength else {
      payload.copy(from: message)
      header = BulkHeader(profile: profile, content: .message, length: message.count)
      return profile.samples(forParts: 1)
    }
    splitter.start(message, redundancy: redundancy)
    header = BulkHeader(profile: profile, content: .part, length: 0)
    return profile.samples(forParts: splitter.framesLeft)
  }

  /// Gives `set` each carrier that sounds in the next symbol, and its value in Q12.
  mutating func describeNextSymbol(_ set: (Int, Complex) -> Void) {
    if symbol < 0 {
      if header.content == .part {
        header.length = header.profile.symbols(forParts: splitter.framesLeft)
      }
      header.encode(into: codeword)
      BulkLayout.forEachPilot(of: codeword, set)
    } else {
      let (block, constellation) = (header.profile.block(symbol), header.profile.constellation)
      writeBlock()
      block.code.encode(codeword)
      for k in 0..<BulkLayout.carriers {
        set(k, constellation.point(constellation.bits(on: k, of: codeword, block)))
      }
    }
    symbol = symbol + 1 < header.symbols ? symbol + 1 : -1
  }

  private mutating func writeBlock() {
    let bytes = codeword.prefix(header.profile.payloadBytes(inSymbol: symbol))
    bytes.fill(with: 0)
    if header.content == .message {
      bytes.copy(from: payload.prefix(header.length))
    } else {
      var rest = bytes
      for part in 0..<min(header.profile.parts(inSymbol: symbol), splitter.framesLeft) {
        let whole = payload.prefix(splitter.writeFrame(to: payload))
        // The first part's header serves for all of the block's.
        let kept = whole.dropFirst(part == 0 ? 0 : PartHeader.bytes)
        rest.copy(from: kept)
        rest = rest.dropFirst(kept.count)
      }
    }
    FrameCheck(fields: header.fields, payload: bytes).write(to: codeword.dropFirst(bytes.count))
  }
}

extension SquareQAM {
  /// The bits of a block's codeword that `carrier` sends.
  func bits(on carrier: Int, of codeword: Region<UInt8>, _ block: BlockPlan) -> Int {
    block.bits(of: codeword, at: carrier &* bits, count: bits)
  }
}
