/// A recording's power by time and frequency, and where its frames lie. When the columns run out,
/// adjacent pairs are merged, so memory is bounded for any length.
package final class Spectrogram {
  struct Mark: Hashable {
    var columns: ClosedRange<Int>
    let band: ClosedRange<Int>
    let label: String
    let isGood: Bool
  }

  private struct Column {
    var sums = [Double](repeating: 0, count: bins)
    var count = 0

    mutating func add(_ powers: [Double], count: Int = 1) {
      for bin in sums.indices { sums[bin] += powers[bin] }
      self.count += count
    }
  }

  package let rate: Int
  private(set) var marks: Set<Mark> = []
  private let spectrum: Spectrum
  private var columns: [Column] = []
  private var samplesPerColumn = 16
  private var samples = 0
  /// Each channel's samples that are still needed, starting half a window before `centre`.
  private var waiting: [[Float]]
  private var centre = 0

  private static let bins = 512
  private static let mostColumns = 2048
  private static let windowsPerSecond = 50

  package init(rate: Int, channels: Int) {
    self.rate = rate
    spectrum = Spectrum(
      length: min(rate / Self.windowsPerSecond, 2 * Self.bins), leastBins: Self.bins)
    waiting = Array(repeating: Array(repeating: 0, count: spectrum.length / 2), count: channels)
  }

  package var seconds: Double { Double(samples) / Double(rate) }
  var secondsPerColumn: Double { Double(samplesPerColumn) / Double(rate) }

  package func add(_ block: SoundBlock) {
    let channels = block.split(into: waiting.count)
    samples += channels[0].count
    analyse(channels)
  }

  package func mark(_ receptions: [Reception]) {
    for reception in receptions {
      let note =
        switch reception.content {
        case .message: ""
        case .damaged: ", damaged"
        case .incomplete: ", incomplete"
        }
      let (start, end) = (reception.time.lowerBound, reception.time.upperBound)
      marks.insert(
        Mark(
          columns: Int(start / secondsPerColumn)...Int(end / secondsPerColumn),
          band: reception.profile.band, label: reception.profile.name + note, isGood: note.isEmpty))
    }
  }

  /// Ends the input, and returns the mean power of each pixel, as columns from left to right and
  /// rows from bottom to top.
  package func finish(width: Int, height: Int) -> [[Double]] {
    analyse(waiting.map { _ in Array(repeating: 0, count: spectrum.length / 2) })
    if columns.isEmpty { columns = [Column()] }
    return (0..<width).map { x in
      var joined = Column()
      for column in columns[Self.share(x, of: width, in: columns.count)] {
        joined.add(column.sums, count: column.count)
      }
      return (0..<height).map { y in
        let sums = joined.sums[Self.share(y, of: height, in: Self.bins)]
        return sums.reduce(0, +) / Double(sums.count * max(joined.count, 1))
      }
    }
  }

  /// The items that a pixel touches, when `count` of them are spread over `pixels`.
  private static func share(_ pixel: Int, of pixels: Int, in count: Int) -> ClosedRange<Int> {
    (pixel * count / pixels)...(((pixel + 1) * count - 1) / pixels)
  }

  /// Channels are averaged as powers, so that an inverted one cancels nothing.
  private func analyse(_ channels: [[Float]]) {
    for channel in waiting.indices { waiting[channel] += channels[channel] }
    var used = 0
    while used + spectrum.length <= waiting[0].count {
      if centre / samplesPerColumn == Self.mostColumns { joinNeighbours() }
      if centre / samplesPerColumn == columns.count { columns.append(Column()) }
      for sound in waiting {
        columns[columns.count - 1].add(spectrum.powers(of: sound[used..<used + spectrum.length]))
      }
      let hop = min(samplesPerColumn, spectrum.length / 2)
      (used, centre) = (used + hop, centre + hop)
    }
    for channel in waiting.indices { waiting[channel].removeFirst(used) }
  }

  private func joinNeighbours() {
    columns = stride(from: 0, to: columns.count, by: 2).map {
      var column = columns[$0]
      column.add(columns[$0 + 1].sums, count: columns[$0 + 1].count)
      return column
    }
    marks = Set(
      marks.map {
        var mark = $0
        mark.columns = ($0.columns.lowerBound / 2)...($0.columns.upperBound / 2)
        return mark
      })
    samplesPerColumn *= 2
  }
}
