import EWBase
import EWCoding
import EWSignal

/// Finds, reads and decodes bulk frames, one at a time. Like a `FrameReceiver` it works at ticks,
/// and it reports each part of a long message as if that had come in a frame of its own.
struct BulkReceiver: ~Copyable {
  /// The decoder's windows in each tick. At this pace, all passes over the largest block take 126
  /// of a symbol's 140 ticks.
  private static var windowsPerTick: Int { 8 }
  /// A frame is given up after so many damaged symbols in a row.
  private static var mostFailures: Int { 8 }

  private enum Stage {
    case idle
    /// Waiting for the end of the current symbol.
    case waiting
    case decoding
    /// The symbol is intact, and this is the next of its parts to report.
    case reporting(part: Int)
    case damaged
  }

  private let profiles: UInt32
  private var history: BulkHistory
  private var scanner: BulkScanner
  private var demodulator: BulkDemodulator
  private var decoder: TurboDecoder
  private let scratch: Scratch
  private let softBits: SoftBits
  /// The last intact block, encoded again, and the bits of it that each carrier sent.
  private let codeword: Region<UInt8>
  private let sent: Region<UInt8>
  private var stage = Stage.idle
  private var header = BulkHeader(profile: .bulk, content: .message, length: 0)
  private var frameStart: Int64 = 0
  private var symbol = 0
  private var failures = 0

  /// The arena's memory must be zero.
  init(for profiles: UInt32, in arena: inout Arena) {
    self.profiles = profiles
    let largest = BulkProfile.largestBlock(among: profiles)
    history = BulkHistory(in: &arena)
    scanner = BulkScanner(in: &arena)
    demodulator = BulkDemodulator(in: &arena)
    decoder = TurboDecoder(maxBytes: largest.code.dataBits / 8, in: &arena)
    scratch = Scratch(bytes: TurboDecoder.scratchBytes, in: &arena)
    softBits = SoftBits(capacity: largest.distinctBits, in: &arena)
    codeword = arena.take(largest.code.codewordBits.dividedRoundingUp(by: 8))
    sent = arena.take(BulkLayout.carriers)
  }

  /// The bit of the profile whose frame is being read, or 0.
  var arriving: UInt32 {
    if case .idle = stage { 0 } else { header.profile.rawValue }
  }

  /// Takes samples at the air rate that do not go past the end of a tick. It adds one event at
  /// most, and only to an empty queue. A payload is valid until the next call.
  mutating func hear(_ samples: Region<Int16>, _ events: inout EventQueue) {
    guard history.add(samples) else { return }
    // One speaker plays one frame at a time, so a new preamble ends any frame that is being read.
    if let end = scanner.scan(history) { beginFrame(preambleEnd: end) }
    switch stage {
    case .waiting where history.now >= demodulator.due: readSymbol()
    case .decoding: decode()
    case .reporting(let part) where events.isEmpty: report(part, to: &events)
    case .damaged where events.isEmpty: reportDamage(to: &events)
    default: break
    }
  }

  private var payload: Region<UInt8> {
    codeword.prefix(header.profile.payloadBytes(inSymbol: symbol))
  }

  @inline(never)
  private mutating func beginFrame(preambleEnd: Int64) {
    let (block, softBits) = (BulkLayout.header, softBits)
    softBits.clear()
    demodulator.readPreamble(endingAt: preambleEnd, history) {
      block.note($1, at: $0, in: softBits)
    }
    stage = .idle
    decoder.begin(block.code)
    repeat {
      decoder.pass(over: softBits, scratch: scratch)
    } while decoder.passes < 8 && !FrameHeader.isIntact(decoder.data)
    guard FrameHeader.isIntact(decoder.data), let header = BulkHeader(decoder.data, among: profiles)
    else { return }
    header.encode(into: codeword)
    demodulator.learnPreamble(codeword)
    self.header = header
    frameStart = demodulator.start
    symbol = 0
    failures = 0
    demodulator.advance()
    stage = .waiting
  }

