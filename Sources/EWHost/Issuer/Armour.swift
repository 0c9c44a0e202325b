import Glibc

/// The one-line texts that pass between an issuer, its merchants and their payers.
///
/// Each is `ewallet-KIND-1:`, and then in hexadecimal its bytes and their CRC-32, high byte first.
enum Armour: String, CaseIterable {
  case issuerKey = "issuer"
  case request
  /// The issuer's public key, and then the certificate.
  case certificate

  private static let start = "ewallet-"
  private static let version = "1"
  private static let maxFileBytes = 8192

  /// Without a line's end.
  func text(_ bytes: [UInt8]) -> String {
    "\(Self.start)\(rawValue)-\(Self.version):" + hex(bytes + Self.check(bytes))
  }

  /// `word` is a file, `-` for standard input, or the text itself.
  func bytes(from word: Word) throws -> [UInt8] {
    let pasted = Self.squeezed(word.bytes)
    if pasted.hasPrefix(Self.start), pasted.contains(":"), access(word.cString, F_OK) != 0 {
      return try bytes(in: pasted, from: "that text")
    }
    let file = word == "-" ? File.standardInput : try File(word, flags: O_RDONLY)
    let content = try file.read(upTo: Self.maxFileBytes + 1)
    guard content.count <= Self.maxFileBytes else { throw foreign(file.name) }
    return try bytes(in: Self.squeezed(content), from: file.name)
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
      !Self.squeezed(try old.read(upTo: 64)).hasPrefix(Self.start)
    {
      throw Problem("\(path.quoted) holds something else", advice: "Choose another name.")
    }
    try Destination(path).write { try $0.write(line) }
  }

  private var noun: String {
    switch self {
    case .issuerKey: "an issuer's key"
    case .request: "a request for a certificate"
    case .certificate: "a certificate"
    }
  }

  private var origin: String {
    switch self {
    case .issuerKey: "'ew issuer key' makes one."
    case .request: "'ew merchant account add' makes one."
    case .certificate: "'ew issuer certify' makes one."
    }
  }

  private func foreign(_ source: String) -> Problem {
    Problem("\(source) is not \(noun)", advice: origin)
  }

  private func bytes(in text: String, from source: String) throws -> [UInt8] {
    guard let kind = Self.allCases.first(where: { text.hasPrefix("\(Self.start)\($0.rawValue)-") })
    else { throw foreign(source) }
    guard kind == self else {
      throw Problem("\(source) is \(kind.noun), not \(noun)", advice: origin)
    }
    let rest = text.dropFirst("\(Self.start)\(rawValue)-".count)
    let version = rest.prefix { $0 != ":" }
    guard version == Self.version || Int(version) == nil else {
      throw Problem("\(source) is from a newer version of ew", advice: "Update ew.")
    }
    let digits = rest.dropFirst(version.count + 1).map(\.hexDigitValue)
    let halves = digits.compactMap { $0.map(UInt8.init) }
    let all = (0..<halves.count / 2).map { halves[2 * $0] << 4 | halves[2 * $0 + 1] }
    let bytes = Array(all.dropLast(4))
    guard version == Self.version, digits.count == 2 * all.count, !bytes.isEmpty,
      all.suffix(4).elementsEqual(Self.check(bytes))
    else {
      throw Problem("\(source) is damaged or cut short", advice: "Copy all of it again.")
    }
    return bytes
  }

  /// Drops what editors and mail add: spaces, line ends, a byte-order mark, the zeros of UTF-16.
  private static func squeezed(_ bytes: [UInt8]) -> String {
    String(decoding: bytes.filter { (0x21...0x7E).contains($0) }, as: UTF8.self).lowercased()
  }

  /// The CRC-32 of zlib. It finds slips in copying; it stops no forger.
  private static func check(_ bytes: [UInt8]) -> [UInt8] {
    var crc = UInt32.max
    for byte in bytes {
      crc ^= UInt32(byte)
      for _ in 0..<8 { crc = crc >> 1 ^ (crc & 1) * 0xEDB8_8320 }
    }
    return withUnsafeBytes(of: (~crc).bigEndian) { Array($0) }
  }
}

/// What a merchant asks an issuer to certify. The issuer chooses the last day.
struct CertificateRequest {
  var identity: Identity

  init(identity: Identity) { self.identity = identity }

  init(bytes: [UInt8]) throws {
    let texts = bytes.dropFirst(32).split(separator: 0, omittingEmptySubsequences: false)
      .map { String(validating: $0, as: UTF8.self) }
    guard texts.count == 3, let name = texts[0], let merchantID = texts[1],
      let terminalID = texts[2]
    else { throw Problem("the request is not well formed") }
    identity = try Identity(
      name: name, merchantID: merchantID, terminalID: terminalID, lastDay: .today,
      key: PublicKey(bytes: Array(bytes.prefix(32))))
  }

  /// The terminal's public key, and then the name and the two ids with a zero between them.
  var bytes: [UInt8] {
    let texts = [identity.name, identity.merchantID, identity.terminalID]
    return identity.key.bytes + texts.joined(separator: "\0").utf8
  }
}

extension PublicKey {
  /// Its first 128 bits, for people to compare.
  var fingerprint: String {
    stride(from: 0, to: 16, by: 2).map { hex(Array(bytes[$0..<$0 + 2])) }.joined(separator: " ")
  }
}
