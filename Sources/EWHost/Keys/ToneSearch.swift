import EWTypes

/// A key, or a message of digit tones.
struct Dialled {
  /// Empty if it was damaged.
  let text: String
  var trouble = EW_OK
  let samples: ClosedRange<UInt64>
}

/// One kind of the core's tone receivers, and how to run it over a file.
struct ToneSearch {
  let make: (_ rate: Int) throws -> CoreObject
  let push: (OpaquePointer, UnsafePointer<Int16>?, Int, inout Int) -> Int32
  let finish: (OpaquePointer) -> Int32
  /// Takes all the events that are waiting.
  let poll: (OpaquePointer) throws -> [Dialled]

  /// All that is in a recording, in order. Each channel is heard by itself, as in `Listener`.
  func run(over recording: Recording) throws -> [Dialled] {
    let file = recording.file
    let receivers = try (0..<file.channels).map { _ in try make(recording.rate) }
    var levellers = receivers.map { _ in Leveller() }
    var heard = receivers.map { _ in [Dialled]() }
    var progress = ProgressLine()

    func hear(_ block: SoundBlock) throws {
      for (channel, receiver) in receivers.enumerated() {
        func pick<Sample>(_ all: [Sample]) -> [Sample] {
          stride(from: channel, to: all.count, by: receivers.count).map { all[$0] }
        }
        var rest =
          switch block {
          case .integers(let all): pick(all)[...]
          case .floats(let all): levellers[channel].exchange(pick(all), withinFrame: false)[...]
          }
        while !rest.isEmpty {
          var used = 0
          try checked(
            rest.withUnsafeBufferPointer { push(receiver.handle, $0.baseAddress, $0.count, &used) })
          rest = rest.dropFirst(used)
          heard[channel] += try poll(receiver.handle)
        }
      }
    }

    while let block = try recording.nextBlock() {
      try Interruption.check()
      try hear(block)
      progress.update("Decoding \(file.fractionRead.map { bar(filled: $0) } ?? "")")
    }
    try hear(.floats([]))  // empties the levellers
    for (channel, receiver) in receivers.enumerated() {
      try checked(finish(receiver.handle))
      heard[channel] += try poll(receiver.handle)
    }
    file.reportDamage()
    return Self.merged(heard)
  }

  /// What several channels heard at the same time counts once, and a whole copy beats a damaged.
  private static func merged(_ channels: [[Dialled]]) -> [Dialled] {
    let all = channels.enumerated().flatMap { channel, heard in heard.map { (channel, $0) } }
    var kept: [(channel: Int, dialled: Dialled)] = []
    for (channel, new) in all.sorted(by: { $0.1.samples.lowerBound < $1.1.samples.lowerBound }) {
      let twin = kept.indices.suffix(channels.count).last {
        let old = kept[$0].dialled
        return kept[$0].channel != channel && old.samples.upperBound > new.samples.lowerBound
          && (old.text == new.text || old.trouble != EW_OK || new.trouble != EW_OK)
      }
      if let twin {
        if kept[twin].dialled.trouble != EW_OK { kept[twin] = (channel, new) }
      } else {
        kept.append((channel, new))
      }
    }
    return kept.map(\.dialled)
  }
}

extension Dialled {
  /// A line of `--json`, with the text under `name`.
  func json(as name: String, rate: Int) -> String {
    let length = samples.upperBound - samples.lowerBound
    return JSON.line([
      name: .text(text), "time": .decimal(seconds(at: rate), places: 3),
      "duration": .decimal(Double(length) / Double(rate), places: 3),
    ])
  }

  func seconds(at rate: Int) -> Double { Double(samples.lowerBound) / Double(rate) }
}
