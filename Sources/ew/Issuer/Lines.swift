import Glibc

/// Reads and writes keys, requests, certificates and the like, as files or pasted lines.
extension Line.Kind {
  /// 512 KiB. The longest line is a full revocation list: 2,000 keys of 32 bytes take 256,000 bytes
  /// as hexadecimal in UTF-16, and more when wrapped.
  private static let maxFileBytes = 1 << 19

  /// The line, without a newline.
  func text(_ bytes: [UInt8]) throws -> String { try Line(self, bytes: bytes).description }

  /// `word` is a file, `-` for standard input, or the text itself.
  func bytes(from word: Word) throws -> [UInt8] {
    if word.bytes.contains(UInt8(ascii: ":")), access(word.cString, F_OK) != 0,
      Self(of: word.bytes) != nil
    {
      return try bytes(in: word.bytes, from: "that text")
    }
    let file = word == "-" ? File.standardInput : try File(word, flags: O_RDONLY)
    let content = try file.read(upTo: Self.maxFileBytes + 1)
    guard content.count <= Self.maxFileBytes else { throw foreign(file.name) }
    return try bytes(in: content, from: file.name)
  }

  /// From the command's operand, or else from a path or a line that the person gives.
  func ask(_ session: VaultSession) throws -> [UInt8] {
    if let word = session.arguments.operands.first { return try bytes(from: word) }
    let question = "Name the file with \(noun), or paste its line:"
    return try session.value(nil, or: question, missing: "FILE") {
      guard !$0.isEmpty, $0 != "-" else { throw EndOfInput() }
      return try bytes(from: Word(typedPath: $0))
    }
  }

  /// Writes the line atomically. An existing file is replaced only if it holds such a line, so a
  /// vault is never overwritten.
  func write(_ bytes: [UInt8], to path: Word) throws {
    let line = Array((try text(bytes) + "\n").utf8)
    guard path != "-" else { return try Console.output(line) }
    if let old = try? File(path, flags: O_RDONLY | O_NONBLOCK), old.size ?? 0 > 0,
      Self(of: try old.read(upTo: Self.maxFileBytes)) == nil
    {
      throw Problem("\(path.quoted) holds something else", advice: "Choose another name.")
    }
    try Destination(path).write { try $0.write(line) }
  }

  private var noun: String {
    switch self {
    case .issuerKey: "a certificate issuer's key"
    case .request: "a request for a certificate"
    case .certificate: "a certificate"
    case .pairing: "a pairing code"
    case .token: "a token"
    case .revocations: "a revocation list"
    }
  }

  private var origin: String {
    switch self {
    case .issuerKey: "'ew issuer key' makes one."
    case .request: "'ew merchant account add' makes one."
    case .certificate: "'ew issuer certify' makes one."
    case .pairing: "'ew contact add' and 'ew contact pair' make one."
    case .token: "Your bank makes one."
    case .revocations: "'ew issuer revoke' makes one."
    }
  }

  private func foreign(_ source: String) -> Problem {
    Problem("\(source) is not \(noun)", advice: origin)
  }

  private func bytes(in text: [UInt8], from source: String) throws -> [UInt8] {
    guard let found = Self(of: text) else { throw foreign(source) }
    guard found == self else {
      throw Problem("\(source) is \(found.noun), not \(noun)", advice: origin)
    }
    do { return try Line(parsing: text).bytes } catch EWalletError.version {
      throw Problem("\(source) is from a newer version of ew", advice: "Update ew.")
    } catch {
      throw Problem("\(source) is damaged or cut short", advice: "Copy all of it again.")
    }
  }
}

extension PublicKey {
  /// The key's first 128 bits, for people to compare.
  var fingerprint: String {
    stride(from: 0, to: 16, by: 2).map { hex(Array(bytes[$0..<$0 + 2])) }.joined(separator: " ")
  }
}
