import EWABI
import EWTypes

/// The core's dialer, with the kind of text that it is to play.
struct Dialer {
  /// Begins a text on a dialer, and gives the core's result.
  let start: (_ dialer: OpaquePointer, _ text: [CChar]) -> Int32
  /// Such as "a telephone key".
  let unit: String
  let advice: String

  /// Typed text may hold any amount of white space, but an endless input must be refused.
  private static let longestInput = 65536

  /// Does all of an `encode` command.
  func encode(_ arguments: Arguments) throws {
    let (path, rate) = (arguments[.output] ?? "-", try arguments.rate())
    let (format, destination) = (try SoundFormat.of(path), try Destination(path))
    let volume = try arguments.volume()
    let operand = arguments.operands[0]
    let text =
      operand == "-" ? try File.standardInput.read(upTo: Self.longestInput + 1) : operand.bytes
    let dialer = try make(rate)
    try checked(ew_dialer_set_volume(dialer.handle, UInt32(volume)))
    let result = text.count > Self.longestInput ? EW_ERROR_TOO_LONG : begin(text, on: dialer)
    guard result == EW_OK else { throw try problem(result, text, rate) }
    try destination.write { file in
      try SoundEncoder.encode(to: file, as: format, rate: rate) { try nextBlock(of: dialer) }
    }
  }

  private func make(_ rate: Int) throws -> CoreObject {
    let size = Int(EW_DIALER_MAX_SIZE)
    return try CoreObject(size: size) { ew_dialer_init($0, size, UInt32(rate), &$1) }
  }

  private func begin(_ text: some Sequence<UInt8>, on dialer: CoreObject) -> Int32 {
    start(dialer.handle, text.map { CChar(truncatingIfNeeded: $0) })
  }

  private func nextBlock(of dialer: CoreObject) throws -> [Int16]? {
    var (block, count) = ([Int16](repeating: 0, count: 4096), 0)
    try checked(ew_dialer_pull(dialer.handle, &block, block.count, &count))
    return count == 0 ? nil : Array(block.prefix(count))
  }

  private func problem(_ result: Int32, _ text: [UInt8], _ rate: Int) throws -> Problem {
    switch result {
    case EW_ERROR_NOT_A_KEY, EW_ERROR_NOT_A_DIGIT:
      // The core alone knows what it takes, so it is asked about each character.
      let stranger = try Word(text).text.first { begin($0.utf8, on: try make(rate)) == result }
      return Problem(
        "\(Word(stranger.map { Array($0.utf8) } ?? text).quoted) is not \(unit)", advice: advice)
    case EW_ERROR_EMPTY: return Problem("there is nothing to dial", advice: advice)
    case EW_ERROR_TOO_LONG:
      return Problem(
        "the text is too long: at most \(EW_MAX_DIALED) characters can be dialled",
        advice: "Shorten it, or send it in parts.")
    case EW_ERROR_BAND: return .tooLowForDigits(rate)
    default: return Problem(String(cString: ew_strerror(result)))
    }
  }
}

extension Problem {
  static func tooLowForDigits(_ rate: Int) -> Problem {
    Problem(
      "a sample rate of \(rate) Hz is too low for digit tones",
      advice: "They reach 9400 Hz, and need a rate of \(EW_DIGITS_MIN_RATE) Hz or more.")
  }
}
