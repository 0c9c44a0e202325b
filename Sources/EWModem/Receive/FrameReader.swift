import EWBase
import EWCoding

/// Follows one sighting: through the header, and if that is good, to the end of the payload.
struct FrameReader: ~Copyable {
  enum Stage {
    case idle
    case header
    case payload(FrameHeader)
    /// All of the payload has been heard, and waits for the decoder.
    case heard(FrameHeader)
  }

  /// How many times the header's code is gone over before giving up.
  private static var headerPasses: Int { 8 }

  private(set) var stage = Stage.idle
  private(set) var sighting = Sighting(family: .tap)
  private(set) var block = BlockPlan(headerOf: .tap)
  let softBits: SoftBits
  /// The next symbol of the block. Pilots count up to 0.
  private var symbol = 0
  private var isOFDM = true
  private var ofdm: OFDMDemodulator
  private var fsk: FSKDemodulator
  private var headerDecoder: TurboDecoder

  init(for profiles: ProfileSet, in arena: inout Arena) {
    var (carriers, cells, lanes, sets) = (0, 0, 0, 0)
    profiles.visit { profile in
      switch profile.layout {
      case .ofdm(let layout):
        carriers = max(carriers, layout.carriers)
      case .fsk(let layout):
        (cells, lanes) = (max(cells, layout.cells), max(lanes, layout.lanes))
        sets = max(sets, layout.sets)
      }
    }
    ofdm = OFDMDemodulator(carriers: carriers, in: &arena)
    fsk = FSKDemodulator(cells: cells, lanes: lanes, sets: sets, in: &arena)
    headerDecoder = TurboDecoder(maxBytes: FrameHeader.bytes, in: &arena)
    let bits = profiles.most {
      BlockPlan(payloadOf: $0, length: FrameHeader.maxLength).distinctBits
    }
    softBits = SoftBits(capacity: bits, in: &arena)
  }

  var header: FrameHeader? {
    switch stage {
    case .idle, .header: nil
    case .payload(let header), .heard(let header): header
    }
  }

  var isIdle: Bool {
    if case .idle = stage { true } else { false }
  }

  var isHeard: Bool {
    if case .heard = stage { true } else { false }
  }

  /// Whether this frame may be dropped for `other`. One speaker plays one frame at a time, so a
  /// later preamble says that this one was cut short; but a header is not given up for mere chance.
  func yields(to other: Sighting) -> Bool {
    switch stage {
    case .idle: true
    case .header: sighting.start < other.start || !sighting.isCertain
    case .payload: sighting.start < other.start && other.isCertain
    case .heard: false
    }
  }

  /// Of two readers that yield, the one with the lower rank does.
  var rank: (standing: Int, start: Int64) {
    (isIdle ? 0 : header == nil && !sighting.isCertain ? 1 : 2, sighting.start)
  }

  var quality: Quality { isOFDM ? ofdm.quality : fsk.quality }

  /// Where the frame ends, or its header if the length is not known.
  var end: Int64 {
    let samples = header.map { FramePlan($0.profile, length: $0.length).samples }
    return sighting.start + (samples ?? sighting.family.layout.overheadSamples).wide
  }

  mutating func begin(_ sighting: Sighting) {
    self.sighting = sighting
    let layout = sighting.family.layout
    switch layout {
    case .ofdm(let layout): ofdm.begin(layout, sighting)
    case .fsk(let layout): fsk.begin(layout, sighting)
    }
    if case .ofdm = layout { isOFDM = true } else { isOFDM = false }
    begin(BlockPlan(headerOf: sighting.family), as: .header)
    symbol = sighting.firstSymbol - layout.preambleSymbols
  }

  mutating func stop() { stage = .idle }

  /// Reads a symbol if one is due. Returns false if that ended a header that could not be read.
  mutating func advance(_ history: borrowing History, _ profiles: ProfileSet, scratch: Scratch)
    -> Bool
  {
    guard !isIdle, symbol < block.symbols, history.now >= due else {
      return true
    }
    readSymbol(history, scratch: scratch)
    guard symbol == block.symbols else { return true }
    if let header {
      stage = .heard(header)
      return true
    }
    guard decodeHeader(scratch: scratch) else { return false }
    if let header = FrameHeader(headerDecoder.data, of: sighting.family, among: profiles) {
      begin(BlockPlan(payloadOf: header.profile, length: header.length), as: .payload(header))
    } else {
      stop()
    }
    return true
  }

  private var due: Int64 {
    isOFDM ? ofdm.due : fsk.due(isLast: header != nil && symbol == block.symbols - 1)
  }

  private mutating func begin(_ block: BlockPlan, as stage: Stage) {
    self.block = block
    self.stage = stage
    symbol = 0
    softBits.clear()
  }

  private mutating func readSymbol(_ history: borrowing History, scratch: Scratch) {
    let (block, softBits, first) = (block, softBits, symbol * block.bitsPerSymbol)
    func note(bit: Int, odds: Int32) { block.note(odds, at: first + bit, in: softBits) }
    if !isOFDM {
      fsk.read(from: history, scratch: scratch, note: note)
    } else if symbol < 0 {
      let pilot = symbol + sighting.family.layout.preambleSymbols
      let known = sighting.family.scrambler(for: .preamble)
      ofdm.read(.pilot(pilot, known), from: history, scratch: scratch, note: note)
    } else {
      ofdm.read(.data(block.constellation), from: history, scratch: scratch, note: note)
    }
    symbol += 1
  }

  private mutating func decodeHeader(scratch: Scratch) -> Bool {
    headerDecoder.begin(block.code)
    while headerDecoder.passes < Self.headerPasses {
      headerDecoder.pass(over: softBits, scratch: scratch)
      if FrameHeader.isIntact(headerDecoder.data) { return true }
    }
    return false
  }
}