  @inline(never)
  private mutating func readSymbol() {
    let (block, softBits) = (header.profile.block(symbol), softBits)
    softBits.clear()
    demodulator.read(header.profile.constellation, history) { block.note($1, at: $0, in: softBits) }
    decoder.begin(block.code)
    stage = .decoding
  }

  @inline(never)
  private mutating func decode() {
    for _ in 0..<Self.windowsPerTick {
      guard decoder.advance(over: softBits, scratch: scratch) else { continue }
      let (data, count) = (decoder.data, payload.count)
      let check = FrameCheck(fields: header.fields, payload: data.prefix(count))
      if check == FrameCheck(reading: data.dropFirst(count)) { return accept() }
      guard decoder.passes < PayloadDecoder.maxPasses else {
        stage = .damaged
        return
      }
    }
  }

  private mutating func accept() {
    let (profile, codeword) = (header.profile, codeword)
    let block = profile.block(symbol)
    codeword.copy(from: decoder.data)
    block.code.encode(codeword)
    let (constellation, sent) = (profile.constellation, sent)
    for k in sent.indices { sent[k] = UInt8(constellation.bits(on: k, of: codeword, block)) }
    demodulator.learn { constellation.point(Int(sent[$0])) }
    failures = 0
    stage = .reporting(part: 0)
  }

  @inline(never)
  private mutating func report(_ part: Int, to events: inout EventQueue) {
    let profile = header.profile
    if header.content == .message {
      var event = event(.message, from: frameStart, lasting: profile.samples(forParts: 1))
      event.payload = payload.prefix(header.length)
      events.add(event)
    } else if part < profile.parts(inSymbol: symbol), let (next, bytes) = takePart(part) {
      // The collector finds the sending's span from a part's, as if all parts were equally long.
      let duration = profile.samples(forParts: next.frames).dividedRoundingUp(by: next.frames)
      let offset = next.index * duration - next.index / profile.partsPerFrame * BulkLayout.fullFrame
      var event = event(.progress, from: frameStart + offset.wide, lasting: duration)
      event.payload = bytes
      events.add(event)
      stage = .reporting(part: part + 1)
      return
    }
    nextSymbol()
  }

  /// Returns one of the block's parts with a `PartHeader` written before it, over the end of the
  /// previous part. Nil past the sending's last part, or if the block's header is invalid.
  private func takePart(_ part: Int) -> (PartHeader, Region<UInt8>)? {
    let length = Int(decoder.data.number(at: 4, width: 2))
    guard length > FrameHeader.maxLength else { return nil }
    let size = LongMessage(check: 0, length: length).partSize
    guard var header = PartHeader(decoder.data.prefix(PartHeader.bytes + size)) else { return nil }
    header.index += part
    guard header.index < header.frames else { return nil }
    let bytes = payload.dropFirst(part * size).prefix(header.frameLength)
    header.write(to: bytes)
    return (header, bytes)
  }

  @inline(never)
  private mutating func reportDamage(to events: inout EventQueue) {
    let start = symbol == 0 ? frameStart : demodulator.start
    let samples = Int((demodulator.start - start).low) + BulkLayout.grid.period
    events.add(event(.damaged, from: start, lasting: samples))
    failures += 1
    // Audio stacks most often lose samples as one buffer of 10 ms. So from the second failure on,
    // the timing alternates between 10 ms early and nominal until a symbol decodes.
    let buffer = Int(SampleRate.air) / 100
    nextSymbol(skipping: failures == 1 ? 0 : failures & 1 == 0 ? -buffer : buffer)
  }

  private mutating func nextSymbol(skipping samples: Int = 0) {
    symbol += 1
    demodulator.advance(skipping: samples)
    stage = symbol < header.symbols && failures < Self.mostFailures ? .waiting : .idle
  }

  private func event(_ kind: Event.Kind, from start: Int64, lasting samples: Int) -> Event {
    Event(
      kind: kind, profileBit: header.profile.rawValue, start: start, end: start + samples.wide,
      quality: demodulator.quality, length: header.content == .message ? header.length : 0,
      payload: .empty)
  }
}
