/// A text that fits a sealed note.
public struct Note: Equatable, Sendable {
  /// The most septets in a note. Each of € ^ { } [ ] ~ | \ takes two, and other characters one.
  public static let maxSeptets = Int(EW_NOTE_SEPTETS)

  /// In the SMS alphabet.
  public let text: String
  /// The text's length in 7-bit SMS characters.
  public let septets: Int

  /// - Throws: `alphabet` and `noteTooLong`, which name the character, and `textTooLong`.
  public init(_ text: String) throws {
    var report = ew_note_report.blank
    switch ew_note_count(text, text.utf8.count, &report) {
    case EW_ERROR_ALPHABET:
      throw EWalletError(EW_ERROR_ALPHABET, "\(report.culprit) is not in the SMS alphabet")
    case EW_ERROR_NOTE_TOO_LONG:
      throw EWalletError(
        EW_ERROR_NOTE_TOO_LONG,
        "the note is too long, \(report.count)/\(Self.maxSeptets): \(report.culprit) is the first "
          + "that does not fit")
    case let result: try checked(result)
    }
    self.text = text
    septets = Int(report.count)
  }
}

/// A note that only its receiver can read.
public struct SealedNote: Equatable, Sendable {
  let bytes: [UInt8]

  init(bytes: [UInt8]) { self.bytes = bytes }

  /// Reads a note's `text` as people paste it: with line breaks, spaces, a byte-order mark or
  /// decomposed accents.
  ///
  /// - Throws: `noteCutShort`, `noteExcess`, `noteCharacter`, `noteRange` and `textTooLong`.
  public init(pasted text: String) throws {
    var bytes = [UInt8](repeating: 0, count: Int(EW_NOTE_BYTES))
    var report = ew_note_report.blank
    let result = ew_note_parse(text, text.utf8.count, &bytes, bytes.count, &report)
    let gap = abs(Int(report.count) - Int(EW_NOTE_CHARACTERS))
    let (characters, are) = gap == 1 ? ("1 character", "is") : ("\(gap) characters", "are")
    switch result {
    case EW_ERROR_NOTE_CUT_SHORT:
      throw EWalletError(result, "the note is cut short: \(characters) \(are) missing")
    case EW_ERROR_NOTE_EXCESS: throw EWalletError(result, "the note has \(characters) too many")
    case EW_ERROR_NOTE_CHARACTER:
      throw EWalletError(result, "\(report.culprit) is never part of a sealed note")
    case EW_ERROR_NOTE_RANGE: throw EWalletError(result, "the note is refused: it was altered")
    default: try checked(result)
    }
    self.bytes = bytes
  }

  /// From a message that was heard. Nil if that is something else.
  public init?(payload: [UInt8]) {
    guard let bytes = unwrapped(EW_PAYLOAD_NOTE, from: payload) else { return nil }
    self.bytes = bytes
  }

  /// The 160 characters, for an SMS or any messenger.
  public func text() throws -> String {
    try String(capacity: EW_NOTE_TEXT_MAX_SIZE) { ew_note_format(bytes, bytes.count, $0, $1, $2) }
  }

  /// The message that carries it by sound.
  public func payload() throws -> [UInt8] { try wrapped(EW_PAYLOAD_NOTE, bytes) }
}

extension PublicKey {
  /// A contact's pairing key, from a message that was heard. Nil if that is something else.
  public init?(pairingPayload: [UInt8]) {
    guard let bytes = unwrapped(EW_PAYLOAD_PAIRING, from: pairingPayload) else { return nil }
    try? self.init(bytes: bytes)
  }

  /// The message that carries a pairing key by sound.
  public func pairingPayload() throws -> [UInt8] { try wrapped(EW_PAYLOAD_PAIRING, bytes) }
}

private func wrapped(_ kind: UInt32, _ content: [UInt8]) throws -> [UInt8] {
  try [UInt8](capacity: EW_NOTE_PAYLOAD_MAX_SIZE) {
    ew_note_wrap(kind, content, content.count, $0, $1, $2)
  }
}

private func unwrapped(_ kind: UInt32, from payload: [UInt8]) -> [UInt8]? {
  try? [UInt8](capacity: EW_NOTE_PAYLOAD_MAX_SIZE) {
    ew_note_unwrap(kind, payload, payload.count, $0, $1, $2)
  }
}

extension ew_note_report {
  fileprivate static var blank: Self {
    var report = Self()
    report.size = structSize(Self.self)
    return report
  }

  /// Such as "character 7, 'ê' (U+00EA),". One that could command a terminal is written as \xNN.
  fileprivate var culprit: String {
    let scalar = Unicode.Scalar(code_point) ?? "\u{FFFD}"
    let commands: [Unicode.GeneralCategory] = [.control, .lineSeparator, .paragraphSeparator]
    let isUnsafe =
      commands.contains(scalar.properties.generalCategory) || scalar.properties.isBidiControl
    let escaped = String(scalar).utf8.map { "\\x" + String($0, width: 2, radix: 16) }.joined()
    let number = String(code_point, width: 4, radix: 16).uppercased()
    return "character \(position), '\(isUnsafe ? escaped : String(scalar))' (U+\(number)),"
  }
}
