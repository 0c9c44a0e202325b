import EWBase

/// A Kalman filter for when the next OFDM symbol begins. A moving hand and a clock that is off both
/// change the delay steadily, so it follows the delay and its drift.
///
/// It is quick at first and while the signal is good, and coasts through noise.
struct DelayTracker {
  private(set) var clock: SymbolClock
  /// Q16 samples: how much longer than nominal a symbol is.
  private var drift: Int32 = 0
  /// Q16 samples squared: the variances of the delay and the drift, and their covariance.
  private var (delayDoubt, driftDoubt, sharedDoubt): (Int64, Int64, Int64) = (0, 0, 0)
  private let period: Int

  init(at position: Int64, period: Int) {
    clock = SymbolClock(at: position)
    self.period = period
    // A brisk hand, 0.15 m/s, changes the delay by one sample in 2300.
    driftDoubt = (period * period / 80).wide
  }

  /// `evidence` is the slope of a symbol's log likelihood against its delay, and `information` its
  /// curvature, both in Q8 and per sample. Returns the correction in Q16 samples.
  mutating func update(evidence: Int64, information: Int64) -> Int32 {
    let total = 65536 + (delayDoubt &* information) &>> 8
    let pull = evidence &* 65536 / total
    let late = ((delayDoubt &* pull) &>> 8).clamped(to: 1 << 17)
    drift = (drift.wide + (sharedDoubt &* pull) &>> 8).clamped(to: 4 << 16)
    clock.move(by: late)
    driftDoubt = max(driftDoubt - (sharedDoubt &* sharedDoubt &* information / total) &>> 8, 0)
    delayDoubt = delayDoubt &* 65536 / total
    sharedDoubt = sharedDoubt &* 65536 / total
    return late
  }

  /// Moves on to the next symbol.
  mutating func tick() {
    clock.move(by: drift, whole: period)
    // A shaking hand accelerates by about 1 m/s^2.
    let shake = (period * period / 16384 * period / 512 + 1).wide
    let limit: Int64 = 4 * 65536
    delayDoubt = min(delayDoubt + 2 &* sharedDoubt + driftDoubt + shake / 3, limit)
    sharedDoubt = min(sharedDoubt + driftDoubt + shake / 2, delayDoubt)
    driftDoubt = min(driftDoubt + shake, limit)
  }

  mutating func skip(_ samples: Int) { clock.move(by: 0, whole: samples) }
}
