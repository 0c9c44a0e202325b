import EWBase

/// Up to `capacity` decimal digits. On the air they are packed two to a byte, and padded with 0xF.
public struct Digits<let capacity: Int>: Sendable, BitwiseCopyable {
  private var values = InlineArray<capacity, UInt8>(repeating: 0)
  public private(set) var count = 0

  public init() {}

  /// Nil if there are too many, or anything but digits, spaces and dashes.
  public init?(typed text: Region<UInt8>) {
    for i in text.indices where text[i] != 0x20 && text[i] != 0x2D {
      guard append(text[i] &- 0x30) else { return nil }
    }
  }

  @inline(never)
  init?(from reader: inout ByteReader) {
    let bytes = reader.bytes((capacity + 1) / 2)
    for i in 0..<2 * bytes.count {
      let value = i % 2 == 0 ? bytes[i / 2] >> 4 : bytes[i / 2] & 15
      guard value == 15 || (count == i && append(value)) else { return nil }
    }
  }

  func write(to writer: inout ByteWriter) {
    func half(_ i: Int) -> UInt32 { i < count ? UInt32(values[i]) : 15 }
    for pair in 0..<(capacity + 1) / 2 {
      writer.add(half(2 * pair) << 4 | half(2 * pair + 1), width: 1)
    }
  }

  public func character(_ index: Int) -> UInt8 { values[index] + 0x30 }

  /// The first six digits as a number, which is a card's BIN.
  var start: Int {
    var number = 0
    for i in 0..<min(capacity, 6) { number = 10 * number + Int(values[i]) }
    return number
  }

  var passesLuhn: Bool {
    var sum = 0
    for i in 0..<count {
      let digit = Int(values[count - 1 - i])
      sum += i % 2 == 0 ? digit : 2 * digit % 10 + digit / 5
    }
    return sum % 10 == 0
  }

  mutating func append(_ value: UInt8) -> Bool {
    guard value < 10, count < capacity else { return false }
    values[count] = value
    count += 1
    return true
  }
}
