// The bytes of a long message's frames, with no sound between the two ends.
import EWBase
import EWCoding
import EWTestSupport
import Testing

@testable import EWModem

/// A splitter and a collector, in memory that lasts as long as this does.
private final class Link {
  private let block = UnsafeMutableRawPointer.allocate(byteCount: 1 << 18, alignment: 8)
  private var splitter: Splitter
  private var collector: Collector
  private let (message, frame): (Region<UInt8>, Region<UInt8>)
  /// The collector's buffer and the bytes after it, which must stay as they are.
  private let (buffer, beyond): (Region<UInt8>, Region<UInt8>)
  private var now: Int64 = 0

  init(capacity: Int) {
    var arena = Arena(block)
    splitter = Splitter(longest: LongMessage.maxLength, in: &arena)
    collector = Collector(longest: LongMessage.maxLength, in: &arena)
    (message, frame) = (arena.take(LongMessage.maxLength), arena.take(FrameHeader.maxLength))
    let both: Region<UInt8> = arena.take(capacity + 1000)
    both.fill(with: 0xEE)
    (buffer, beyond) = (both.prefix(capacity), both.dropFirst(capacity))
    collector.use(buffer)
  }

  deinit { block.deallocate() }

  var keptToItsBuffer: Bool { beyond.array.allSatisfy { $0 == 0xEE } }

  func split(_ bytes: [UInt8], redundancy: Int) -> [[UInt8]] {
    splitter.start(message.holding(bytes), redundancy: redundancy)
    return (0..<splitter.framesLeft).map { _ in frame.prefix(splitter.writeFrame(to: frame)).array }
  }

  /// The message, if this frame's payload completes one.
  func hear(_ payload: [UInt8]) -> [UInt8]? {
    now += 1000
    var event = Event(
      kind: .progress, profileBit: ProfileSet(.tap).bits, start: now, end: now + 1000,
      quality: Quality(levelDB: 0, snrDB: 0), length: 0, payload: frame.holding(payload))
    return collector.take(&event) && event.kind == .message ? event.payload.array : nil
  }
}

extension Region<UInt8> {
  fileprivate func holding(_ bytes: [UInt8]) -> Region {
    for i in bytes.indices { self[i] = bytes[i] }
    return prefix(bytes.count)
  }
}

extension Dice {
  fileprivate mutating func payload(_ count: Int) -> [UInt8] { (0..<count).map { _ in next() } }
}

/// The answers are those of docs/wire-format.md, worked out with schoolbook arithmetic in Python.
@Test(arguments: [(301, 10, 0x4CE5_7390), (4096, 10, 0x1714_77F6), (65535, 1, 0x4D89_C555)])
func framesAreTheDocumentedOnes(length: Int, redundancy: Int, answer: UInt32) {
  let message = (0..<length).map { UInt8($0 % 251) }
  var crc = CRC32()
  for byte in Link(capacity: 0).split(message, redundancy: redundancy).joined() { crc.add(byte) }
  #expect(crc.value == answer)
}

@Test func anyPartsInAnyOrderAreEnough() {
  var random = Dice(seed: 1)
  let lengths = Array(256...1000) + (0..<20).map { _ in .random(in: 256...65535, using: &random) }
  for length in lengths + [65535] {
    let (link, message) = (Link(capacity: length), random.payload(length))
    let frames = link.split(message, redundancy: 50).shuffled(using: &random)
    let heard = frames.prefix(frames.count / 2).map(link.hear)
    #expect(heard.last == message && heard.dropLast().allSatisfy { $0 == nil }, "\(length) bytes")
    #expect(link.keptToItsBuffer)
  }
}

@Test func alteredPartsNeverGiveAWrongMessage() {
  var random = Dice(seed: 2)
  let link = Link(capacity: 1500)
  let messages = [256, 701, 702, 1500, 1501].map { random.payload($0) }
  let sendings = messages.map { link.split($0, redundancy: 50) }
  var deliveries = 0
  for _ in 0..<20000 {
    for var frame in sendings.randomElement(using: &random)! {
      switch Int.random(in: 0..<12, using: &random) {
      case 0, 1: frame[.random(in: 4..<PartHeader.bytes, using: &random)] = random.next()
      case 2: frame[.random(in: frame.indices, using: &random)] = random.next()
      case 3: frame.removeLast(.random(in: frame.indices, using: &random))
      case 4: frame = random.payload(.random(in: 1...255, using: &random))
      default: break
      }
      guard let message = link.hear(frame) else { continue }
      #expect(messages.dropLast().contains(message))
      deliveries += 1
    }
  }
  #expect(deliveries > 5000 && link.keptToItsBuffer)
}
