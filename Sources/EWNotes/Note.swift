import EWBase
import EWCrypto

/// A sealed note, which is no secret, and its form as 160 digits of base 120.
public struct Note {
  public typealias Buffer = Bytes<138>
  /// Two bytes of UTF-8 for each digit, and a final 0.
  public typealias TextBuffer = Bytes<321>

  public static var bytes: Int { 138 }
  private static var digits: Int { 160 }
  private static var base: UInt32 { 120 }

  let bytes: Region<UInt8>

  var tag: Region<UInt8> { bytes.prefix(12) }
  var ciphertext: Region<UInt8> { bytes.dropFirst(tag.count) }

  public init(in bytes: Region<UInt8>) throws(Failure) {
    guard bytes.count == Self.bytes else { throw .argument }
    self.bytes = bytes
  }

  /// Parses the 160 characters into the note's bytes, which must start as zeros.
  public func read(pasted text: Region<UInt8>, findings: inout Findings) throws(Failure) {
    var characters = try Characters(text, dropsBlanks: true)
    var (foreign, excess, overflow) = (Slot(), Slot(), UInt32(0))
    while let slot = characters.next() {
      guard slot.position > 0 else { continue }
      findings.count += 1
      if let digit = Self.digit(of: slot.point) {
        if findings.count <= Self.digits { overflow |= append(digit) }
      } else if foreign.position == 0 {
        foreign = slot
      }
      if findings.count == Self.digits + 1 { excess = slot }
    }
    findings.fault = foreign.position > 0 ? foreign : excess
    guard foreign.position == 0 else { throw .noteCharacter }
    guard findings.count >= Self.digits else { throw .noteCutShort }
    guard findings.count == Self.digits else { throw .noteExcess }
    guard overflow == 0 else { throw .noteRange }
  }

  /// Writes UTF-8 to a `TextBuffer`, and returns its length.
  public func write(to text: Region<UInt8>) -> Int {
    var (rest, digits) = (Buffer(bytes.span), Bytes<160>(repeating: 0))
    for i in digits.indices { digits[Self.digits - 1 - i] = Self.removeLastDigit(of: &rest) }
    var writer = ByteWriter(text)
    for i in digits.indices {
      var septet = digits[i]
      for j in mangled.indices where mangled[j] <= septet { septet += 1 }
      let character = utf8(Alphabet.point(of: UInt32(septet)).point)
      writer.add(character.bytes, width: Int(character.count))
    }
    return writer.written.count
  }

  private static func digit(of point: UInt32) -> UInt32? {
    let (code, exists) = Alphabet.code(of: point)
    guard exists.count == 1, code < Alphabet.extended else { return nil }
    var digit = code
    for i in mangled.indices where UInt32(mangled[i]) <= code {
      if UInt32(mangled[i]) == code { return nil }
      digit -= 1
    }
    return digit
  }

  /// Multiplies the note by the base and adds `digit`. Returns the carry out of the highest byte.
  private func append(_ digit: UInt32) -> UInt32 {
    var carry = digit
    for i in bytes.indices.reversed() {
      carry += UInt32(bytes[i]) * Self.base
      bytes[i] = UInt8(carry & 0xFF)
      carry &>>= 8
    }
    return carry
  }

  private static func removeLastDigit(of bytes: inout Buffer) -> UInt8 {
    var remainder: UInt32 = 0
    for i in bytes.indices {
      let value = remainder &<< 8 | UInt32(bytes[i])
      (bytes[i], remainder) = (UInt8(value / Self.base), value % Self.base)
    }
    return UInt8(remainder)
  }
}

/// The septets that are not digits, in order: @, Ç, LF, CR, _, ESC, space and *.
private let mangled: Bytes<8> = [0x00, 0x09, 0x0A, 0x0D, 0x11, 0x1B, 0x20, 0x2A]
