extension Command {
  static let dtmf = Command(
    name: "dtmf", summary: "Write and read the tones of telephone keys",
    examples: [
      Example("ew dtmf encode '(555) 010-0199' -o call.wav", "dial a number"),
      Example("ew dtmf decode call.wav", "read it back"),
    ],
    subcommands: [
      Command(
        name: "encode", summary: "Write telephone keys as an audio file",
        details: """
          KEYS are 0 to 9, *, # and A to D; - is standard input. A comma waits for
          2 seconds. Spaces, dots, slashes, dashes and brackets are skipped.
          """,
        operands: [Operand(name: "KEYS")], options: [.output, .rate, .volume, .tone, .pause],
        examples: [Example("ew dtmf encode '*21#' --rate 8k -o keys.wav", "for a phone line")],
        action: encodeKeys),
      Command(
        name: "decode", summary: "Read the telephone keys in an audio file",
        details: """
          Prints keys as they come, on one line. The exit status is 1 if there is none.
          A pipe is read as it arrives only if it holds WAV; other formats must end first.
          """,
        operands: [Operand(name: "FILE")], options: [.json],
        examples: [Example("ew dtmf decode --json call.wav", "each key, with its time")],
        action: decodeKeys),
    ])
}

extension Option {
  fileprivate static let tone = Option(
    name: "tone", value: "MS", help: "length of each tone (default: \(Dialer.defaultMilliseconds))")
  fileprivate static let pause = Option(
    name: "pause", value: "MS",
    help: "silence after each tone (default: \(Dialer.defaultMilliseconds))")
}

private func encodeKeys(_ arguments: Arguments) throws {
  func milliseconds(_ option: Option) throws -> Int {
    try arguments.integer(
      option, in: 40...10000, units: ["ms": 1, "s": 1000],
      expected: "a time from 40 to 10000 ms, such as 70 or 0.5s") ?? Dialer.defaultMilliseconds
  }
  let (tone, pause) = (try milliseconds(.tone), try milliseconds(.pause))
  let advice = "The keys are 0 to 9, *, # and A to D. A comma waits for 2 seconds."
  try arguments.dial("a telephone key", advice: advice) {
    try Dialer(keys: $0, rate: $1, volume: $2, toneMilliseconds: tone, pauseMilliseconds: pause)
  }
}

private func decodeKeys(_ arguments: Arguments) throws {
  let recording = try Recording(arguments.operands[0])
  let asJSON = arguments.has(.json)
  var hasHeard = false
  func endLine() throws { if hasHeard && !asJSON { try Console.output("\n") } }
  do {
    try recording.keys { key in
      hasHeard = true
      try Console.output(asJSON ? key.json(as: "key") : key.text)
    }
  } catch {
    try? endLine()  // the first error is the one to report
    throw error
  }
  try endLine()
  recording.file.reportDamage()
  guard hasHeard else {
    throw Problem(
      "no telephone keys in \(recording.file.name)",
      advice: "A key must last 40 ms, and be louder than all other sound.", status: .nothingHeard)
  }
}
