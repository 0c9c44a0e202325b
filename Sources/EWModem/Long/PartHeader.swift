import EWBase
import EWCoding

/// Identifies a long message. Its length also determines how it is cut into parts.
struct LongMessage: Equatable {
  static var maxLength: Int { 65535 }
  static var maxPartSize: Int { FrameHeader.maxLength - PartHeader.bytes }

  /// The room for one part of a message of up to `longest` bytes: none if one frame holds that.
  static func partRoom(longest: Int) -> Int { longest > FrameHeader.maxLength ? maxPartSize : 0 }

  var check: UInt32
  var length: Int

  /// How many parts hold the data. Any that many different parts give the message.
  var parts: Int { length.dividedRoundingUp(by: Self.maxPartSize) }

  /// The bytes in each part, a whole number of the erasure code's words. Only the last has padding.
  var partSize: Int { 2 * length.dividedRoundingUp(by: 2 * parts) }
}

extension LongMessage {
  /// The CRC runs from the last byte to the first. Otherwise all files that end in their own CRC-32
  /// would get the same check.
  @inline(never)
  init(_ bytes: Region<UInt8>) {
    var crc = CRC32()
    for i in bytes.indices.reversed() { crc.add(bytes[i]) }
    self.init(check: crc.value, length: bytes.count)
  }
}

/// The header that precedes a part in its frame's payload.
struct PartHeader {
  static var bytes: Int { 9 }

  var message: LongMessage
  /// The part's number in the erasure code, and its frame's place in the sending.
  var index: Int
  /// The frames in this sending, spares included.
  var frames: Int

  var frameLength: Int { Self.bytes + message.partSize }

  func write(to payload: Region<UInt8>) {
    payload.store(message.check, at: 0, width: 4)
    payload.store(UInt32(message.length), at: 4, width: 2)
    payload.store(UInt32(index | frames << 12), at: 6, width: 3)
  }
}

extension PartHeader {
  /// Nil if the fields disagree with each other or with the payload's length.
  init?(_ payload: Region<UInt8>) {
    guard payload.count > Self.bytes else { return nil }
    message = LongMessage(
      check: payload.number(at: 0, width: 4), length: Int(payload.number(at: 4, width: 2)))
    let place = Int(payload.number(at: 6, width: 3))
    (index, frames) = (place & 0xFFF, place >> 12)
    guard message.length > FrameHeader.maxLength, payload.count == frameLength,
      index < frames, frames >= message.parts
    else { return nil }
  }
}
