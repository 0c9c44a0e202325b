import EWBase
import EWCoding

/// One long message, being put together in the caller's buffer.
///
/// A data part is stored at its own offset. A spare is stored in the place of a missing data part,
/// and moves if that part arrives.
struct Assembly: ~Copyable {
  private static var vacant: UInt16 { .max }

  private let longest: Int
  private var buffer = Region<UInt8>.empty
  private(set) var message: LongMessage?
  /// How many different parts it holds.
  private(set) var count = 0
  private let lastPart: Region<UInt8>
  /// The part that each place holds.
  private let numbers: Region<UInt16>

  init(longest: Int, in arena: inout Arena) {
    self.longest = longest
    lastPart = arena.take(LongMessage.partRoom(longest: longest))
    numbers = arena.take(LongMessage(check: 0, length: longest).parts)
  }

  /// The longest message that fits.
  var capacity: Int { min(buffer.count, longest) }

  mutating func use(_ buffer: Region<UInt8>) { (self.buffer, message) = (buffer, nil) }

  /// Stores a part, whose message must fit the buffer, and drops any other message. Call `finish`
  /// as soon as `count` reaches the message's number of parts.
  @inline(never)
  mutating func add(_ part: Region<UInt8>, _ header: PartHeader) {
    let numbers = numbers.prefix(header.message.parts)
    if message != header.message {
      (message, count) = (header.message, 0)
      numbers.fill(with: Self.vacant)
    }
    var vacancy = 0
    for place in numbers.indices {
      if Int(numbers[place]) == header.index { return }
      if numbers[place] == Self.vacant { vacancy = place }
    }
    let places = Places(for: header.message, in: buffer, last: lastPart)
    let place = header.index < numbers.count ? header.index : vacancy
    if numbers[place] != Self.vacant {
      places[vacancy].copy(from: places[place])
      numbers[vacancy] = numbers[place]
    }
    places[place].copy(from: part)
    numbers[place] = UInt16(header.index)
    count += 1
  }

  /// Repairs and checks the message, and forgets it. Nil if the check fails.
  mutating func finish() -> Region<UInt8>? {
    guard let message else { return nil }
    self.message = nil
    let places = Places(for: message, in: buffer, last: lastPart)
    ErasureCode.repair(numbers.prefix(message.parts)) { places[$0] }
    places.tail.copy(from: places.last.prefix(places.tail.count))
    let bytes = buffer.prefix(message.length)
    return LongMessage(bytes) == message ? bytes : nil
  }
}
