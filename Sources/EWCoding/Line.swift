import EWBase

/// Bytes as one line of text, which survives being mailed, pasted and saved by any editor.
///
/// It is `ewallet-KIND-1:`, and then in hexadecimal the bytes and their CRC-32, high byte first.
/// The CRC finds slips in copying; it stops no forger.
public struct Line {
  /// The raw values are the C interface's `EW_LINE_` codes.
  public enum Kind: UInt32, Sendable {
    case issuer = 1
    case request = 2
    case certificate = 3
    case pairing = 4
    case token = 5
    case revocations = 6

    /// All that comes before the version.
    fileprivate var label: Region<UInt8> {
      switch self {
      case .issuer: Region(text: "ewallet-issuer-")
      case .request: Region(text: "ewallet-request-")
      case .certificate: Region(text: "ewallet-certificate-")
      case .pairing: Region(text: "ewallet-pairing-")
      case .token: Region(text: "ewallet-token-")
      case .revocations: Region(text: "ewallet-revocations-")
      }
    }
  }

  private static var maxBytes: Int { 65535 }
  private static var checkBytes: Int { 4 }
  private static var version: Region<UInt8> { Region(text: "1:") }

  public let kind: Kind
  private let afterLabel: Characters

  /// Reads only as far as the kind, so that even a damaged line can be named.
  public init(_ text: Region<UInt8>) throws(Failure) {
    var number: UInt32 = 1
    while let kind = Kind(rawValue: number) {
      var characters = Characters(rest: text)
      if characters.skip(kind.label) {
        (self.kind, afterLabel) = (kind, characters)
        return
      }
      number += 1
    }
    throw .line
  }

  /// Returns how many bytes the line holds, and writes them only if they all fit. It throws if the
  /// line is damaged.
  public func read(into bytes: Region<UInt8>) throws(Failure) -> Int {
    var digits = afterLabel
    guard digits.skip(Self.version) else { throw namesOtherVersion ? .version : .lineDamaged }
    let count = try Self.checkedCount(digits)
    if count <= bytes.count {
      for i in 0..<count { bytes[i] = try digits.byte() }
    }
    return count
  }

  /// Returns the size of the line with a final 0, and writes it if it all fits.
  public static func write(_ kind: Kind, _ bytes: Region<UInt8>, to text: Region<UInt8>)
    throws(Failure) -> Int
  {
    guard bytes.count > 0 else { throw .empty }
    guard bytes.count <= maxBytes else { throw .tooLong }
    let (label, version) = (kind.label, version)
    let size = label.count + version.count + 2 * (bytes.count + checkBytes) + 1
    guard size <= text.count else { return size }
    var writer = ByteWriter(text)
    writer.add(label.span)
    writer.add(version.span)
    for i in bytes.indices { writer.add(hex: UInt32(bytes[i]), digits: 2) }
    writer.add(hex: CRC32(bytes).value, digits: 2 * checkBytes)
    writer.add(0, width: 1)
    return size
  }

  private var namesOtherVersion: Bool {
    var (characters, count, last) = (afterLabel, 0, UInt8(0))
    while let character = characters.next(), character != UInt8(ascii: ":") {
      guard character &- UInt8(ascii: "0") < 10 else { return false }
      (count, last) = (count + 1, character)
    }
    return count > 1 || count == 1 && last != Self.version[0]
  }

  private static func checkedCount(_ digits: Characters) throws(Failure) -> Int {
    var (digits, crc, lastFour, count) = (digits, CRC32(), UInt32(0), -checkBytes)
    while !digits.isAtEnd, count <= maxBytes {
      if count >= 0 { crc.add(UInt8(lastFour &>> 24)) }
      lastFour = try lastFour &<< 8 | UInt32(digits.byte())
      count += 1
    }
    guard count > 0, count <= maxBytes, lastFour == crc.value else { throw .lineDamaged }
    return count
  }
}

/// Reads a text in lower case, and skips what editors and mail add: spaces, line ends, a byte-order
/// mark and the zero bytes of UTF-16.
private struct Characters {
  var rest: Region<UInt8>

  var isAtEnd: Bool {
    var copy = self
    return copy.next() == nil
  }

  mutating func next() -> UInt8? {
    while rest.count > 0 {
      let byte = rest[0]
      rest = rest.dropFirst(1)
      if byte > 0x20, byte < 0x7F { return byte &- UInt8(ascii: "A") < 26 ? byte | 0x20 : byte }
    }
    return nil
  }

  mutating func skip(_ expected: Region<UInt8>) -> Bool {
    for i in expected.indices where next() != expected[i] { return false }
    return true
  }

  mutating func byte() throws(Failure) -> UInt8 { try digit() &<< 4 | digit() }

  private mutating func digit() throws(Failure) -> UInt8 {
    let character = next() ?? 0
    let (number, letter) = (character &- UInt8(ascii: "0"), character &- UInt8(ascii: "a"))
    guard number < 10 || letter < 6 else { throw .lineDamaged }
    return number < 10 ? number : letter + 10
  }
}

extension ByteWriter {
  fileprivate mutating func add(hex number: UInt32, digits: Int) {
    let place = reserve(digits)
    for i in place.indices {
      let digit = UInt8(number &>> UInt32(4 * (digits - 1 - i)) & 15)
      place[i] = digit < 10 ? UInt8(ascii: "0") + digit : UInt8(ascii: "a") + digit - 10
    }
  }
}
