import Glibc
import Synchronization

/// Data goes to standard output, and messages for the user to standard error.
package enum Console {
  /// Whether standard error is a terminal on which a status line can be redrawn.
  package static let showsStatus =
    File.standardError.isTerminal && getenv("TERM").map { String(cString: $0) } != "dumb"

  private static let statusIsShown = Atomic(false)
  private static let eraseLine = "\r\u{1B}[K"

  package static func output(_ text: String) throws { try output(Array(text.utf8)) }

  package static func output(_ bytes: [UInt8]) throws {
    clearStatus()
    try File.standardOutput.write(bytes)
  }

  package static func say(_ line: String) {
    clearStatus()
    talk(printable(Array(line.utf8)) + "\n")
  }

  /// Replaces the status line. The text is cut to the terminal's width, since a wrapped line could
  /// not be erased.
  package static func showStatus(_ line: @autoclosure () -> String) {
    guard showsStatus else { return }
    var window = winsize()
    _ = ioctl(STDERR_FILENO, UInt(TIOCGWINSZ), &window)
    let width = window.ws_col > 0 ? Int(window.ws_col) : 80
    talk(eraseLine + line().prefix(width - 1))
    statusIsShown.store(true, ordering: .relaxed)
  }

  package static func clearStatus() {
    if statusIsShown.exchange(false, ordering: .relaxed) { talk(eraseLine) }
  }

  /// Runs `body` with standard error discarded, for libraries that print their own warnings.
  package static func muted<Value>(_ body: () -> Value) -> Value {
    guard let void = try? File("/dev/null", flags: O_WRONLY) else { return body() }
    let saved = dup(STDERR_FILENO)
    dup2(void.descriptor, STDERR_FILENO)
    defer {
      dup2(saved, STDERR_FILENO)
      close(saved)
    }
    return body()
  }

  private static func talk(_ text: String) {
    try? File.standardError.write(Array(text.utf8))  // there is nowhere to report a failure
  }
}

/// A progress line that is redrawn at most every 0.1 s, so a shorter job shows nothing.
package struct ProgressLine {
  private var sinceDrawn = Stopwatch()

  package init() {}

  package mutating func update(_ line: @autoclosure () -> String) {
    guard Console.showsStatus, sinceDrawn.seconds >= 0.1 else { return }
    sinceDrawn = Stopwatch()
    Console.showStatus(line())
  }
}
