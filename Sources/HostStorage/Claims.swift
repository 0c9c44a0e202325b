import Glibc

/// Tells other programs what this one is working on, through POSIX locks on an empty file. Byte 0
/// stands for the vault, and byte N for payment N. The kernel releases the locks however a program
/// ends.
package final class Claims {
  private let file: File

  /// A program must have only one `Claims` for a file, because closing any descriptor of the file
  /// drops all of that program's locks on it.
  package init(_ path: Word) throws { file = try File(makingPrivate: path) }

  /// Keeps the vault from being replaced.
  package func enter() throws {
    guard try set(F_RDLCK, at: 0) else {
      throw Problem("another program is restoring the vault", advice: "Try again.")
    }
  }

  /// Keeps every other program out.
  package func enterAlone() throws {
    guard try set(F_WRLCK, at: 0) else {
      throw Problem("another program has the vault unlocked", advice: "Quit it, and try again.")
    }
  }

  package func leave() { _ = try? set(F_UNLCK, at: 0, count: 0) }

  /// Claims a payment. Returns false if another program has claimed it.
  package func take(payment id: Int) throws -> Bool { try set(F_WRLCK, at: id) }

  package func releasePayments() { _ = try? set(F_UNLCK, at: 1, count: 0) }

  /// Whether another program has claimed the payment.
  func isTaken(payment id: Int) -> Bool {
    var request = Self.request(F_WRLCK, at: id, count: 1)
    return fcntl(file.descriptor, F_GETLK, &request) == 0 && request.l_type != F_UNLCK
  }

  /// A count of 0 covers every byte from `start` on.
  private func set(_ kind: Int32, at start: Int, count: Int = 1) throws -> Bool {
    var request = Self.request(kind, at: start, count: count)
    if fcntl(file.descriptor, F_SETLK, &request) == 0 { return true }
    guard errno == EAGAIN || errno == EACCES else { throw Problem.system("lock \(file.name)") }
    return false
  }

  private static func request(_ kind: Int32, at start: Int, count: Int) -> flock {
    flock(
      l_type: Int16(kind), l_whence: Int16(SEEK_SET), l_start: off_t(start), l_len: off_t(count),
      l_pid: 0)
  }
}
