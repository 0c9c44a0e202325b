import EWBase
import EWCoding
import EWSignal

/// Demodulates one sighted frame: its header, and if that is intact, its payload.
struct FrameReader: ~Copyable {
  enum Stage {
    case idle
    case header
    case payload
    /// All of the payload has been heard, and waits for the decoder.
    case heard
  }

  /// Each region holds one demodulator in the reader's memory, so that it can be mutated in place.
  private enum Demodulator {
    case ofdm(Region<OFDMDemodulator>)
    case fsk(Region<FSKDemodulator>)
    case finished(Quality)
  }

  /// The turbo decoder's passes over a header before it counts as damaged.
  private static var headerPasses: Int { 8 }

  /// The soft bits that a queued frame may have: two symbols of `counter`, or 31 bytes of payload.
  static var queuedBits: Int { 560 }

  private(set) var stage = Stage.idle
  /// Nil before the payload.
  private(set) var header: FrameHeader?
  private(set) var sighting = Sighting(family: .tap)
  private(set) var block = BlockPlan(headerOf: .tap)
  /// The next symbol of the block. Pilots have negative numbers, before the header's symbol 0.
  private var symbol = 0
  /// The symbols that have been read, and the sum of their stretches in Q18.
  private var symbolsRead: Int32 = 0
  private var stretches: Int32 = 0
  private let profiles: ProfileSet
  /// Divided between the demodulator and the soft bits anew for each sighting. That saves memory,
  /// because the families with the most carriers need the fewest soft bits.
  private let memory: Scratch
  /// Where a payload's soft bits go, if `memory` has room only for a header's.
  private let sharedBits: SoftBits?
  private var demodulator = Demodulator.ofdm(.empty)
  private(set) var softBits = SoftBits()

  init(for profiles: ProfileSet, memory: Scratch, sharedBits: SoftBits?) {
    self.profiles = profiles
    self.memory = memory
    self.sharedBits = sharedBits
  }

  /// A reader that is only a place in the decoder's queue. It cannot demodulate, but takes over a
  /// frame that another reader has finished.
  init(queuedIn arena: inout Arena) {
    self.init(for: ProfileSet(), memory: Scratch(bytes: 0, in: &arena), sharedBits: nil)
    softBits = SoftBits(capacity: Self.queuedBits, in: &arena)
  }

  static func memoryBytes(for profiles: ProfileSet, sharesBits: Bool) -> Int {
    profiles.most { profile in
      Arena.measure {
        _ = divide(&$0, for: Sighting(family: profile.family), sharesBits ? ProfileSet() : profiles)
      }
    }
  }

  static func scratchBytes(for family: Family, _ plan: HistoryPlan) -> Int {
    let isInaudible = family.isInaudible
    return switch family.layout {
    case .ofdm(let layout):
      OFDMDemodulator.scratchBytes(
        for: layout, points: plan.points(in: layout.grid.size, isInaudible: isInaudible))
    case .fsk(let layout): FSKDemodulator.scratchBytes(for: layout, isInaudible: isInaudible, plan)
    }
  }

  @inline(never)
  static func mostSoftBits(_ profiles: ProfileSet) -> Int {
    profiles.most { BlockPlan(payloadOf: $0, length: FrameHeader.maxLength).distinctBits }
  }

  /// Allocates the sighting's demodulator, and soft bits for its header or for its family's longest
  /// payload among `profiles`.
  @inline(never)
  private static func divide(_ arena: inout Arena, for sighting: Sighting, _ profiles: ProfileSet)
    -> (Demodulator, SoftBits)
  {
    let demodulator: Demodulator =
      switch sighting.family.layout {
      case .ofdm(let layout): .ofdm(arena.take(1) { OFDMDemodulator(layout, sighting, in: &$1) })
      case .fsk(let layout): .fsk(arena.take(1) { FSKDemodulator(layout, sighting, in: &$1) })
      }
    let header = BlockPlan(headerOf: sighting.family).distinctBits
    let bits = max(mostSoftBits(profiles.members(of: sighting.family)), header)
    return (demodulator, SoftBits(capacity: bits, in: &arena))
  }

  var isIdle: Bool { stage == .idle }
  var isHeard: Bool { stage == .heard }

