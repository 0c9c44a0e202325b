/// A key, or a message of digit tones.
package struct Dialled {
  /// Empty if it was damaged.
  package let text: String
  package let damage: EWalletError?
  /// Seconds from the start of the recording.
  package let time: ClosedRange<Double>
}

extension Recording {
  /// Hands over each telephone key as it is released.
  package func keys(to take: (Dialled) throws -> Void) throws {
    try search(with: DTMFReceiver(rate: rate), take: take) { receiver, samples in
      (samples.map(receiver.push) ?? receiver.finish()).filter(\.isReleased)
        .map { Dialled(text: String($0.key), damage: nil, time: $0.time) }
    }
  }

  /// Hands over each message of digit tones as it ends.
  package func digits(hasCRC: Bool, to take: (Dialled) throws -> Void) throws {
    try search(with: DigitsReceiver(rate: rate, hasCRC: hasCRC), take: take) { receiver, samples in
      (samples.map(receiver.push) ?? receiver.finish())
        .map { Dialled(text: $0.digits, damage: $0.damage, time: $0.time) }
    }
  }

  /// Each channel has a receiver of its own, as in `Listener`. `hear` gets nil at the end.
  private func search<Kind>(
    with receiver: @autoclosure () throws -> Kind, take: (Dialled) throws -> Void,
    hear: (Kind, [Int16]?) -> [Dialled]
  ) throws {
    let receivers = try (0..<file.channels).map { _ in try receiver() }
    var levellers = receivers.map { _ in Leveller() }
    var merger = DialledMerger()
    var progress: ProgressLine? = ProgressLine()
    func pass(_ block: SoundBlock?) throws {
      let heard = receivers.enumerated().map { channel, receiver in
        hear(receiver, block?.samples(channel, through: &levellers, withinFrame: false))
      }
      for dialled in merger.merge(heard, isLast: block == nil) {
        progress = nil  // it would be drawn over a line of keys
        try take(dialled)
      }
    }
    // What was heard before Ctrl-C or a failure to read is still handed over.
    let outcome = Result {
      while let block = try nextBlock(promptly: true) {
        try pass(block)
        progress?.update("Decoding \(file.fractionRead.map { bar(filled: $0) } ?? "")")
      }
    }
    try pass(.floats([]))  // empties the levellers
    try pass(nil)
    try outcome.get()
  }
}

/// Reports a key or message once when several channels hear it, and prefers an undamaged copy.
private struct DialledMerger {
  private typealias Heard = (channel: Int, dialled: Dialled)

  private var recent: [Heard] = []
  /// Damaged messages wait here, as another channel may yet have them whole.
  private var doubtful: [Heard] = []

  /// Takes what each channel has just heard, and returns what is new and settled.
  mutating func merge(_ channels: [[Dialled]], isLast: Bool) -> [Dialled] {
    guard channels.count > 1 else { return channels[0] }
    let all = channels.enumerated().flatMap { channel, heard in heard.map { (channel, $0) } }
    var settled: [Dialled] = []
    for (channel, new) in all.sorted(by: { $0.1.time.lowerBound < $1.1.time.lowerBound }) {
      func isTwin(_ other: Heard) -> Bool {
        let old = other.dialled
        return other.channel != channel && old.time.upperBound > new.time.lowerBound
          && new.time.upperBound > old.time.lowerBound
          && (old.text == new.text || old.damage != nil || new.damage != nil)
      }
      if new.damage == nil { doubtful.removeAll(where: isTwin) }
      guard !(recent + doubtful).contains(where: isTwin) else { continue }
      if new.damage == nil {
        settled += doubtful.map(\.dialled) + [new]
        recent = recent.suffix(channels.count) + [(channel, new)]
        doubtful = []
      } else {
        doubtful.append((channel, new))
      }
    }
    return settled + (isLast ? doubtful.map(\.dialled) : [])
  }
}

extension Dialled {
  /// A line of `--json`, with the text under `name`.
  package func json(as name: String) -> String {
    JSON.line([
      name: .text(text), "time": .decimal(time.lowerBound, places: 3),
      "duration": .decimal(time.upperBound - time.lowerBound, places: 3),
    ])
  }
}
