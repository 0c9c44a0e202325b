/// Joins what several channels heard, so that each transmission is reported once.
struct Merger {
  /// Seconds for which a channel may lag behind the others.
  private static let lag = 1.0

  private var recent: [Reception] = []
  /// Damaged frames wait here, as another channel may yet hear them whole.
  private var doubtful: [Reception] = []

  /// Takes the receptions of all channels up to the time `now`, and returns the new ones.
  mutating func merge(_ heard: [Reception], now: Double) -> [Reception] {
    if heard.isEmpty && doubtful.isEmpty { return [] }
    var fresh: [Reception] = []
    for reception in heard.sorted(by: { $0.snrDB > $1.snrDB }) {
      if reception.payload == nil {
        if !(recent + doubtful).contains(where: reception.coincides) { doubtful.append(reception) }
      } else if !recent.contains(where: {
        $0.payload == reception.payload && $0.coincides(with: reception)
      }) {
        doubtful.removeAll(where: reception.coincides)
        recent.append(reception)
        fresh.append(reception)
      }
    }
    func isSettled(_ reception: Reception) -> Bool { reception.time.upperBound + Self.lag < now }
    fresh += doubtful.filter(isSettled)
    doubtful.removeAll(where: isSettled)
    recent.removeAll(where: isSettled)
    return fresh.sorted { $0.time.lowerBound < $1.time.lowerBound }
  }
}

extension Reception {
  /// Whether the two share most of the shorter one's time. A repeat sent back to back does not.
  fileprivate func coincides(with other: Reception) -> Bool {
    let shared =
      min(time.upperBound, other.time.upperBound) - max(time.lowerBound, other.time.lowerBound)
    return shared >= min(duration, other.duration) / 2
  }

  private var duration: Double { time.upperBound - time.lowerBound }
}