  /// The mean over the frame so far.
  private var stretch: Skew { Skew(q18: stretches / max(symbolsRead, 1)) }

  var quality: Quality {
    var quality =
      switch demodulator {
      case .ofdm(let ofdm): ofdm[0].quality
      case .fsk(let fsk): fsk[0].quality
      case .finished(let quality): quality
      }
    quality.rateErrorPPM = stretch.inverse.ppm
    return quality
  }

  /// Where the frame ends, or its header if the length is not known.
  var end: Int64 {
    let whole = header.map { FramePlan($0.profile, length: $0.length).samples }
    let samples = whole ?? sighting.family.layout.overheadSamples
    return sighting.start &+ (samples + stretch.excess(of: samples)).wide
  }

  @inline(never)
  mutating func begin(_ sighting: Sighting) {
    self.sighting = sighting
    header = nil
    symbolsRead = 0
    stretches = 0
    let payloads = sharedBits == nil ? profiles : ProfileSet()
    (demodulator, softBits) = memory.carve { Self.divide(&$0, for: sighting, payloads) }
    begin(BlockPlan(headerOf: sighting.family), as: .header)
    symbol = sighting.firstSymbol - sighting.family.layout.preambleSymbols
  }

  mutating func takeOver(from other: borrowing FrameReader) {
    stage = other.stage
    header = other.header
    sighting = other.sighting
    block = other.block
    symbolsRead = other.symbolsRead
    stretches = other.stretches
    demodulator = .finished(other.quality)
    softBits.copy(from: other.softBits)
  }

  mutating func stop() {
    stage = .idle
    header = nil
  }

  /// Reads a symbol if one is due. Returns false if it was the header's last and the header is
  /// damaged.
  mutating func advance(
    _ history: borrowing History, headerDecoder: inout TurboDecoder, scratch: Scratch
  ) -> Bool {
    guard !isIdle, symbol < block.symbols, history.now >= due else { return true }
    readSymbol(history, scratch: scratch)
    guard symbol == block.symbols else { return true }
    if stage == .payload {
      stage = .heard
      return true
    }
    guard decodeHeader(with: &headerDecoder, scratch: scratch) else { return false }
    header = FrameHeader(headerDecoder.data, of: sighting.family, among: profiles)
    if let header {
      softBits = sharedBits ?? softBits
      begin(BlockPlan(payloadOf: header.profile, length: header.length), as: .payload)
    } else {
      stop()
    }
    return true
  }

  private var due: Int64 {
    switch demodulator {
    case .ofdm(let ofdm): ofdm[0].due
    case .fsk(let fsk): fsk[0].due(isLast: header != nil && symbol == block.symbols - 1)
    case .finished: .max
    }
  }

  @inline(never)
  private mutating func begin(_ block: BlockPlan, as stage: Stage) {
    self.block = block
    self.stage = stage
    symbol = 0
    softBits.clear()
  }

  @inline(never)
  private mutating func readSymbol(_ history: borrowing History, scratch: Scratch) {
    let (block, softBits, first) = (block, softBits, symbol * block.bitsPerSymbol)
    func note(bit: Int, llr: Int32) { block.note(llr, at: first + bit, in: softBits) }
    switch demodulator {
    case .ofdm(let ofdm):
      let pilot = symbol + sighting.family.layout.preambleSymbols
      let known = sighting.family.scrambler(for: .preamble)
      let content: OFDMSymbol.Content =
        symbol < 0 ? .pilot(pilot, known) : .data(block.constellation)
      ofdm[0].read(content, from: history, scratch: scratch, note: note)
      stretches += ofdm[0].stretch.q18
    case .fsk(let fsk):
      fsk[0].read(from: history, scratch: scratch, note: note)
      stretches += fsk[0].stretch.q18
    case .finished:
      break
    }
    symbol += 1
    symbolsRead += 1
  }

  private func decodeHeader(with headerDecoder: inout TurboDecoder, scratch: Scratch) -> Bool {
    headerDecoder.begin(block.code)
    while headerDecoder.passes < Self.headerPasses {
      headerDecoder.pass(over: softBits, scratch: scratch)
      if FrameHeader.isIntact(headerDecoder.data) { return true }
    }
    return false
  }
}
