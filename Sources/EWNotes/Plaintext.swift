import EWBase
import EWCrypto

/// A text as 144 packed septets, in a `Buffer`. No branch or address depends on its characters.
public struct Plaintext {
  public typealias Buffer = Bytes<126>
  /// Two bytes of UTF-8 for each septet, and a final 0.
  public typealias TextBuffer = Bytes<289>

  private static var septets: Int { 144 }

  let bytes: Region<UInt8>

  public init(in zeros: Region<UInt8>) { bytes = zeros }

  /// Packs a UTF-8 text. Only its length in bytes, and whether it is accepted, become public. A
  /// character outside the alphabet is reported in preference to a text that is too long.
  @inline(never)
  public func read(_ text: Region<UInt8>, findings: inout Findings) throws(Failure) {
    var characters = try Characters(text, dropsBlanks: false)
    // Starting with ESC everywhere gives both the padding and each extension's first septet.
    var septets = Bytes<144>(repeating: UInt8(Alphabet.escape))
    var (foreign, excess, count) = (Slot(), Slot(), UInt32(0))
    while let slot = characters.next() {
      let ((code, exists), isFilled) = (Alphabet.code(of: slot.point), slot.isFilled)
      count &+= isFilled.pick(1 &+ code &>> 7, else: 0)
      foreign.takeFirst(slot, if: ~exists)
      excess.takeFirst(slot, if: Mask(UInt32(Self.septets), isBelow: count))
      for i in septets.indices {
        let isHere = isFilled & Mask(count, equals: UInt32(i + 1))
        septets[i] = UInt8(truncatingIfNeeded: isHere.pick(code & 0x7F, else: UInt32(septets[i])))
      }
    }
    (findings.count, findings.fault) = (count, foreign)
    if foreign.isFilled.reveal() { throw .alphabet }
    findings.fault = excess
    if excess.isFilled.reveal() { throw .noteTooLong }

    for bit in 0..<7 * Self.septets {
      bytes[bit / 8] |= (septets[bit / 7] &>> UInt8(bit % 7) & 1) &<< UInt8(bit % 8)
    }
  }

  /// Writes UTF-8 to a `TextBuffer` of zeros, and returns its length, which becomes public.
  @inline(never)
  public func write(to text: Region<UInt8>) throws(Failure) -> Int {
    var (length, escapes, isMalformed) = (UInt32(0), UInt32(0), Mask.no)
    for i in 0..<Self.septets {
      let septet = septet(at: i)
      let isCharacter = ~Mask(septet, equals: Alphabet.escape)
      // After two or more ESCs the code is out of range, so no character is found.
      let (point, exists) = Alphabet.point(of: escapes &* Alphabet.extended | septet)
      isMalformed = isMalformed | isCharacter & ~exists
      escapes = isCharacter.pick(0, else: escapes &+ 1)

      let character = utf8(point)
      // `length` is secret, so every place that the character could start at is written.
      var rest: UInt32 = 0
      for place in 0..<2 * (i + 1) {
        rest = Mask(length, equals: UInt32(place)).pick(character.bytes, else: rest &>> 8)
        text[place] |= UInt8(truncatingIfNeeded: rest)
      }
      length &+= isCharacter.pick(character.count, else: 0)
    }
    if isMalformed.reveal() { throw .alphabet }
    var halves: Bytes<2> = [
      UInt8(truncatingIfNeeded: length), UInt8(truncatingIfNeeded: length &>> 8),
    ]
    publish(&halves)
    return Int(halves[0]) | Int(halves[1]) &<< 8
  }

  private func septet(at index: Int) -> UInt32 {
    let (first, last) = (7 * index / 8, (7 * index + 6) / 8)
    return (UInt32(bytes[first]) | UInt32(bytes[last]) &<< 8) &>> UInt32(7 * index % 8) & 0x7F
  }
}
