/// Writes out what was heard, as `ew decode` and `ew listen` both do.
struct MessagePrinter {
  let asJSON: Bool
  /// Messages past this many are left out.
  var limit = Int.max
  private(set) var count = 0

  mutating func print(_ receptions: [Reception]) throws {
    for reception in receptions where count < limit {
      guard let payload = reception.payload else {
        let time = fixed(reception.time.lowerBound, places: 1)
        Console.say("ew: lost a damaged \(reception.profile.name) frame at \(time) s")
        continue
      }
      try Console.output(rendered(payload, of: reception))
      count += 1
    }
  }

  private func rendered(_ payload: [UInt8], of reception: Reception) -> [UInt8] {
    if asJSON {
      let line = JSON.line([
        "profile": .text(reception.profile.name),
        "hex": .text(hex(payload)),
        "time": .decimal(reception.time.lowerBound, places: 4),
        "snr_db": .integer(reception.snrDB),
        "level_db": .integer(reception.levelDB),
      ])
      return Array(line.utf8)
    }
    guard File.standardOutput.isTerminal else { return payload }
    let text = Array(printable(payload, keepingLines: true).utf8)
    return text.last == UInt8(ascii: "\n") ? text : text + "\n".utf8
  }
}
