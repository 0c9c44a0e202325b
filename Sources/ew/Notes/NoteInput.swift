import Glibc

/// The text of a note, and a sealed note, as people type, paste and save them.
enum NoteInput {
  /// Far more than a note takes, however it is spaced or encoded.
  private static let maxBytes = 8192

  /// Reads a note's text from the terminal or standard input, never from an argument, since it is
  /// secret. On a terminal the user may try again after an error.
  static func text(in session: VaultSession) throws -> Note {
    guard File.standardInput.isTerminal else {
      var text = try utf8(in: .standardInput)[...]
      if text.last == 0x0A { text = text.dropLast(text.suffix(2) == [0x0D, 0x0A] ? 2 : 1) }
      return try note(Array(text))
    }
    while true {
      let text = try Prompt("Note:").lines(upTo: maxBytes, seconds: session.idleSeconds)
      do { return try note(text) } catch let problem as any Complaint { problem.tell() }
    }
  }

  /// From the command's file, or else standard input.
  static func sealed(in session: VaultSession) throws -> SealedNote {
    let path = session.arguments.operands.first.flatMap { $0 == "-" ? nil : $0 }
    if let path, access(path.cString, F_OK) != 0, (try? SealedNote(pasted: path.text)) != nil {
      throw Problem(
        "a note cannot be an argument, because a shell may change it",
        advice: "Run 'ew note open' without it, and paste it when asked.")
    }
    let file = try path.map { try File($0, flags: O_RDONLY) } ?? .standardInput
    guard path == nil, file.isTerminal else {
      return try SealedNote(pasted: Word(utf8(in: file)).text)
    }
    let text = try Prompt("Paste the note (Ctrl-D if it is cut short):").pasted(
      upTo: maxBytes, seconds: session.idleSeconds, isWhole: isLongEnough)
    return try SealedNote(pasted: Word(text).text)
  }

  private static func note(_ utf8: [UInt8]) throws -> Note {
    guard !utf8.isEmpty else { throw Problem("the note is empty") }
    return try Note(Word(utf8).text)
  }

  /// Whether there is no point in waiting for more of it.
  private static func isLongEnough(_ text: [UInt8]) -> Bool {
    do { _ = try SealedNote(pasted: Word(text).text) } catch {
      return !(EWalletError.noteCutShort ~= error)
    }
    return true
  }

  /// Reads a text file as UTF-8, and drops any byte-order mark. UTF-16 with such a mark is
  /// converted, since that is what Windows saves as "Unicode".
  static func utf8(in file: File) throws -> [UInt8] {
    let bytes = try file.read(upTo: maxBytes + 1)
    guard bytes.count <= maxBytes else { throw Problem("\(file.name) is far too long") }
    let text: String?
    if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF]) {
      let high = bytes[0] == 0xFF ? 1 : 0
      let units = stride(from: 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[$0 + high]) << 8 | UInt16(bytes[$0 + 1 - high])
      }
      text = bytes.count.isMultiple(of: 2) ? String(validating: units, as: UTF16.self) : nil
    } else {
      text = String(validating: bytes, as: UTF8.self)
    }
    guard let scalars = text?.unicodeScalars, !scalars.contains("\0") else {
      throw Problem("\(file.name) is not UTF-8 text", advice: "Save it as UTF-8.")
    }
    return Array(String(scalars.dropFirst(scalars.first == "\u{FEFF}" ? 1 : 0)).utf8)
  }
}
