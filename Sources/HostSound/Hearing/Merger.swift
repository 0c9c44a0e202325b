/// Merges the receptions of several channels, so that each transmission is reported once. A damaged
/// frame is reported only if no other channel has it whole, and no long message recovers from its
/// loss.
struct Merger {
  /// A reception, and the channel that heard it.
  @dynamicMemberLookup
  struct Heard {
    let reception: Reception
    let channel: Int

    subscript<Value>(dynamicMember path: KeyPath<Reception, Value>) -> Value {
      reception[keyPath: path]
    }
  }

  /// Seconds for which a channel may lag behind the others.
  private static let lag = 1.0

  /// Recent messages, and the latest progress of each long message.
  private var recent: [Heard] = []
  /// Damaged frames are held back here, since another channel or a long message may yet recover
  /// them.
  private var doubtful: [Heard] = []
  /// The long message that each channel is collecting.
  private var collecting: [Int: Heard] = [:]

  var unfinished: Reception? { collecting.values.max { $0.partsHeard < $1.partsHeard }?.reception }

  /// Takes the receptions of all channels up to the time `now`, and returns the new ones. An
  /// `incomplete` one is a long message that was abandoned when another began.
  mutating func merge(_ heard: [Heard], now: Double) -> [Reception] {
    if heard.isEmpty && doubtful.isEmpty { return [] }
    var fresh: [Heard] = []
    for reception in heard.inOrder {
      if reception.content == .damaged && reception.parts == nil {
        if !(recent + doubtful).contains(where: reception.coincides) { doubtful.append(reception) }
      } else if !recent.contains(where: reception.isSettled(by:)) {
        fresh += follow(reception)
        doubtful.removeAll(where: reception.coincides)
        recent.removeAll { $0.content == .incomplete && $0.coincides(with: reception) }
        recent.append(reception)
        if reception.content != .incomplete { fresh.append(reception) }
      }
    }
    let deadline = doubtful.map { $0.time.upperBound + $0.patience + Self.lag }.max() ?? 0
    func isOverdue(_ damaged: Heard) -> Bool {
      damaged.length == 0 ? deadline < now : damaged.time.upperBound + Self.lag < now
    }
    fresh += doubtful.filter(isOverdue)
    doubtful.removeAll(where: isOverdue)
    recent.removeAll { $0.time.upperBound + Self.lag < now }
    return fresh.sorted { $0.time.lowerBound < $1.time.lowerBound }.map(\.reception)
  }

  /// Records a long message's progress, and returns any unfinished message that it displaced.
  private mutating func follow(_ reception: Heard) -> [Heard] {
    guard reception.parts != nil else { return [] }
    let before = collecting.removeValue(forKey: reception.channel)
    if reception.content == .incomplete {
      collecting[reception.channel] = reception
    } else {
      collecting = collecting.filter { !$0.value.isSameLongMessage(as: reception) }
    }
    guard let before, !before.isSameLongMessage(as: reception) else { return [] }
    let copies = collecting.values.filter(before.isSameLongMessage)
    collecting = collecting.filter { !$0.value.isSameLongMessage(as: before) }
    return [copies.reduce(before) { $1.partsHeard > $0.partsHeard ? $1 : $0 }]
  }
}

extension [Merger.Heard] {
  /// Sorted by channel, best SNR first. Each channel's receptions stay in the order of arrival.
  fileprivate var inOrder: Self {
    let clarity = Dictionary(map { ($0.channel, $0.snrDB) }, uniquingKeysWith: Swift.max)
    return sorted {
      (clarity[$0.channel] ?? 0, $1.channel) > (clarity[$1.channel] ?? 0, $0.channel)
    }
  }
}

extension Merger.Heard {
  /// Whether the two overlap for at least half of the shorter one. A back-to-back repeat does not.
  fileprivate func coincides(with other: Self) -> Bool {
    let shared =
      min(reception.time.upperBound, other.time.upperBound)
      - max(reception.time.lowerBound, other.time.lowerBound)
    return shared >= min(duration, other.duration) / 2
  }

  /// Whether `other` is another channel's outcome of the same transmission.
  fileprivate func isSettled(by other: Self) -> Bool {
    guard channel != other.channel, other.content != .incomplete, coincides(with: other) else {
      return false
    }
    return reception.content == other.content
      || (reception.content == .incomplete && isSameLongMessage(as: other))
  }

  fileprivate func isSameLongMessage(as other: Self) -> Bool {
    reception.parts?.messageID == other.parts?.messageID && reception.length == other.length
  }

  /// Seconds to hold a damaged frame back. One of unknown length may be the start of a long
  /// message, and the time of four full frames is enough for a later part to reveal that.
  fileprivate var patience: Double {
    reception.length == 0 ? 4 * 255 / Double(reception.profile.bytesPerSecond) : 0
  }

  fileprivate var partsHeard: Int { reception.parts?.heard ?? 0 }

  private var duration: Double { reception.time.upperBound - reception.time.lowerBound }
}
