import EWABI
import EWTypes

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
          KEYS are 0 to 9, *, # and A to D; - is standard input. Spaces, dashes and
          brackets are skipped.
          """,
        operands: [Operand(name: "KEYS")], options: [.output, .rate, .volume, .tone, .pause],
        examples: [Example("ew dtmf encode '*21#' --rate 8k -o keys.wav", "for a phone line")],
        action: encodeKeys),
      Command(
        name: "decode", summary: "Read the telephone keys in an audio file",
        details: "Prints the keys on one line. The exit status is 1 if there is none.",
        operands: [Operand(name: "FILE")], options: [.json],
        examples: [Example("ew dtmf decode --json call.wav", "each key, with its time")],
        action: decodeKeys),
    ])
}

extension Option {
  fileprivate static let tone = Option(
    name: "tone", value: "MS", help: "length of each tone (default: \(EW_DTMF_DEFAULT_MS))")
  fileprivate static let pause = Option(
    name: "pause", value: "MS", help: "silence after each tone (default: \(EW_DTMF_DEFAULT_MS))")
}

private func encodeKeys(_ arguments: Arguments) throws {
  func milliseconds(_ option: Option) throws -> UInt32 {
    let given = try arguments.integer(
      option, in: 40...10000, units: ["ms": 1, "s": 1000],
      expected: "a time from 40 to 10000 ms, such as 70 or 0.5s")
    return UInt32(given ?? Int(EW_DTMF_DEFAULT_MS))
  }
  let (tone, pause) = (try milliseconds(.tone), try milliseconds(.pause))
  let dialer = Dialer(
    start: { ew_dialer_start_dtmf($0, $1, $1.count, tone, pause) }, unit: "a telephone key",
    advice: "The keys are 0 to 9, *, # and A to D. Spaces, dashes and brackets are skipped.")
  try dialer.encode(arguments)
}

private func decodeKeys(_ arguments: Arguments) throws {
  let size = Int(EW_DTMF_RECEIVER_MAX_SIZE)
  let search = ToneSearch(
    make: { rate in
      try CoreObject(size: size) { ew_dtmf_receiver_init($0, size, UInt32(rate), &$1) }
    },
    push: { ew_dtmf_receiver_push($0, $1, $2, &$3) }, finish: { ew_dtmf_receiver_finish($0) },
    poll: releasedKeys)
  let recording = try Recording(arguments.operands[0])
  let keys = try search.run(over: recording)
  guard !keys.isEmpty else {
    throw Problem(
      "no telephone keys in \(recording.file.name)",
      advice: "A key must last 40 ms, and be louder than all other sound.", status: .nothingHeard)
  }
  try Console.output(
    arguments.has(.json)
      ? keys.map { $0.json(as: "key", rate: recording.rate) }.joined()
      : keys.map(\.text).joined() + "\n")
}

private func releasedKeys(_ receiver: OpaquePointer) throws -> [Dialled] {
  var keys: [Dialled] = []
  var key = ew_dtmf_key()
  key.size = UInt32(MemoryLayout<ew_dtmf_key>.size)
  while case let kind = try checked(ew_dtmf_receiver_poll(receiver, &key)), kind != EW_EVENT_NONE {
    guard kind == EW_DTMF_RELEASED else { continue }
    keys.append(Dialled(text: Word([UInt8(key.key)]).text, samples: key.start...key.end))
  }
  return keys
}
