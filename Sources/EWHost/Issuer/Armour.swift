import EWABI
import EWTypes
import Glibc

/// The core's one-line texts, as the files and pasted lines that people hand to a command.
enum Armour: CaseIterable {
  case issuerKey
  case request
  /// The issuer's public key, and then the certificate.
  case certificate
  case pairing

  private static let maxFileBytes = 8192

  /// Without a line's end. The bytes are of this kind, so there are some and they fit.
  func text(_ bytes: [UInt8]) -> String {
    var (text, size) = ([CChar](repeating: 0, count: Int(EW_LINE_MAX_SIZE)), 0)
    let result = ew_line_format(kind, bytes, bytes.count, &text, text.count, &size)
    precondition(result == EW_OK)
    return String(decoding: text.prefix(size - 1).map(UInt8.init), as: UTF8.self)
  }

  /// `word` is a file, `-` for standard input, or the text itself.
  func bytes(from word: Word) throws -> [UInt8] {
    if word.bytes.contains(UInt8(ascii: ":")), access(word.cString, F_OK) != 0,
      ParsedLine(word.bytes).kind != nil
    {
      return try bytes(in: word.bytes, from: "that text")
    }
    let file = word == "-" ? File.standardInput : try File(word, flags: O_RDONLY)
    let content = try file.read(upTo: Self.maxFileBytes + 1)
    guard content.count <= Self.maxFileBytes else { throw foreign(file.name) }
    return try bytes(in: content, from: file.name)
  }

  /// From the command's operand, or else from a path or a line that the person gives.
  func ask(_ session: Session) throws -> [UInt8] {
    if let word = session.arguments.operands.first { return try bytes(from: word) }
    let question = "Name the file with \(noun), or paste its line:"
    return try session.value(nil, or: question, missing: "FILE") {
      guard !$0.isEmpty, $0 != "-" else { throw EndOfInput() }
      return try bytes(from: Word(typedPath: $0))
    }
  }

  /// Replaces the file whole or not at all, and only if it is another of these: never a vault.
  func write(_ bytes: [UInt8], to path: Word) throws {
    let line = Array((text(bytes) + "\n").utf8)
    guard path != "-" else { return try Console.output(line) }
    if let old = try? File(path, flags: O_RDONLY | O_NONBLOCK), old.size ?? 0 > 0,
      ParsedLine(try old.read(upTo: Self.maxFileBytes)).kind == nil
    {
      throw Problem("\(path.quoted) holds something else", advice: "Choose another name.")
    }
    try Destination(path).write { try $0.write(line) }
  }

  fileprivate var kind: UInt32 {
    switch self {
    case .issuerKey: EW_LINE_ISSUER
    case .request: EW_LINE_REQUEST
    case .certificate: EW_LINE_CERTIFICATE
    case .pairing: EW_LINE_PAIRING
    }
  }

  private var noun: String {
    switch self {
    case .issuerKey: "an issuer's key"
    case .request: "a request for a certificate"
    case .certificate: "a certificate"
    case .pairing: "a pairing code"
    }
  }

  private var origin: String {
    switch self {
    case .issuerKey: "'ew issuer key' makes one."
    case .request: "'ew merchant account add' makes one."
    case .certificate: "'ew issuer certify' makes one."
    case .pairing: "'ew contact add' and 'ew contact pair' make one."
    }
  }

  private func foreign(_ source: String) -> Problem {
    Problem("\(source) is not \(noun)", advice: origin)
  }

  private func bytes(in text: [UInt8], from source: String) throws -> [UInt8] {
    let line = ParsedLine(text)
    guard let found = line.kind else { throw foreign(source) }
    guard found == self else {
      throw Problem("\(source) is \(found.noun), not \(noun)", advice: origin)
    }
    guard line.result != EW_ERROR_VERSION else {
      throw Problem("\(source) is from a newer version of ew", advice: "Update ew.")
    }
    guard line.result == EW_OK else {
      throw Problem("\(source) is damaged or cut short", advice: "Copy all of it again.")
    }
    return line.bytes
  }
}

/// What the core makes of a text.
struct ParsedLine {
  let result: Int32
  /// Known even if the rest is damaged.
  let kind: Armour?
  let bytes: [UInt8]

  init(_ text: [UInt8]) {
    var (code, length, room) = (UInt32(0), 0, [UInt8](repeating: 0, count: text.count))
    result = ew_line_parse(
      text.map(CChar.init(truncatingIfNeeded:)), text.count, &code, &room, room.count, &length)
    kind = Armour.allCases.first { $0.kind == code }
    bytes = Array(room.prefix(length))
  }
}

extension PublicKey {
  /// Its first 128 bits, for people to compare.
  var fingerprint: String {
    stride(from: 0, to: 16, by: 2).map { hex(Array(bytes[$0..<$0 + 2])) }.joined(separator: " ")
  }
}
