import EWABI
import EWTypes

extension Command {
  static let digits = Command(
    name: "digits", summary: "Write and read digit tones, the 2013 eWallet scheme",
    examples: [
      Example("ew digits encode 1250,42 -o pay.wav", "two fields and a CRC"),
      Example("ew digits decode pay.wav", "read them back"),
    ],
    subcommands: [
      Command(
        name: "encode", summary: "Write digits as an audio file, one tone each",
        details: """
          DIGITS are 0 to 9, with commas between fields; - is standard input. Spaces,
          dashes and brackets are skipped. A CRC is added as the last field.
          """,
        operands: [Operand(name: "DIGITS")], options: [.output, .rate, .volume, .noCRC],
        examples: [Example("ew digits encode --no-crc 121 -o bare.wav", "just three digits")],
        action: { arguments in
          let dialer = Dialer(
            start: { ew_dialer_start_digits($0, $1, $1.count, arguments.digitFlags) },
            unit: "a digit or a comma",
            advice: "Give 0 to 9 and commas. Spaces, dashes and brackets are skipped.")
          try dialer.encode(arguments)
        }),
      Command(
        name: "decode", summary: "Read the digit tones in an audio file",
        details: """
          Prints each message on a line, without its CRC. The exit status is 1 if no
          message is whole.
          """,
        operands: [Operand(name: "FILE")], options: [.noCRC, .json],
        examples: [Example("ew digits decode --json pay.wav", "with each message's time")],
        action: decodeDigits),
    ])
}

extension Option {
  fileprivate static let noCRC = Option(name: "no-crc", help: "the last field is not a CRC")
}

extension Arguments {
  fileprivate var digitFlags: UInt32 { has(.noCRC) ? EW_DIGITS_NO_CRC : 0 }
}

private func decodeDigits(_ arguments: Arguments) throws {
  let recording = try Recording(arguments.operands[0])
  guard recording.rate >= EW_DIGITS_MIN_RATE else {
    throw Problem.tooLowForDigits(recording.file.rate)
  }
  let (size, flags) = (Int(EW_DIGITS_RECEIVER_MAX_SIZE), arguments.digitFlags)
  let search = ToneSearch(
    make: { rate in
      try CoreObject(size: size) { ew_digits_receiver_init($0, size, flags, UInt32(rate), &$1) }
    },
    push: { ew_digits_receiver_push($0, $1, $2, &$3) }, finish: { ew_digits_receiver_finish($0) },
    poll: messages)
  let heard = try search.run(over: recording)
  for message in heard {
    if message.trouble == EW_OK {
      try Console.output(
        arguments.has(.json)
          ? message.json(as: "digits", rate: recording.rate) : message.text + "\n")
    } else {
      let time = fixed(message.seconds(at: recording.rate), places: 1)
      let cause = String(cString: ew_strerror(message.trouble))
      Console.say("ew: the message at \(time) s is damaged: \(cause)")
    }
  }
  guard !heard.contains(where: { $0.trouble == EW_OK }) else { return }
  throw Problem(
    "no \(heard.isEmpty ? "message" : "whole message") of digit tones in \(recording.file.name)",
    advice: heard.contains { $0.trouble == EW_ERROR_CHECKSUM }
      ? "If it was sent without a CRC, use --no-crc."
      : "Record all of it, move closer, or turn the sender up.",
    status: .nothingHeard)
}

private func messages(_ receiver: OpaquePointer) throws -> [Dialled] {
  var heard: [Dialled] = []
  var message = ew_digits_message()
  message.size = UInt32(MemoryLayout<ew_digits_message>.size)
  while try checked(ew_digits_receiver_poll(receiver, &message)) != EW_EVENT_NONE {
    let text = Word(UnsafeRawBufferPointer(start: message.text, count: message.length)).text
    heard.append(
      Dialled(text: text, trouble: message.trouble, samples: message.start...message.end))
  }
  return heard
}
