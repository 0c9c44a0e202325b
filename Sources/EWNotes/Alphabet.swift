import EWCrypto

/// The alphabet of GSM 03.38. Each look-up scans the whole table, so its timing does not reveal the
/// character.
///
/// A character's code is its septet, plus `extended` if ESC goes before that.
enum Alphabet {
  static var escape: UInt32 { 0x1B }
  static var extended: UInt32 { 0x80 }

  static func code(of point: UInt32) -> (code: UInt32, exists: Mask) {
    find(point, keyShift: 0, valueShift: 16)
  }

  static func point(of code: UInt32) -> (point: UInt32, exists: Mask) {
    find(code, keyShift: 16, valueShift: 0)
  }

  @inline(never)
  private static func find(_ key: UInt32, keyShift: UInt32, valueShift: UInt32) -> (UInt32, Mask) {
    var (found, exists) = (UInt32(0), Mask.no)
    for i in 0..<basic.count + extensions.count where i != Int(escape) {
      let entry =
        i < basic.count
        ? UInt32(i) &<< 16 | UInt32(basic[i]) : extended &<< 16 | extensions[i - basic.count]
      let matches = Mask(entry &>> keyShift & 0xFFFF, equals: key)
      (found, exists) = (matches.pick(entry, else: found), exists | matches)
    }
    return (found &>> valueShift & 0xFFFF, exists)
  }

  /// Applies those of NFC's one-to-one replacements that affect the alphabet.
  static func canonical(_ point: UInt32) -> UInt32 {
    var result = point
    for i in twins.indices {
      result = Mask(point, equals: twins[i] &>> 16).pick(twins[i] & 0xFFFF, else: result)
    }
    return result
  }

  /// The character of the alphabet that a letter and a combining accent make, or 0.
  static func composed(_ letter: UInt32, _ accent: UInt32) -> UInt32 {
    var result: UInt32 = 0
    for i in accented.indices {
      let entry = accented[i]
      let matches = Mask(letter, equals: entry &>> 24) & Mask(accent, equals: entry &>> 8 & 0xFFFF)
      result = matches.pick(entry & 0xFF, else: result)
    }
    return result
  }
}

/// Code points by septet. ESC has none.
private let basic: InlineArray<128, UInt16> = [
  0x040, 0x0A3, 0x024, 0x0A5, 0x0E8, 0x0E9, 0x0F9, 0x0EC,
  0x0F2, 0x0C7, 0x00A, 0x0D8, 0x0F8, 0x00D, 0x0C5, 0x0E5,
  0x394, 0x05F, 0x3A6, 0x393, 0x39B, 0x3A9, 0x3A0, 0x3A8,
  0x3A3, 0x398, 0x39E, 0x000, 0x0C6, 0x0E6, 0x0DF, 0x0C9,
  0x020, 0x021, 0x022, 0x023, 0x0A4, 0x025, 0x026, 0x027,
  0x028, 0x029, 0x02A, 0x02B, 0x02C, 0x02D, 0x02E, 0x02F,
  0x030, 0x031, 0x032, 0x033, 0x034, 0x035, 0x036, 0x037,
  0x038, 0x039, 0x03A, 0x03B, 0x03C, 0x03D, 0x03E, 0x03F,
  0x0A1, 0x041, 0x042, 0x043, 0x044, 0x045, 0x046, 0x047,
  0x048, 0x049, 0x04A, 0x04B, 0x04C, 0x04D, 0x04E, 0x04F,
  0x050, 0x051, 0x052, 0x053, 0x054, 0x055, 0x056, 0x057,
  0x058, 0x059, 0x05A, 0x0C4, 0x0D6, 0x0D1, 0x0DC, 0x0A7,
  0x0BF, 0x061, 0x062, 0x063, 0x064, 0x065, 0x066, 0x067,
  0x068, 0x069, 0x06A, 0x06B, 0x06C, 0x06D, 0x06E, 0x06F,
  0x070, 0x071, 0x072, 0x073, 0x074, 0x075, 0x076, 0x077,
  0x078, 0x079, 0x07A, 0x0E4, 0x0F6, 0x0F1, 0x0FC, 0x0E0,
]

// swift-format-ignore: GroupNumericLiterals
/// Each entry has the septet after ESC in its high half, and the code point in its low half.
private let extensions: InlineArray<10, UInt32> = [
  0x0A_000C, 0x14_005E, 0x28_007B, 0x29_007D, 0x2F_005C,
  0x3C_005B, 0x3D_007E, 0x3E_005D, 0x40_007C, 0x65_20AC,
]

// swift-format-ignore: GroupNumericLiterals
/// Each entry has a letter (8 bits), a combining accent (16) and their composed form (8).
private let accented: InlineArray<18, UInt32> = [
  0x65_0300_E8, 0x65_0301_E9, 0x75_0300_F9, 0x69_0300_EC, 0x6F_0300_F2, 0x43_0327_C7,
  0x41_030A_C5, 0x61_030A_E5, 0x45_0301_C9, 0x41_0308_C4, 0x4F_0308_D6, 0x4E_0303_D1,
  0x55_0308_DC, 0x61_0308_E4, 0x6F_0308_F6, 0x6E_0303_F1, 0x75_0308_FC, 0x61_0300_E0,
]

/// A code point, and the one that NFC replaces it with: two tone marks, the Greek question mark,
/// and the Ohm, Kelvin and Angstrom signs.
private let twins: InlineArray<6, UInt32> = [
  0x0340_0300, 0x0341_0301, 0x037E_003B, 0x2126_03A9, 0x212A_004B, 0x212B_00C5,
]
