import EWBase
import EWSignal

/// A place where a preamble seems to be.
struct Sighting {
  /// The score from which a sighting is followed up.
  static var enough: Int32 { 256 }

  var family: Family
  var score: Int32 = 0
  /// The frame's first sample.
  var start: Int64 = 0
  /// The symbol from which to read it.
  var firstSymbol = 0

  /// Too good for chance, so that a frame was there even if its header cannot be read.
  var isCertain: Bool { score >= 2 * Self.enough }
}

/// Looks for every family's preamble, also while frames are being read.
struct Scanner: ~Copyable {
  private enum Detector {
    case pilots(PilotDetector)
    case chords(ChordDetector)

    func look(at spectrum: ScanSpectrum, now: Int64) -> Sighting {
      switch self {
      case .pilots(let detector): detector.look(at: spectrum, now: now)
      case .chords(let detector): detector.look(at: spectrum.bins, now: now)
      }
    }
  }

  private struct Watch: ~Copyable {
    let grid: Grid
    let detector: Detector
    var countdown: Int
    var last: Sighting
    var scoreBeforeLast: Int32 = 0

    init(_ family: Family, in arena: inout Arena) {
      grid = family.layout.scanGrid
      countdown = grid.hop
      last = Sighting(family: family)
      switch family.layout {
      case .ofdm(let layout): detector = .pilots(PilotDetector(family, layout, in: &arena))
      case .fsk(let layout): detector = .chords(ChordDetector(family, layout.chords, in: &arena))
      }
    }

    /// A sighting, once its score has peaked.
    mutating func look(at spectrum: ScanSpectrum, now: Int64) -> Sighting? {
      let before = scoreBeforeLast
      var peak = last
      (scoreBeforeLast, last) = (last.score, detector.look(at: spectrum, now: now))
      let after = last.score
      guard peak.score >= Sighting.enough, peak.score > before, peak.score >= after else {
        return nil
      }
      // Pilots tell their own delay. Chords are placed between the looks by the peak's lean.
      if case .chords = detector {
        let lean = Int(after - before) * grid.hop / (2 * Int(2 * peak.score - before - after))
        peak.start += lean.wide
      }
      return peak
    }
  }

  private let watches: Region<Watch>

  init(for profiles: ProfileSet, in arena: inout Arena) {
    var rest = profiles.filter { profiles.members(of: $0.family).first == $0 }
    watches = arena.take(rest.count) { _, arena in
      // Families on one grid stand together, so that they share a transform.
      let size = rest.most { $0.layout.scanGrid.size }
      let next = rest.filter { $0.layout.scanGrid.size == size }.first ?? .tap
      rest = rest.filter { $0 != next }
      return Watch(next.family, in: &arena)
    }
  }

  static func scratchBytes(for layout: Layout) -> Int {
    ScanSpectrum.points(for: layout.scanGrid) * MemoryLayout<Complex>.stride
  }

  /// Call it every `elapsed` samples, a number that divides every hop.
  func scan(
    _ history: borrowing History, elapsed: Int, scratch: Scratch, found: (Sighting) -> Void
  ) {
    var latest: (grid: Grid, spectrum: ScanSpectrum)?
    for i in watches.indices {
      watches[i].countdown -= elapsed
      guard watches[i].countdown == 0 else { continue }
      let grid = watches[i].grid
      watches[i].countdown = grid.hop
      if latest?.grid.size != grid.size {
        latest = (grid, ScanSpectrum(of: history, on: grid, scratch: scratch))
      }
      if let latest, let sighting = watches[i].look(at: latest.spectrum, now: history.now) {
        found(sighting)
      }
    }
  }
}
