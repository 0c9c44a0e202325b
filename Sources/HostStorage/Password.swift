import CUTF8Proc
import Glibc

/// A password in Unicode's composed form, so that an accent is the same however it was typed.
package struct Password {
  static let maxBytes = 1024
  package static let minCharacters = 8

  package let secret: Secret

  package init(_ typed: [UInt8]) throws {
    guard typed.count <= Self.maxBytes else {
      throw Problem("the password is longer than \(Self.maxBytes) bytes")
    }
    guard var composed = composed(typed) else {
      throw Problem("the password is not UTF-8", advice: "Type it, or save its file, as UTF-8.")
    }
    secret = Secret(composed)
    explicit_bzero(&composed, composed.count)
  }

  /// Reads one line, and drops its line ending and any byte-order mark. Nothing after the line is
  /// read, so a pipe can carry other input after the password.
  package init(lineOf file: File) throws {
    var line: [UInt8] = []
    line.reserveCapacity(2 * Self.maxBytes)
    defer { explicit_bzero(&line, line.count) }
    while line.count <= Self.maxBytes + 4, let byte = try file.read(upTo: 1).first, byte != 0x0A {
      line.append(byte)
    }
    let start = line.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0
    let text = line.dropFirst(start).dropLast(line.last == 0x0D ? 1 : 0)
    guard !text.isEmpty else { throw Problem("\(file.name) has no password on its first line") }
    try self.init(Array(text))
  }

  package var isEmpty: Bool { secret.count == 0 }

  /// Checks the minimum length, which applies only to a new password.
  package func checkLength() throws {
    let characters = secret.withUnsafeBytes { $0.count { $0 & 0xC0 != 0x80 } }
    guard characters >= Self.minCharacters else {
      throw Problem("a password needs at least \(Self.minCharacters) characters")
    }
  }
}

/// UTF-8 in Unicode's form NFC, or nil if it is not UTF-8.
package func composed(_ text: [UInt8]) -> [UInt8]? {
  var result: UnsafeMutablePointer<UInt8>?
  let options = utf8proc_option_t(UTF8PROC_STABLE.rawValue | UTF8PROC_COMPOSE.rawValue)
  let count = utf8proc_map(text, text.count, &result, options)
  guard count >= 0, let result else { return nil }
  defer {
    explicit_bzero(result, count)
    free(result)
  }
  return Array(UnsafeBufferPointer(start: result, count: count))
}
