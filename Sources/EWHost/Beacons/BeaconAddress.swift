import EWTypes

/// Which beacon it is. It is written UUID:MAJOR:MINOR.
struct BeaconAddress: Equatable {
  let uuid: UUID
  let major: UInt16
  let minor: UInt16

  var text: String { "\(uuid.text):\(major):\(minor)" }

  var json: [JSON.Field] {
    [
      ("address", .text(text)), ("uuid", .text(uuid.text)), ("major", .integer(Int(major))),
      ("minor", .integer(Int(minor))),
    ]
  }

  var raw: ew_beacon_address {
    var address = ew_beacon_address()
    withUnsafeMutableBytes(of: &address.uuid) { $0.copyBytes(from: uuid.bytes) }
    (address.major, address.minor) = (major, minor)
    return address
  }
}

extension BeaconAddress {
  init(_ raw: ew_beacon_address) {
    let uuid = withUnsafeBytes(of: raw.uuid) { UUID(bytes: Array($0)) }
    self.init(uuid: uuid, major: raw.major, minor: raw.minor)
  }

  /// The error does not repeat the text, which may be a key in the wrong place.
  init(typed text: String) throws {
    let parts = text.split(omittingEmptySubsequences: false) { $0 == ":" || $0 == "/" }
    let numbers = parts.suffix(2).compactMap { UInt16($0) }
    guard numbers.count == 2, let uuid = UUID(typed: parts.dropLast(2).joined(separator: ":"))
    else {
      throw Problem(
        "that is not a beacon's address",
        advice: "Give UUID:MAJOR:MINOR, with numbers up to 65535, as 'ew beacon listen' prints it.")
    }
    self.init(uuid: uuid, major: numbers[0], minor: numbers[1])
  }
}

struct UUID: Equatable {
  /// Sixteen, in the order that they are written.
  let bytes: [UInt8]

  var text: String {
    [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { hex(Array(bytes[$0])) }.joined(separator: "-")
  }
}

extension UUID {
  /// Version 4 of RFC 9562.
  static func random() throws -> UUID {
    var bytes = try Secret.random(count: 16).copy
    (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x40, bytes[8] & 0x3F | 0x80)
    return UUID(bytes: bytes)
  }

  /// In either case, with or without dashes, braces and urn:uuid:.
  init?(typed text: String) {
    var rest = text.lowercased()[...]
    if rest.first == "{", rest.last == "}" { rest = rest.dropFirst().dropLast() }
    if rest.hasPrefix("urn:uuid:") { rest = rest.dropFirst("urn:uuid:".count) }
    guard let bytes = unhex(rest), bytes.count == 16 else { return nil }
    self.init(bytes: bytes)
  }
}
