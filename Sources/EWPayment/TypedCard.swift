import EWBase

extension Digits {
  /// Digits of any script, with any spaces and dashes. `mistake` is thrown for anything else.
  public init(pasted text: Region<UInt8>, mistake: Failure, tooMany: Failure) throws(Failure) {
    self = try TypedText.withPlain(text) { plain throws(Failure) in
      var digits = Self()
      // Skips spaces, dashes, and the white space from 0x09 to 0x0D.
      for i in plain.indices where plain[i] != 0x20 && plain[i] != 0x2D && plain[i] &- 9 > 4 {
        guard plain[i] &- 0x30 <= 9 else { throw mistake }
        guard digits.append(plain[i] - 0x30) else { throw tooMany }
      }
      return digits
    }
  }
}

extension Card {
  /// An expiry as people type it: 04/29, 4/2029, 04-29, 0429, 042029 or 2029-04.
  public static func expiry(typed text: Region<UInt8>) throws(Failure) -> (
    year: UInt32, month: UInt32
  ) {
    try TypedText.withPlain(text) { plain throws(Failure) in try expiry(plain: plain) }
  }

  private static func expiry(plain text: Region<UInt8>) throws(Failure) -> (UInt32, UInt32) {
    var numbers = InlineArray<2, UInt32>(repeating: 0)
    var lengths = InlineArray<2, Int>(repeating: 0)
    var part = 0
    for i in text.indices {
      switch text[i] {
      case 0x30...0x39 where part < 2 && lengths[part] < 6:
        numbers[part] = 10 * numbers[part] + UInt32(text[i] - 0x30)
        lengths[part] += 1
      case 0x09...0x0D, 0x20, 0x2D...0x2F:  // white space, a dash, a point or a slash
        if part < 2, lengths[part] > 0 { part += 1 }
      default: throw .date
      }
    }
    let (first, second) = (numbers[0], numbers[1])
    let (year, month): (UInt32, UInt32) =
      switch (lengths[0], lengths[1]) {
      case (3...4, 0): (2000 + first % 100, first / 100)
      case (6, 0): (first % 10000, first / 10000)
      case (1...2, 2): (2000 + second, first)
      case (1...2, 4): (second, first)
      case (4, 1...2): (first, second)
      default: (0, 0)
      }
    guard year >= 2000, year < 2100, month >= 1, month <= 12 else { throw .date }
    return (year, month)
  }
}
