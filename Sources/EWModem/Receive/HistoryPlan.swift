import EWBase
import EWSignal

/// How much sound a history keeps for a set of profiles, and at which rates.
struct HistoryPlan {
  /// How much of each band to keep, in samples at the air rate.
  let audible: Int
  let inaudible: Int
  /// Whether the audible band is held at 24 kHz.
  private let isHalved: Bool

  init(_ profiles: ProfileSet, _ rate: SampleRate) {
    var (audible, inaudible, highHz) = (0, 0, 0)
    profiles.visit {
      let reach = Self.reach(of: $0.family)
      if $0.family.isInaudible {
        inaudible = max(inaudible, reach)
      } else {
        audible = max(audible, reach)
      }
      highHz = max(highHz, $0.band.highHz)
    }
    self.audible = audible
    self.inaudible = inaudible
    // The interpolator that stretches windows is good up to 0.42 of its sample rate.
    isHalved = rate.hertz <= SampleRate.air / 2 && highHz <= 10000
  }

  /// The rate of the samples that the history is given.
  var hertz: Int32 { isHalved ? SampleRate.air / 2 : SampleRate.air }

  /// Converts `size` from samples at the air rate to samples at the band's own rate.
  func samples(in size: Int, isInaudible: Bool) -> Int {
    size &>> (isInaudible ? 3 : isHalved ? 1 : 0)
  }

  /// The complex points in a transform of `size` samples at the air rate. Real samples go two to a
  /// point.
  func points(in size: Int, isInaudible: Bool) -> Int {
    samples(in: size, isInaudible: isInaudible) &>> (isInaudible ? 0 : 1)
  }

  /// How far back a reader looks, in samples at the air rate, rounded up to whole ticks.
  private static func reach(of family: Family) -> Int {
    let layout = family.layout
    let windows =
      switch layout {
      case .ofdm(let layout): PilotDetector.latency(for: layout)
      case .fsk(let layout): 2 * layout.grid.size
      }
    let margin = Window.margin(size: layout.grid.size, isInaudible: family.isInaudible)
    return (windows + 2 * margin + History.tick).dividedRoundingUp(by: History.tick) * History.tick
  }
}
