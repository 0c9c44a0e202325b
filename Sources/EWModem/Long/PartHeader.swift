import EWBase
import EWCoding

/// Which long message a part belongs to, and so how that message is cut.
struct LongMessage: Equatable {
  static var maxLength: Int { 65535 }
  static var maxPartSize: Int { FrameHeader.maxLength - PartHeader.bytes }

  /// The room for one part of a message of up to `longest` bytes: none if one frame holds that.
  static func partRoom(longest: Int) -> Int { longest > FrameHeader.maxLength ? maxPartSize : 0 }

  var check: UInt32
  var length: Int

  /// How many parts hold the data. Any that many different parts give the message.
  var parts: Int { length.dividedRoundingUp(by: Self.maxPartSize) }

  /// In whole words of the erasure code. Only the last part has padding.
  var partSize: Int { 2 * length.dividedRoundingUp(by: 2 * parts) }
}

extension LongMessage {
  /// The check runs backwards, or all files that end in their own CRC-32 would have the same.
  @inline(never)
  init(_ bytes: Region<UInt8>) {
    var crc = CRC32()
    for i in bytes.indices.reversed() { crc.add(bytes[i]) }
    self.init(check: crc.value, length: bytes.count)
  }
}

/// What stands before a part's bytes in its frame.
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
  /// Nil for a frame's payload that contradicts itself.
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
