import EWBase
import EWCoding

/// A frame's header: two bytes of fields and their CRC-16.
struct FrameHeader: Equatable {
  static var bytes: Int { 4 }
  static var version: UInt32 { 1 }
  static var maxLength: Int { 255 }

  /// What the payload is.
  enum Content: UInt32 {
    case message
    /// A `PartHeader`, and one part of a long message.
    case part
  }

  var profile: Profile
  var content: Content
  var length: Int

  /// Version (3 bits), content (2), variant (3) and length (8), from the least significant.
  var fields: UInt32 {
    Self.version | content.rawValue << 3 | UInt32(profile.row.variant) << 5 | UInt32(length) << 8
  }

  func write(to bytes: Region<UInt8>) {
    bytes.store(fields, at: 0, width: 2)
    bytes.store(UInt32(CRC16(bytes.prefix(2)).value), at: 2, width: 2)
  }

  static func isIntact(_ bytes: Region<UInt8>) -> Bool {
    bytes.number(at: 2, width: 2) == UInt32(CRC16(bytes.prefix(2)).value)
  }
}

extension FrameHeader {
  /// Nil for a header that is not for this receiver: another version, content or profile.
  init?(_ bytes: Region<UInt8>, of family: Family, among profiles: ProfileSet) {
    let fields = bytes.number(at: 0, width: 2)
    let variant = UInt8((fields >> 5) & 7)
    guard fields & 7 == Self.version, fields >> 8 > 0,
      let content = Content(rawValue: (fields >> 3) & 3),
      let profile = profiles.members(of: family).filter({ $0.row.variant == variant }).first
    else { return nil }
    self.init(profile: profile, content: content, length: Int(fields >> 8))
  }
}
