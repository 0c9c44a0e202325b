import EWallet
import Glibc

package enum ExitStatus: Int32, Sendable {
  case done = 0
  case nothingHeard = 1
  case badInput = 2
}

/// An error to show to the user: what happened, and what to try.
package protocol Complaint: Error {
  var cause: String { get }
  var advice: String? { get }
  var status: ExitStatus { get }
}

extension Complaint {
  /// Prints the error without ending the program.
  package func tell() {
    Console.say(cause.prefix(1).uppercased() + cause.dropFirst() + ".")
    if let advice { Console.say(advice) }
  }
}

/// Why a command stops.
package struct Problem: Complaint {
  package let cause: String
  package let advice: String?
  package let status: ExitStatus

  package init(_ cause: String, advice: String? = nil, status: ExitStatus = .badInput) {
    self.cause = cause
    self.advice = advice
    self.status = status
  }

  /// A failed system call, such as "cannot open 'a.wav': No such file or directory".
  package static func system(_ attempt: @autoclosure () -> String, code: Int32 = errno) -> Problem {
    Problem("cannot \(attempt()): \(String(cString: strerror(code)))")
  }
}

extension EWalletError: Complaint {
  package var cause: String { description }
  package var status: ExitStatus { self == .noteRange ? .nothingHeard : .badInput }

  package var advice: String? {
    switch self {
    case .offerTooLong: "Give a sale id of up to 14 characters."
    case .tokenSpent: "Ask your bank for a new one."
    case .alphabet: "Write the note without it."
    case .noteTooLong: "Shorten it. Each of € ^ { } [ ] ~ | \\ counts as two."
    case .noteCutShort, .noteExcess, .noteCharacter, .noteRange:
      "Copy the whole note, and nothing else."
    default: nil
    }
  }
}
