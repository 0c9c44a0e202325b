extension Command {
  static let listen = Command(
    name: "listen", summary: "Receive messages through a microphone",
    details: """
      Writes each message's bytes to standard output as it arrives, until Ctrl-C,
      --count or --timeout. The exit status is 1 if no message came, or fewer than
      --count.
      """,
    options: [.device, .profileFilter, .rate, .count, .timeout, .json],
    examples: [
      Example("ew listen", "until Ctrl-C"),
      Example("ew listen --count 1 --timeout 30 > key.bin", "one message"),
    ],
    action: listenForMessages)
}

extension Option {
  fileprivate static let count = Option(
    name: "count", letter: "n", value: "N", help: "stop after this many messages")
  fileprivate static let timeout = Option(
    name: "timeout", letter: "t", value: "SECONDS", help: "stop after this long")
}

private func listenForMessages(_ arguments: Arguments) throws {
  let wanted = try arguments.wantedProfiles()
  let count = try arguments.integer(.count, in: 1...1_000_000_000, expected: "a count of 1 or more")
  let timeout = try arguments.seconds(.timeout)
  let microphone = try Microphone(device: arguments.device, preferredRate: arguments.rate())
  let listener = try Listener(wanted: wanted, rate: microphone.rate, channels: microphone.channels)
  var printer = MessagePrinter(asJSON: arguments.has(.json), limit: count ?? .max)
  var monitor = InputMonitor()
  let stopwatch = Stopwatch()

  while printer.count < printer.limit, stopwatch.seconds < timeout ?? .infinity,
    !Interruption.isPending
  {
    guard let samples = try microphone.read() else {
      Console.say("ew: some sound was lost (overrun); still listening")
      try printer.print(listener.finish())
      continue
    }
    if samples.isEmpty { continue }
    if listener.seconds == 0 {
      let names = listener.profiles.map(\.name).joined(separator: ", ")
      Console.say("Listening on '\(microphone.name)' at \(microphone.rate) Hz for \(names).")
    }
    try printer.print(listener.hear(.integers(samples)))
    monitor.show(
      try listener.status(), at: listener.seconds, messages: printer.count,
      parts: listener.unfinished?.parts)
  }
  try printer.print(listener.finish())

  if printer.count > 0, printer.count < printer.limit { printer.report(lost: listener.unfinished) }
  guard printer.count < count ?? 1 else { return }
  guard printer.count == 0 else {
    throw Problem("only \(printer.count) of \(printer.limit) messages came", status: .nothingHeard)
  }
  throw try listener.problem("no message")
}

/// The level meter, and a hint for each kind of bad input when it is first met.
private struct InputMonitor {
  private var meter = ProgressLine()
  private var hinted: Set<Trouble> = []

  private static let secondsBeforeSilenceHint = 3.0
  private static let meterRangeDB = 72.0

  mutating func show(_ status: InputStatus, at seconds: Double, messages: Int, parts: Parts?) {
    if status.isClipping { hint(.clipping) }
    if status.trouble == .silence, messages == 0, seconds > Self.secondsBeforeSilenceHint {
      hint(.silence)
    }
    let level = bar(filled: 1 + Double(status.levelDB) / Self.meterRangeDB)
    let note = status.isClipping ? "  clipping" : status.isReceiving ? "  receiving" : ""
    let progress = parts.map { "  \($0.heard) of \($0.needed) parts" } ?? ""
    meter.update("\(level) \(status.levelDB) dB\(progress)\(note)")
  }

  private mutating func hint(_ trouble: Trouble) {
    guard hinted.insert(trouble).inserted else { return }
    Console.say("ew: \(trouble.cause)")
    Console.say(trouble.advice)
  }
}
