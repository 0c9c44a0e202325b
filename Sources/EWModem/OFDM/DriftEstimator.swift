import EWBase
import EWCoding
import EWSignal

/// Estimates from a frame's first symbols how much longer than nominal each symbol lasts. It lives
/// in scratch memory.
///
/// A symbol that is d samples late has bin k rotated by -k d / size of a turn. The estimate is the
/// d that best explains the carriers' phase changes from each pilot to the next. If there is only
/// one pilot, the header serves as the second, and the phase changes are doubled to remove its
/// BPSK.
struct DriftEstimator {
  /// The search tries this many delays each way. The largest rotates the middle carrier by half a
  /// turn.
  private static var steps: Int { 16 }

  private let layout: OFDMLayout
  private let points: Region<Complex>
  /// Each carrier's phase in the last symbol, less the known pilot phase, and its change since the
  /// symbol before.
  private let phases: Region<Phase>
  private let turns: Region<Phase>
  /// For each step, the correlation so far.
  private let scores: Region<Int32>

  @inline(never)
  init(_ layout: OFDMLayout, points: Int, in arena: inout Arena) {
    self.layout = layout
    self.points = arena.take(points)
    phases = arena.take(layout.carriers)
    turns = arena.take(layout.carriers)
    scores = arena.take(2 * Self.steps + 1, filledWith: 0)
  }

  /// The symbols that are compared, for a frame that is read from `firstSymbol`.
  static func symbols(of layout: OFDMLayout, from firstSymbol: Int) -> Range<Int> {
    let end = max(layout.pilots, 2)
    return min(firstSymbol, end - 2)..<end
  }

  /// Q16 samples: the drift in each symbol, beyond what `window` already allows for. Nil if the
  /// correlation does not stand out from noise.
  func estimate(
    _ family: Family, symbols: Range<Int>, _ history: borrowing History, window: (Int) -> Window
  ) -> Int32? {
    let known = family.scrambler(for: .preamble)
    for symbol in symbols {
      let values = history.spectrum(of: window(symbol), bins: layout.bins, in: points)
      for k in values.indices {
        var phase = Phase(Angle(of: values[k]))
        if symbol < layout.pilots {
          phase = phase - layout.pilotPhase(known, pilot: symbol, carrier: k)
        }
        turns[k] = (phase - phases[k]) * multiple
        phases[k] = phase
      }
      if symbol > symbols.lowerBound { correlate() }
    }

    var best = 1
    for step in 2..<scores.count - 1 where scores[step] > scores[best] { best = step }
    // In noise, n terms have a standard deviation of sqrt(n / 2). Four of those are sqrt(8 n).
    let terms = (symbols.count - 1) * layout.carriers
    guard scores[best] >= PhasorSum.unit * Int32(squareRoot(8 * terms)) else { return nil }
    let between = parabolicPeak(scores[best - 1], scores[best], scores[best + 1], spacing: 256)
    let found = Int32(best - Self.steps) * 256 + between.clamped(to: 256)  // Q8 steps
    return found * Int32(layout.grid.size * 256 / stepsInWindow)
  }

  /// The factor on the phase changes: 2 if the header's BPSK has to be removed.
  private var multiple: Int { layout.pilots > 1 ? 1 : 2 }

  /// The steps in a delay of `size` samples, which would turn bin 1 once.
  private var stepsInWindow: Int { 2 * Self.steps * (layout.firstBin + layout.carriers / 2) }

  private func correlate() {
    let perStep = Angle(turns: UInt32.max / UInt32(stepsInWindow)) * multiple
    for step in scores.indices {
      let perBin = perStep * (step &- Self.steps)
      var sum = PhasorSum()
      for k in turns.indices { sum.add(turns.base[k] + Phase(perBin * (layout.firstBin &+ k))) }
      scores[step] &+= sum.value.re
    }
  }
}
