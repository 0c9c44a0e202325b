import EWBase
import EWExchange
import EWPayment

/// Text that is safe to show and to store, made from whatever bytes an acquirer sent. In memory it
/// ends in a 0, as a C string does.
public struct Phrase {
  private static var space: UInt8 { UInt8(ascii: " ") }
  private static var star: UInt8 { UInt8(ascii: "*") }
  private static var ellipsis: Region<UInt8> { Region(text: "...") }

  private let buffer: Region<UInt8>
  private var count = 0
  private var isCut = false

  /// `buffer` must be zero, and its last byte stays so.
  init(in buffer: Region<UInt8>) { self.buffer = buffer }

  public var bytes: Region<UInt8> { buffer.prefix(count) }

  /// The text, if it is ASCII and has from `least` to `most` bytes.
  @inline(never)
  func code(of least: Int, to most: Int) -> Region<UInt8>? {
    for i in 0..<count where buffer[i] >= 0x80 { return nil }
    return count >= least && count <= most ? bytes : nil
  }

  mutating func clear() {
    buffer.fill(with: 0)
    (count, isCut) = (0, false)
  }

  mutating func append(_ words: StaticString) { append(clean: Region(text: words)) }

  /// Appends untrusted text. Each run of spaces, control characters and broken UTF-8 becomes one
  /// space. A gateway may quote the card, so the card's number is masked and its security code is
  /// replaced with stars.
  ///
  /// The security code is left alone when it is part of a longer number, where it occurs by chance
  /// and stars would reveal it. With `isCode`, adjacent letters count like digits, so an
  /// authorisation code such as "A737B2" is left alone too.
  @inline(never)
  mutating func append(_ raw: Region<UInt8>, hiding card: Card?, isCode: Bool = false) {
    func joins(_ byte: UInt8) -> Bool { Self.isDigit(byte) || isCode && Self.isLetter(byte) }
    let (number, code) = (card?.number ?? Digits(), card?.securityCode ?? Digits())
    var rest = Self.afterBlanks(raw)
    var isJoined = false
    while rest.count > 0, !isCut {
      var length = Self.match(number, startOf: rest)
      // A "%" right before the card's number or code could be misread as a URL escape, which would
      // consume their first two digits and leave them unmasked.
      let afterMark = rest.dropFirst(1)
      let isMark =
        Self.match(number, startOf: afterMark) > 0
        || Self.isCode(code, startOf: afterMark, unlessBefore: joins)
      let escape = isMark ? 0 : Self.escapeLength(rest)
      if length > 0, let label = card?.label {
        for i in 0..<number.count { append(label.masked[i]) }
        // On a card's stripe, the expiry and the security code follow a "=" or a "D".
        while length < rest.count,
          Self.isDigit(rest[length]) || rest[length] == 0x3D || rest[length] == 0x44
        {
          append(Self.isDigit(rest[length]) ? Self.star : rest[length])
          length += 1
        }
      } else if !isJoined, Self.isCode(code, startOf: rest, unlessBefore: joins) {
        length = code.count
        for _ in 0..<length { append(Self.star) }
      } else {
        length = max(Self.characterLength(rest), escape)
        append(clean: rest.prefix(length))
      }
      isJoined = escape == 0 && joins(rest[length - 1])
      let next = Self.afterBlanks(rest.dropFirst(length))
      if next.count > 0, next.count < rest.count - length {
        append(Self.space)
        isJoined = false
      }
      rest = next
    }
  }

  mutating func append(clean text: Region<UInt8>) {
    for i in text.indices { append(text[i]) }
  }

  /// Text that does not fit is cut at a character boundary, and ends in "...".
  @inline(never)
  private mutating func append(_ byte: UInt8) {
    guard !isCut else { return }
    guard count == buffer.count - 1 else {
      buffer[count] = byte
      count += 1
      return
    }
    count -= Self.ellipsis.count
    while buffer[count] & 0xC0 == 0x80 { count -= 1 }
    buffer.dropFirst(count).fill(with: 0)
    append(clean: Self.ellipsis)
    isCut = true
  }

  /// The bytes in the first character, or 0 if that is a space or cannot be shown.
  private static func characterLength(_ text: Region<UInt8>) -> Int {
    let length = max((~text[0]).leadingZeroBitCount, 1)
    return text[0] != space && isPrintable(text.prefix(length)) ? length : 0
  }

  @inline(never)
  private static func afterBlanks(_ text: Region<UInt8>) -> Region<UInt8> {
    var rest = text
    while rest.count > 0, characterLength(rest) == 0 { rest = rest.dropFirst(1) }
    return rest
  }

  private static func isDigit(_ byte: UInt8) -> Bool { byte &- UInt8(ascii: "0") < 10 }

  private static func isLetter(_ byte: UInt8) -> Bool { (byte | 0x20) &- UInt8(ascii: "a") < 26 }

  /// The length of a URL or JSON escape of a space or punctuation, such as %20 or \u0022, at the
  /// start of `text`. Otherwise 0. An escape's digits do not belong to a number next to it.
  @inline(never)
  private static func escapeLength(_ text: Region<UInt8>) -> Int {
    let isJSON = text.count >= 6 && text.number(at: 0, width: 4) == 0x3030_755C  // \u00
    let length = isJSON ? 6 : text.count >= 3 && text[0] == UInt8(ascii: "%") ? 3 : 0
    guard length > 0 else { return 0 }
    let (high, low) = (text[length - 2], text[length - 1])
    let isMark = high == UInt8(ascii: "2") ? isDigit(low) || isLetter(low) : isLetter(low)
    return isDigit(high) && isMark ? length : 0
  }

  /// The length of the card's number at the start of `text`, or 0 if it is not there. Its digits
  /// may be separated by anything except letters and other digits, such as spaces, dashes or dots.
  private static func match(_ number: Digits<19>, startOf text: Region<UInt8>) -> Int {
    var (found, i) = (0, 0)
    while i < text.count, number.count > 0 {
      if text[i] == number.character(found) {
        found += 1
        if found == number.count { return i + 1 }
      } else if found == 0 || isDigit(text[i]) || isLetter(text[i]) {
        break
      }
      i += max(escapeLength(text.dropFirst(i)), 1)
    }
    return 0
  }

  /// Whether `text` starts with the security code on its own. An amount such as "737.00" does not
  /// count, because stars in a known amount would reveal the code.
  private static func isCode(
    _ code: Digits<4>, startOf text: Region<UInt8>, unlessBefore joins: (UInt8) -> Bool
  ) -> Bool {
    guard code.count > 0, text.count >= code.count else { return false }
    for i in 0..<code.count where text[i] != code.character(i) { return false }
    let after = text.dropFirst(code.count)
    let isAmount = after.count > 1 && after[0] == UInt8(ascii: ".") && isDigit(after[1])
    return after.count == 0 || !(joins(after[0]) || isAmount)
  }
}
