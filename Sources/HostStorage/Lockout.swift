import Glibc

/// The count of wrong passwords. It has a small file of its own, so that trying a password never
/// writes to the vault, and still works when the disk is full.
package struct Lockout {
  package let path: Word

  package init(path: Word) { self.path = path }

  /// Runs one try of a password. The try is stored as a failure before it is made, so killing the
  /// program gains nothing. It is taken back if `body` fails for another reason than a wrong
  /// password.
  func attempt<Value>(_ body: () throws -> Value) throws -> Value {
    let file = try File(makingPrivate: path)
    // Tries run one at a time. Each counts as a failure until it succeeds, so several at once could
    // lock the vault even with the right password.
    guard lockf(file.descriptor, F_LOCK, 0) == 0 else {
      try Interruption.check()
      throw Problem.system("lock \(path.quoted)")
    }
    let before = try read(file)
    var attempts = before
    let wait = attempts.count(now: UInt64(clamping: Timestamp.now.seconds))
    try write(attempts, to: file)
    if let wait {
      throw Problem(
        "the vault is locked after \(attempts.failures) wrong passwords",
        advice: "Try again in \(Self.duration(wait)).")
    }
    let value: Value
    do { value = try body() } catch  where !(EWalletError.password ~= error) {
      try write(before, to: file)
      throw error
    }
    try write(Attempts(), to: file)
    return value
  }

  /// Clears the count, for a new or restored vault.
  package func reset() throws { try write(Attempts(), to: File(makingPrivate: path)) }

  /// Writes a version, the count and the time. The line is padded to 48 bytes, so that it is
  /// overwritten in place.
  private func write(_ attempts: Attempts, to file: File) throws {
    let text = "1 \(attempts.failures) \(attempts.last)"
    file.seek(to: 0)
    try file.write(Array(text.utf8) + repeatElement(0x20, count: 47 - text.count) + [0x0A])
    try file.sync()
  }

  private func read(_ file: File) throws -> Attempts {
    let words = try file.read(upTo: 48).split { $0 <= 0x20 }
    let numbers = words.compactMap { UInt64(String(decoding: $0, as: UTF8.self)) }
    guard numbers.count == 3, numbers[0] == 1 else { return Attempts() }
    return Attempts(failures: numbers[1], last: numbers[2])
  }

  private static func duration(_ seconds: Int) -> String {
    seconds < 120
      ? counted(seconds, "second")
      : seconds < 7200
        ? counted((seconds + 59) / 60, "minute") : counted((seconds + 3599) / 3600, "hour")
  }
}
