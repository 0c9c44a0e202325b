import EWABI
import EWTypes
import Glibc

struct WrongPassword: Error {}

/// The count of wrong passwords. It has a small file of its own, so that trying a password never
/// writes to the vault, and still works when the disk is full.
struct Lockout {
  let path: Word

  /// Runs one try of a password, which returns a result of the C interface. `explain` throws for
  /// any other error than a wrong password; those do not count.
  func attempt(_ body: () throws -> Int32, explaining explain: (Int32) throws -> Void) throws {
    let file = try File(makingPrivate: path)
    // One try at a time, or several right ones at once would look like a row of wrong ones.
    guard lockf(file.descriptor, F_LOCK, 0) == 0 else {
      try Interruption.check()
      throw Problem.system("lock \(path.quoted)")
    }
    let before = try read(file)
    var (attempts, wait) = (before, UInt32(0))
    let verdict = ew_vault_attempt(&attempts, UInt64(clamping: Moment.now.seconds), &wait)
    try write(attempts, to: file)
    guard verdict == EW_OK else {
      throw Problem(
        "the vault is locked after \(attempts.failures) wrong passwords",
        advice: "Try again in \(Self.duration(Int(wait))).")
    }
    let result = try body()
    guard result != EW_ERROR_PASSWORD else { throw WrongPassword() }
    try write(result == EW_OK ? ew_attempts() : before, to: file)
    try explain(result)
  }

  /// For a new or restored vault.
  func reset() throws { try write(ew_attempts(), to: File(makingPrivate: path)) }

  /// A version, the count and the time, as text of one length so that it is overwritten in place.
  private func write(_ attempts: ew_attempts, to file: File) throws {
    let text = "1 \(attempts.failures) \(attempts.last)"
    file.seek(to: 0)
    try file.write(Array(text.utf8) + repeatElement(0x20, count: 47 - text.count) + [0x0A])
    try file.sync()
  }

  private func read(_ file: File) throws -> ew_attempts {
    let words = try file.read(upTo: 48).split { $0 <= 0x20 }
    let numbers = words.compactMap { UInt64(String(decoding: $0, as: UTF8.self)) }
    guard numbers.count == 3, numbers[0] == 1 else { return ew_attempts() }
    return ew_attempts(failures: numbers[1], last: numbers[2])
  }

  private static func duration(_ seconds: Int) -> String {
    seconds < 120
      ? counted(seconds, "second")
      : seconds < 7200
        ? counted((seconds + 59) / 60, "minute") : counted((seconds + 3599) / 3600, "hour")
  }
}
