import EWBase
import EWSignal

/// Looks for every family's preamble, also while frames are being read. A look is one FFT of the
/// latest sound, which the detectors then score. There are two looks in each symbol.
struct Scanner {
  private enum Detector {
    case pilots(PilotDetector)
    case chords(ChordDetector)
  }

  /// One family's detector, and its latest scores.
  private struct Watch {
    let detector: Detector
    var last: Sighting
    var scoreBeforeLast: Int32 = 0

    init(_ family: Family, _ rates: RateHypotheses, in arena: inout Arena) {
      last = Sighting(family: family)
      detector =
        switch family.layout {
        case .ofdm(let layout): .pilots(PilotDetector(family, layout, rates, in: &arena))
        case .fsk(let layout): .chords(ChordDetector(family, layout.chords, rates, in: &arena))
        }
    }

    /// A sighting, once its score has peaked. The window of `spectrum` ends at `end`.
    mutating func look(at spectrum: ScanSpectrum, end: Int64, hop: Int) -> Sighting? {
      let before = scoreBeforeLast
      var peak = last
      scoreBeforeLast = last.score
      last =
        switch detector {
        case .pilots(let detector): detector.look(at: spectrum, end: end)
        case .chords(let detector): detector.look(at: spectrum, end: end)
        }
      let after = last.score
      guard peak.score >= Sighting.enough, peak.score > before, peak.score >= after else {
        return nil
      }
      // The pilot detector measures the delay itself. For chords it is interpolated between looks.
      if case .chords = detector {
        peak.start &+= Int(parabolicPeak(before, peak.score, after, spacing: Int32(hop))).wide
      }
      return peak
    }
  }

  /// The families that share one transform.
  private struct Group {
    let scope: ScanSpectrum.Scope
    let watches: Region<Watch>
    /// Samples at the air rate until the next look.
    var countdown: Int
  }

  private let groups: Region<Group>

  init(for profiles: ProfileSet, options: ListeningOptions, in arena: inout Arena) {
    var rest = profiles.filter { profiles.members(of: $0.family).first == $0 }
    var (uncounted, count) = (rest, 0)
    while Self.removeGroup(from: &uncounted).bits != 0 { count += 1 }
    groups = arena.take(count) { _, arena in
      var members = Self.removeGroup(from: &rest)
      let scope = Self.scope(of: members, options)
      let watches = arena.take(members.count) { _, arena in
        let family = members.removeFirst().family
        return Watch(family, family.rateHypotheses(options), in: &arena)
      }
      return Group(scope: scope, watches: watches, countdown: scope.grid.hop)
    }
  }

  static func scratchBytes(for profiles: ProfileSet, options: ListeningOptions, _ plan: HistoryPlan)
    -> Int
  {
    var (rest, most) = (profiles, 0)
    while rest.bits != 0 {
      let scope = scope(of: removeGroup(from: &rest), options)
      most = max(most, Arena.measure { _ = ScanSpectrum(scope, plan, in: &$0) })
    }
    return most
  }

  /// Takes out the first profile, if there is one, and all that share its transform.
  @inline(never)
  private static func removeGroup(from profiles: inout ProfileSet) -> ProfileSet {
    let shared = transform(for: profiles.first ?? .tap)
    let group = profiles.filter { transform(for: $0) == shared }
    profiles.subtract(group)
    return group
  }

  /// A key that is equal for profiles that share a transform.
  @inline(never)
  private static func transform(for profile: Profile) -> Int {
    let size = profile.layout.scanGrid.size
    return profile.family.isInaudible ? -size : size
  }

  @inline(never)
  private static func scope(of group: ProfileSet, _ options: ListeningOptions) -> ScanSpectrum.Scope
  {
    let leader = group.first ?? .tap
    let layout = leader.layout
    var scope = ScanSpectrum.Scope(
      grid: layout.scanGrid, isInaudible: leader.family.isInaudible, bins: layout.scanBins,
      hasHalfBins: false)
    group.visit {
      let rates = $0.family.rateHypotheses(options)
      let bins = rates.reach(of: $0.layout.scanBins)
      let lowest = min(scope.bins.lowerBound, bins.lowerBound)
      scope.bins = lowest..<max(scope.bins.upperBound, bins.upperBound)
      scope.hasHalfBins = scope.hasHalfBins || rates.count > 1
    }
    return scope
  }

  /// Call it at every tick.
  @inline(never)
  func scan(_ history: borrowing History, scratch: Scratch, found: (Sighting) -> Void) {
    for i in groups.indices {
      groups[i].countdown &-= History.tick
      guard groups[i].countdown == 0 else { continue }
      let (scope, watches) = (groups[i].scope, groups[i].watches)
      groups[i].countdown = scope.grid.hop
      let spectrum = scratch.carve { ScanSpectrum(scope, history.plan, in: &$0) }
      spectrum.transform(history)
      let end = history.end(isInaudible: scope.isInaudible)
      for j in watches.indices {
        if let peak = watches[j].look(at: spectrum, end: end, hop: scope.grid.hop) { found(peak) }
      }
    }
  }
}
