import Glibc

enum ExitStatus: Int32 {
  case done = 0
  case nothingHeard = 1
  case badInput = 2
}

/// Why a command stops: what happened, and what to try.
struct Problem: Error {
  let cause: String
  let advice: String?
  let status: ExitStatus
  /// The EW_ERROR_ code, if the core found it.
  var code: Int32?

  init(_ cause: String, advice: String? = nil, status: ExitStatus = .badInput) {
    self.cause = cause
    self.advice = advice
    self.status = status
  }

  /// A failed system call, such as "cannot open 'a.wav': No such file or directory".
  static func system(_ attempt: @autoclosure () -> String, code: Int32 = errno) -> Problem {
    Problem("cannot \(attempt()): \(String(cString: strerror(code)))")
  }
}
