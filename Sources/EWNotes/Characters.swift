import EWBase
import EWCrypto

/// A character and its position, or an empty slot. It is an optional that needs no branch.
public struct Slot {
  public var point: UInt32 = 0
  /// Counts the input's code points from 1, including dropped ones. It is 0 in an empty slot.
  public var position: UInt32 = 0

  var isFilled: Mask { ~Mask(position, equals: 0) }

  mutating func take(_ other: Slot, if condition: Mask) {
    point = condition.pick(other.point, else: point)
    position = condition.pick(other.position, else: position)
  }

  /// Keeps the first character for which the condition holds.
  mutating func takeFirst(_ other: Slot, if condition: Mask) {
    take(other, if: condition & ~isFilled)
  }
}

/// What reading a text or a pasted note found, whether or not it was accepted.
public struct Findings {
  public var count: UInt32 = 0
  public var fault = Slot()

  public init() {}
}

/// Decodes UTF-8 and composes accents in constant time. It yields one slot for each byte and one at
/// the end, some of them empty, so its steps depend only on the number of bytes. An accent that
/// composes to nothing in the alphabet stays a character of its own.
struct Characters {
  static var maxBytes: Int { 65535 }

  private let text: Region<UInt8>
  private let dropsBlanks: Bool
  private var index = 0
  private var position: UInt32 = 0
  /// How many more bytes belong to the last character.
  private var trailing: UInt32 = 0
  /// Held back, in case an accent follows.
  private var held = Slot()

  init(_ text: Region<UInt8>, dropsBlanks: Bool) throws(Failure) {
    guard text.count <= Self.maxBytes else { throw .textTooLong }
    (self.text, self.dropsBlanks) = (text, dropsBlanks)
  }

  @inline(never)
  mutating func next() -> Slot? {
    defer { index += 1 }
    guard index < text.count else { return index == text.count ? held : nil }

    let (raw, length) = decode()
    let starts = Mask(trailing, equals: 0)
    trailing = starts.pick(length, else: trailing) &- 1
    position &+= starts.count
    let arrives = starts & ~isDropped(raw)
    let point = Alphabet.canonical(raw)
    let composed = Alphabet.composed(held.point, point)
    let stays = Mask(composed, equals: 0)

    var released = Slot()
    released.take(held, if: arrives & stays)
    held.take(Slot(point: point, position: position), if: arrives & stays)
    held.point = (arrives & ~stays).pick(composed, else: held.point)
    return released
  }

  private func isDropped(_ point: UInt32) -> Mask {
    guard dropsBlanks else { return Mask(point, equals: 0xFEFF) & Mask(position, equals: 1) }
    var isBlank = Mask.no
    for i in blanks.indices {
      isBlank = isBlank | Mask(point, from: blanks[i] &>> 16, to: blanks[i] & 0xFFFF)
    }
    return isBlank
  }

  /// The character that would start at `index`. A byte that starts none reads as U+FFFD.
  private func decode() -> (point: UInt32, length: UInt32) {
    let first = UInt32(text[index])
    var (point, length) = (Mask(first, isBelow: 0x80).pick(first, else: 0xFFFD), UInt32(1))
    var (tail, isBroken) = (UInt32(0), Mask.no)
    for extra in 1..<min(4, text.count - index) {
      let (byte, count) = (UInt32(text[index + extra]), UInt32(extra))
      isBroken = isBroken | ~Mask(byte & 0xC0, equals: 0x80)
      tail = tail &<< 6 | byte & 0x3F
      // The first byte has a 1 for each byte of the character, and then a 0.
      let head = first ^ (0xFF80 &>> count & 0xFF)
      let value = head &<< (6 &* count) | tail
      let lowest: UInt32 = extra == 1 ? 0x80 : extra == 2 ? 0x800 : 0x10000
      // The second term excludes the surrogates, U+D800 to U+DFFF.
      let isScalar = Mask(value, from: lowest, to: 0x10FFFF) & ~Mask(value &>> 11, equals: 0x1B)
      let fits = Mask(head, isBelow: 0x40 &>> count) & isScalar & ~isBroken
      (point, length) = (fits.pick(value, else: point), fits.pick(count &+ 1, else: length))
    }
    return (point, length)
  }
}

/// A code point below U+10000 as UTF-8, with its first byte lowest.
func utf8(_ point: UInt32) -> (bytes: UInt32, count: UInt32) {
  let (isLong, isLonger) = (Mask(0x7F, isBelow: point), Mask(0x7FF, isBelow: point))
  let two = 0x80C0 | point &>> 6 | (point & 0x3F) &<< 8
  let three = 0x8080E0 | point &>> 12 | (point &>> 6 & 0x3F) &<< 8 | (point & 0x3F) &<< 16
  let bytes = isLonger.pick(three, else: isLong.pick(two, else: point))
  return (bytes, 1 &+ isLong.count &+ isLonger.count)
}

/// Ranges of spaces, line breaks and invisible marks that pasting may add. Each entry has the first
/// code point in its high half, and the last in its low half.
private let blanks: InlineArray<11, UInt32> = [
  0x0009_000D, 0x0020_0020, 0x0085_0085, 0x00A0_00A0, 0x00AD_00AD, 0x2000_200F, 0x2028_202F,
  0x205F_2060, 0x2066_2069, 0x3000_3000, 0xFEFF_FEFF,
]
