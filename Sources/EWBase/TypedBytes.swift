/// Reads typed or pasted UTF-8 with its digits, spaces, dashes and separators as ASCII, and without
/// invisible characters. Other bytes pass unchanged.
public struct TypedBytes {
  /// Stands for U+066B, the Arabic decimal separator, which unlike "." never marks thousands. This
  /// byte cannot occur in UTF-8, and is read as "?" where the text itself has it.
  public static var arabicPoint: UInt8 { 0xFF }

  private var rest: Region<UInt8>

  public init(_ text: Region<UInt8>) { rest = text }

  public mutating func next() -> UInt8? {
    while rest.count > 0 {
      let (point, length) = Self.character(at: rest)
      if let ascii = Self.plain(point) {
        rest = rest.dropFirst(length)
        return UInt8(truncatingIfNeeded: ascii)
      }
      guard Self.isUnseen(point) else {
        let byte = rest[0]
        rest = rest.dropFirst(1)
        return byte == Self.arabicPoint ? UInt8(ascii: "?") : byte
      }
      rest = rest.dropFirst(length)
    }
    return nil
  }

  /// The first character and its length. A byte that is not UTF-8 counts as U+FFFD.
  private static func character(at text: Region<UInt8>) -> (point: UInt32, length: Int) {
    guard text[0] >= 0x80 else { return (UInt32(text[0]), 1) }
    let (length, broken) = ((~text[0]).leadingZeroBitCount, (UInt32(0xFFFD), 1))
    guard length >= 2, length <= 4, length <= text.count else { return broken }
    var point = UInt32(text[0] & (0x7F >> length))
    for i in 1..<length {
      guard text[i] & 0xC0 == 0x80 else { return broken }
      point = point << 6 | UInt32(text[i] & 0x3F)
    }
    return point >= (length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000) ? (point, length) : broken
  }

  private static func plain(_ point: UInt32) -> UInt32? {
    for i in zeros.indices where point &- zeros[i] < 10 { return 0x30 + point - zeros[i] }
    return switch point {
    case 0..<0x80: point
    case 0xFF01...0xFF5E: point - 0xFEE0  // full-width ASCII
    case 0x85, 0xA0, 0x1680, 0x2000...0x200A, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000: 0x20
    // A Japanese keyboard's dash key gives U+30FC.
    case 0x2010...0x2015, 0x2212, 0x30FC, 0xFE58, 0xFE63: 0x2D
    case 0x066C, 0x2019: 0x27  // the Arabic thousands mark, and a typographer's apostrophe
    case 0x060C: 0x2C  // the Arabic comma
    case 0x066B: UInt32(arabicPoint)
    default: nil
    }
  }

  /// Invisible characters that are safe to drop. U+202E is not, since it shows digits in reverse
  /// order.
  private static func isUnseen(_ point: UInt32) -> Bool {
    switch point {
    case 0xAD, 0x061C, 0x200B...0x200F, 0x202A...0x202D, 0x2060, 0x2066...0x2069, 0xFEFF: true
    default: false
    }
  }
}

/// The zero of each set of decimal digits in Unicode 16, except the ASCII and full-width ones.
private let zeros: InlineArray<74, UInt32> = [
  0x660, 0x6F0, 0x7C0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xB66, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xDE6, 0xE50,
  0xED0, 0xF20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0,
  0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0x104A0, 0x10D30, 0x10D40,
  0x11066, 0x110F0, 0x11136, 0x111D0, 0x112F0, 0x11450, 0x114D0, 0x11650, 0x116C0, 0x116D0, 0x116DA,
  0x11730, 0x118E0, 0x11950, 0x11BF0, 0x11C50, 0x11D50, 0x11DA0, 0x11F50, 0x16130, 0x16A60, 0x16AC0,
  0x16B50, 0x16D70, 0x1CCF0, 0x1D7CE, 0x1D7D8, 0x1D7E2, 0x1D7EC, 0x1D7F6, 0x1E140, 0x1E2F0, 0x1E4F0,
  0x1E5F1, 0x1E950, 0x1FBF0,
]
