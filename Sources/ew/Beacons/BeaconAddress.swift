extension BeaconAddress {
  /// UUID:MAJOR:MINOR.
  var text: String { "\(uuidText):\(major):\(minor)" }

  var json: [JSON.Field] {
    [
      ("address", .text(text)), ("uuid", .text(uuidText)), ("major", .integer(Int(major))),
      ("minor", .integer(Int(minor))),
    ]
  }

  private var uuidText: String {
    [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { hex(Array(uuid[$0])) }.joined(separator: "-")
  }

  /// The error does not repeat the text, which could be a secret key given by mistake.
  init(typed text: String) throws {
    let parts = text.split(omittingEmptySubsequences: false) { $0 == ":" || $0 == "/" }
    let numbers = parts.suffix(2).compactMap { UInt16($0) }
    guard numbers.count == 2, let uuid = Self.uuid(typed: parts.dropLast(2).joined(separator: ":"))
    else {
      throw Problem(
        "that is not a beacon's address",
        advice: "Give UUID:MAJOR:MINOR, with numbers up to 65535, as 'ew beacon listen' prints it.")
    }
    try self.init(uuid: uuid, major: numbers[0], minor: numbers[1])
  }

  /// Version 4 of RFC 9562.
  static func randomUUID() -> [UInt8] {
    var bytes = Secret.random(count: 16).revealed()
    (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x40, bytes[8] & 0x3F | 0x80)
    return bytes
  }

  /// Parses a UUID in upper or lower case, with or without dashes, braces and urn:uuid:.
  static func uuid(typed text: String) -> [UInt8]? {
    var rest = text.lowercased()[...]
    if rest.first == "{", rest.last == "}" { rest = rest.dropFirst().dropLast() }
    if rest.hasPrefix("urn:uuid:") { rest = rest.dropFirst("urn:uuid:".count) }
    return unhex(rest).flatMap { $0.count == 16 ? $0 : nil }
  }
}
