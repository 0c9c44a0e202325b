import EWABI
import EWTypes

/// A text that fits a note.
struct NoteText {
  let characters: [CChar]
  let septets: Int

  init(_ utf8: [UInt8]) throws {
    characters = utf8.map(CChar.init(truncatingIfNeeded:))
    var report = ew_note_report.blank
    switch ew_note_count(characters, characters.count, &report) {
    case EW_ERROR_ALPHABET:
      throw Problem(
        "\(report.culprit) is not in the SMS alphabet", advice: "Write the note without it.")
    case EW_ERROR_NOTE_TOO_LONG:
      throw Problem(
        "the note is too long, \(report.count)/\(EW_NOTE_SEPTETS): \(report.culprit) is the first "
          + "that does not fit", advice: "Shorten it. Each of € ^ { } [ ] ~ | \\ counts as two.")
    case let result: try checked(result)
    }
    septets = Int(report.count)
    guard septets > 0 else { throw Problem("the note is empty") }
  }

  /// Such as 37/144.
  var count: String { "\(septets)/\(EW_NOTE_SEPTETS)" }
}

/// A note that only its receiver can read.
struct SealedNote: Equatable {
  let bytes: [UInt8]

  init(bytes: [UInt8]) { self.bytes = bytes }

  init(pasted text: [UInt8]) throws {
    let (result, report, bytes) = Self.parse(text)
    let (count, again) = (Int(report.count), "Copy the whole note, and nothing else.")
    switch result {
    case EW_ERROR_NOTE_CUT_SHORT:
      let missing = Int(EW_NOTE_CHARACTERS) - count
      throw Problem(
        "the note is cut short: \(counted(missing, "character")) \(missing == 1 ? "is" : "are") "
          + "missing", advice: again)
    case EW_ERROR_NOTE_EXCESS:
      let excess = counted(count - Int(EW_NOTE_CHARACTERS), "character")
      throw Problem("the note has \(excess) too many", advice: again)
    case EW_ERROR_NOTE_CHARACTER:
      throw Problem("\(report.culprit) is never part of a sealed note", advice: again)
    case EW_ERROR_NOTE_RANGE:
      throw Problem("the note is refused: it was altered", advice: again, status: .nothingHeard)
    default: try checked(result)
    }
    self.bytes = bytes
  }

  /// Whether there is no point in waiting for more of it.
  static func isLongEnough(_ text: [UInt8]) -> Bool {
    parse(text).result != EW_ERROR_NOTE_CUT_SHORT
  }

  /// The 160 characters.
  func text() throws -> String {
    try coreText(capacity: EW_NOTE_TEXT_MAX_SIZE) { ew_note_format(bytes, bytes.count, $0, $1, $2) }
  }

  private static func parse(_ text: [UInt8])
    -> (result: Int32, report: ew_note_report, bytes: [UInt8])
  {
    var (bytes, report) = ([UInt8](repeating: 0, count: Int(EW_NOTE_BYTES)), ew_note_report.blank)
    let result = ew_note_parse(
      text.map(CChar.init(truncatingIfNeeded:)), text.count, &bytes, bytes.count, &report)
    return (result, report, bytes)
  }
}

/// The chains of keys that two contacts share. Sealing and opening move them on.
struct Chains {
  private(set) var bytes: [UInt8]

  init(bytes: [UInt8]) { self.bytes = bytes }

  init(own: SecretKey, other: PublicKey) throws {
    var key = other.raw
    bytes = try withExtendedLifetime(own) {
      try coreBytes(capacity: EW_CONTACT_MAX_SIZE) {
        ew_contact_pair(own.pointer, &key, $0, $1, $2)
      }
    }
  }

  func fingerprint() throws -> String {
    try coreText(capacity: EW_FINGERPRINT_MAX_SIZE) {
      ew_contact_fingerprint(bytes, bytes.count, $0, $1, $2)
    }
  }

  mutating func seal(_ text: NoteText) throws -> SealedNote {
    let note = try coreBytes(capacity: EW_NOTE_BYTES) {
      ew_note_seal(&bytes, bytes.count, text.characters, text.characters.count, $0, $1, $2)
    }
    return SealedNote(bytes: note)
  }

  /// Nil if no key fits.
  mutating func open(_ note: SealedNote) throws -> String? {
    do {
      return try coreText(capacity: EW_NOTE_TEXT_MAX_SIZE) {
        ew_note_open(&bytes, bytes.count, note.bytes, note.bytes.count, $0, $1, $2)
      }
    } catch let problem as Problem where problem.code == EW_ERROR_NOTE_REFUSED {
      return nil
    }
  }
}

/// `content` as the payload of a frame. `kind` is an EW_PAYLOAD_ number.
func wrapped(_ kind: UInt32, _ content: [UInt8]) throws -> [UInt8] {
  try coreBytes(capacity: EW_NOTE_PAYLOAD_MAX_SIZE) {
    ew_note_wrap(kind, content, content.count, $0, $1, $2)
  }
}

/// Nil if the payload is something else.
func unwrapped(_ kind: UInt32, from payload: [UInt8]) -> [UInt8]? {
  try? coreBytes(capacity: EW_NOTE_PAYLOAD_MAX_SIZE) {
    ew_note_unwrap(kind, payload, payload.count, $0, $1, $2)
  }
}

private typealias Filler<Element> = (UnsafeMutablePointer<Element>, Int, UnsafeMutablePointer<Int>)
  -> Int32

private func filled<Element: FixedWidthInteger>(_ capacity: Int32, by fill: Filler<Element>) throws
  -> [Element]
{
  var (room, length) = ([Element](repeating: 0, count: Int(capacity)), 0)
  try checked(fill(&room, Int(capacity), &length))
  return Array(room.prefix(length))
}

private func coreBytes(capacity: Int32, _ fill: Filler<UInt8>) throws -> [UInt8] {
  try filled(capacity, by: fill)
}

private func coreText(capacity: Int32, _ fill: Filler<CChar>) throws -> String {
  String(
    decoding: try filled(capacity, by: fill).dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
}

extension ew_note_report {
  fileprivate static var blank: Self {
    var report = Self()
    report.size = structSize(Self.self)
    return report
  }

  /// Such as "character 7, 'ê' (U+00EA),".
  fileprivate var culprit: String {
    let digits = String(code_point, radix: 16, uppercase: true)
    let shown = printable(Array(String(Unicode.Scalar(code_point) ?? "\u{FFFD}").utf8))
    let zeros = String(repeating: "0", count: max(0, 4 - digits.count))
    return "character \(position), '\(shown)' (U+\(zeros)\(digits)),"
  }
}
