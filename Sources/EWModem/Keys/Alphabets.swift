import EWBase

/// The 16 telephone keys of ITU-T Q.23. A key's number is four times its row, plus its column.
enum Keypad {
  private static let names: StaticString = "123A456B789C*0#D"
  private static let tones: InlineArray<8, Int16> = [697, 770, 852, 941, 1209, 1336, 1477, 1633]

  /// Tones 0 to 3 are the rows, and 4 to 7 the columns.
  static func hertz(_ tone: Int) -> Int { Int(tones[tone]) }
  static func row(of key: Int) -> Int { key / 4 }
  static func column(of key: Int) -> Int { 4 + key % 4 }
  static func key(row: Int, column: Int) -> Int { row * 4 + column - 4 }
  static func name(of key: Int) -> UInt8 { names.utf8Start[key] }

  static func key(named character: UInt8) -> Int? {
    let isLowerCase = character >= UInt8(ascii: "a") && character <= UInt8(ascii: "z")
    for key in 0..<16 where name(of: key) == (isLowerCase ? character - 32 : character) {
      return key
    }
    return nil
  }
}

/// The digit tones. Tones 2d and 2d + 1 belong to the digit d, which takes them in turn.
public struct DigitCode {
  public static var lowestRate: Int32 { 20000 }
  static var milliseconds: Int { 200 }
  static var toneCount: Int { 23 }
  /// A message begins with the low mark and then the high, and ends with the two reversed.
  static var lowMark: Int { 20 }
  static var highMark: Int { 21 }
  static var separator: Int { 22 }
  static var comma: UInt8 { UInt8(ascii: ",") }
  /// A comma and five digits.
  static var checkLength: Int { 6 }

  private static let tones: InlineArray<23, Int16> = [
    1000, 1200, 5600, 5800, 1800, 2000, 2200, 2400, 2600, 2800, 3000, 3200, 3400, 3600, 3800, 4000,
    4200, 4400, 4600, 4800, 9000, 9200, 9400,
  ]

  /// A bit for each digit, set when its second tone is due.
  private var turns = 0

  static func hertz(_ tone: Int) -> Int { Int(tones[tone]) }

  static func character(of tone: Int) -> UInt8 {
    tone == separator ? comma : UInt8(ascii: "0") + UInt8(tone / 2)
  }

  /// The character at `index` in the check that follows a text with this CRC.
  static func check(_ crc: UInt16, at index: Int) -> UInt8 {
    guard index > 0 else { return comma }
    var rest = crc
    for _ in index..<checkLength - 1 { rest /= 10 }
    return UInt8(ascii: "0") + UInt8(rest % 10)
  }

  /// The tone for the next character of a message; nil unless it is a digit or a comma.
  mutating func tone(for character: UInt8) -> Int? {
    if character == Self.comma { return Self.separator }
    let digit = Int(character &- UInt8(ascii: "0"))
    guard digit < 10 else { return nil }
    defer { turns ^= 1 &<< digit }
    return 2 * digit + (turns &>> digit) & 1
  }
}
