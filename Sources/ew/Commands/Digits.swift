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
        action: encodeDigits),
      Command(
        name: "decode", summary: "Read the digit tones in an audio file",
        details: """
          Prints each message on a line, without its CRC. The exit status is 1 if no
          message is whole. A pipe is read as it arrives only if it holds WAV.
          """,
        operands: [Operand(name: "FILE")], options: [.noCRC, .json],
        examples: [Example("ew digits decode --json pay.wav", "with each message's time")],
        action: decodeDigits),
    ])
}

extension Option {
  fileprivate static let noCRC = Option(name: "no-crc", help: "the last field is not a CRC")
}

private func encodeDigits(_ arguments: Arguments) throws {
  let advice = "Give 0 to 9 and commas. Spaces, dashes and brackets are skipped."
  do {
    try arguments.dial("a digit or a comma", advice: advice) {
      try Dialer(digits: $0, rate: $1, volume: $2, hasCRC: !arguments.has(.noCRC))
    }
  } catch EWalletError.band { throw tooLow(try arguments.rate()) }
}

private func decodeDigits(_ arguments: Arguments) throws {
  let recording = try Recording(arguments.operands[0])
  guard recording.rate >= DigitsReceiver.lowestRate else { throw tooLow(recording.file.rate) }
  var (hasHeard, hasWhole, hasBadCRC) = (false, false, false)
  try recording.digits(hasCRC: !arguments.has(.noCRC)) { message in
    hasHeard = true
    if let damage = message.damage {
      hasBadCRC = hasBadCRC || damage == .checksum
      let time = fixed(message.time.lowerBound, places: 1)
      Console.say("ew: the message at \(time) s is damaged: \(damage)")
    } else {
      hasWhole = true
      try Console.output(arguments.has(.json) ? message.json(as: "digits") : message.text + "\n")
    }
  }
  recording.file.reportDamage()
  guard !hasWhole else { return }
  throw Problem(
    "no \(hasHeard ? "whole message" : "message") of digit tones in \(recording.file.name)",
    advice: hasBadCRC
      ? "If it was sent without a CRC, use --no-crc."
      : "Record all of it, move closer, or turn the sender up.",
    status: .nothingHeard)
}

private func tooLow(_ rate: Int) -> Problem {
  Problem(
    "a sample rate of \(rate) Hz is too low for digit tones",
    advice: "They reach 9400 Hz, and need a rate of \(DigitsReceiver.lowestRate) Hz or more.")
}
