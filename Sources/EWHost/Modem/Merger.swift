import EWTypes

/// Joins what several channels heard, so that each transmission is reported once, and a loss only
/// if neither another channel nor a long message's spare frames make up for it.
struct Merger {
  /// Seconds for which a channel may lag behind the others.
  private static let lag = 1.0

  /// Messages, and the latest news of each long sending.
  private var recent: [Reception] = []
  /// Damaged frames wait here, as something may yet make up for them.
  private var doubtful: [Reception] = []
  /// By channel, the long message that it is collecting.
  private var collecting: [Int: Reception] = [:]

  var unfinished: Reception? { collecting.values.max { $0.partsHeard < $1.partsHeard } }

  /// Takes the receptions of all channels up to the time `now`, and returns the new ones. Those
  /// that are `incomplete` were given up for another long message.
  mutating func merge(_ heard: [Reception], now: Double) -> [Reception] {
    if heard.isEmpty && doubtful.isEmpty { return [] }
    var fresh: [Reception] = []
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
    func isOverdue(_ damaged: Reception) -> Bool {
      damaged.length == 0 ? deadline < now : damaged.time.upperBound + Self.lag < now
    }
    fresh += doubtful.filter(isOverdue)
    doubtful.removeAll(where: isOverdue)
    recent.removeAll { $0.time.upperBound + Self.lag < now }
    return fresh.sorted { $0.time.lowerBound < $1.time.lowerBound }
  }

  /// Notes how far a long message has come, and returns the one that it displaced.
  private mutating func follow(_ reception: Reception) -> [Reception] {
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

extension [Reception] {
  /// The clearest channel first, and each channel's receptions as it heard them.
  fileprivate var inOrder: [Reception] {
    let clarity = Dictionary(map { ($0.channel, $0.snrDB) }, uniquingKeysWith: Swift.max)
    return sorted {
      (clarity[$0.channel] ?? 0, $1.channel) > (clarity[$1.channel] ?? 0, $0.channel)
    }
  }
}

extension Reception {
  /// Whether the two share most of the shorter one's time. A repeat sent back to back does not.
  fileprivate func coincides(with other: Reception) -> Bool {
    let shared =
      min(time.upperBound, other.time.upperBound) - max(time.lowerBound, other.time.lowerBound)
    return shared >= min(duration, other.duration) / 2
  }

  /// Whether `other` is another channel's outcome of the same transmission.
  fileprivate func isSettled(by other: Reception) -> Bool {
    guard channel != other.channel, other.content != .incomplete, coincides(with: other) else {
      return false
    }
    return content == other.content || (content == .incomplete && isSameLongMessage(as: other))
  }

  fileprivate func isSameLongMessage(as other: Reception) -> Bool {
    parts?.messageID == other.parts?.messageID && length == other.length
  }

  /// A damaged frame of unknown length may have opened a long message. These seconds, a few full
  /// frames, are enough for a later part to show that.
  fileprivate var patience: Double {
    length == 0 ? 4 * Double(EW_MAX_SHORT_PAYLOAD) / Double(profile.bytesPerSecond) : 0
  }

  fileprivate var partsHeard: Int { parts?.heard ?? 0 }

  private var duration: Double { time.upperBound - time.lowerBound }
}
