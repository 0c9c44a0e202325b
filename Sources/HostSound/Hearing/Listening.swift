extension Listener {
  /// Passes receptions to `take` until it returns false, the timeout passes or Ctrl-C is pressed.
  package func listen(
    to microphone: Microphone, for subject: String, timeout: Double?,
    take: ([Reception]) throws -> Bool
  ) throws {
    let stopwatch = Stopwatch()
    var monitor = InputMonitor()
    var (wantsMore, hasHeard) = (true, false)
    while wantsMore, stopwatch.seconds < timeout ?? .infinity, !Interruption.isPending {
      guard let samples = try microphone.read() else {
        Console.say("ew: some sound was lost (overrun); still listening")
        wantsMore = try take(finish())
        continue
      }
      if samples.isEmpty { continue }
      if seconds == 0 {
        Console.say("Listening on '\(microphone.name)' at \(microphone.rate) Hz for \(subject).")
      }
      let heard = hear(.integers(samples))
      hasHeard = hasHeard || heard.contains { $0.payload != nil }
      wantsMore = try take(heard)
      monitor.show(status, at: seconds, hasHeard: hasHeard, parts: unfinished?.parts)
    }
    _ = try take(finish())
  }
}

/// The level meter, and a hint for each kind of bad input when it is first met.
private struct InputMonitor {
  private var meter = ProgressLine()
  private var hinted: Set<Trouble> = []

  private static let secondsBeforeSilenceHint = 3.0
  private static let meterRangeDB = 72.0

  mutating func show(
    _ status: InputStatus, at seconds: Double, hasHeard: Bool, parts: Reception.Parts?
  ) {
    if status.isClipping { hint(.clipping) }
    if status.trouble == .silence, !hasHeard, seconds > Self.secondsBeforeSilenceHint {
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
