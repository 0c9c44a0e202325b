import Glibc

/// Nobody has typed for so long that the vault must be locked.
package struct Idle: Error {
  package init() {}
}

/// Ctrl-D at a question, or a terminal that has gone.
package struct EndOfInput: Error {
  package init() {}
}

/// One question on the terminal. It can be waited for, or polled between blocks of sound.
package final class Prompt {
  /// The keyboard, also when standard input is a pipe. Nil in a script that has no terminal.
  package static let keyboard: File? =
    File.standardInput.isTerminal ? .standardInput : try? File("/dev/tty", flags: O_RDWR)

  private let keyboard: File
  private let isHidden: Bool
  private var settings = termios()
  private var isAnswered = false

  /// With `isWeighty`, anything typed before the question appeared is discarded, so that it cannot
  /// be taken for the answer.
  package init(_ question: String, isHidden: Bool = false, isWeighty: Bool = false) throws {
    guard let keyboard = Self.keyboard else {
      throw Problem("there is no terminal on which to ask '\(question)'")
    }
    (self.keyboard, self.isHidden) = (keyboard, isHidden)
    tcgetattr(keyboard.descriptor, &settings)
    var asking = settings
    asking.c_lflag = isHidden ? asking.c_lflag & ~tcflag_t(ECHO) : asking.c_lflag | tcflag_t(ECHO)
    tcsetattr(keyboard.descriptor, isWeighty ? TCSAFLUSH : TCSANOW, &asking)
    Console.clearStatus()
    show(printable(Array(question.utf8)) + " ")
  }

  deinit {
    // Half a password must not be left for the next program to show.
    tcsetattr(keyboard.descriptor, isAnswered ? TCSANOW : TCSAFLUSH, &settings)
    if isHidden || !isAnswered { show("\n") }
  }

  /// Hides and discards what is typed between the questions that `body` asks. That could be the
  /// rest of a password whose question was withdrawn.
  package static func withoutEcho<Value>(_ body: () throws -> Value) rethrows -> Value {
    var settings = termios()
    guard let descriptor = keyboard?.descriptor, tcgetattr(descriptor, &settings) == 0 else {
      return try body()
    }
    var quiet = settings
    quiet.c_lflag &= ~tcflag_t(ECHO)
    tcsetattr(descriptor, TCSANOW, &quiet)
    defer { tcsetattr(descriptor, TCSAFLUSH, &settings) }
    return try body()
  }

  /// Returns the line without its line ending, or nil until Enter has been pressed.
  package func poll(milliseconds: Int32 = 0) throws -> [UInt8]? {
    guard try isReady(within: milliseconds) else { return nil }
    // A terminal hands over one whole line at a time, of at most this many bytes.
    var line = [UInt8](repeating: 0, count: 4096)
    defer { explicit_bzero(&line, line.count) }
    let count = read(keyboard.descriptor, &line, line.count)
    guard count > 0 else { throw EndOfInput() }
    isAnswered = true
    return Array(line.prefix(count).prefix { $0 != 0x0A && $0 != 0x0D })
  }

  /// Throws `Idle` after `seconds`. Time in suspend counts, so a laptop wakes with the vault
  /// locked.
  package func wait(seconds: Double = .infinity) throws -> [UInt8] {
    let idle = Stopwatch(countsSleep: true)
    while true {
      let line = try poll(milliseconds: 200)
      guard idle.seconds < seconds else { throw Idle() }
      if let line { return line }
    }
  }

  /// Reads a line and any further lines pasted with it, which a shell would otherwise run as
  /// commands.
  package func lines(upTo limit: Int, seconds: Double) throws -> [UInt8] {
    let first = try wait(seconds: seconds)
    let text = try first + [0x0A] + pasted(upTo: limit, seconds: seconds) { _ in true }
    isAnswered = text.last == 0x0A
    return isAnswered ? text.dropLast() : text
  }

  /// Reads text of any number of lines, without waiting for Enter. The text ends at Ctrl-D, or at a
  /// pause if `isWhole` accepts it or its last line is empty.
  package func pasted(upTo limit: Int, seconds: Double, isWhole: ([UInt8]) -> Bool) throws
    -> [UInt8]
  {
    var single = settings
    single.c_lflag &= ~tcflag_t(ICANON)
    withUnsafeMutableBytes(of: &single.c_cc) { ($0[Int(VMIN)], $0[Int(VTIME)]) = (1, 0) }
    tcsetattr(keyboard.descriptor, TCSANOW, &single)
    let (idle, endOfInput, rubOut) = (Stopwatch(countsSleep: true), UInt8(0x04), UInt8(0x7F))
    var text: [UInt8] = []
    while true {
      guard idle.seconds < seconds else { throw Idle() }
      guard try isReady(within: 200) else {
        if isWhole(text) || text.suffix(2) == [0x0A, 0x0A] { return text }
        continue
      }
      switch try keyboard.read(upTo: 1).first {
      // A Ctrl-D that was typed while the terminal was still in canonical mode is read as a zero.
      case nil, endOfInput, 0: return text
      case rubOut: text.removeLast(text.count - (text.lastIndex { $0 & 0xC0 != 0x80 } ?? 0))
      case let byte?: if text.count < limit { text.append(byte) }
      }
    }
  }

  private func isReady(within milliseconds: Int32) throws -> Bool {
    var request = pollfd(fd: keyboard.descriptor, events: Int16(POLLIN), revents: 0)
    let isReady = Glibc.poll(&request, 1, milliseconds) > 0
    try Interruption.check()
    return isReady
  }

  private func show(_ text: String) {
    try? (File.standardError.isTerminal ? .standardError : keyboard).write(Array(text.utf8))
  }
}
