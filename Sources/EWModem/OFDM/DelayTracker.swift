import EWBase
import EWSignal

/// A Kalman filter for when the next OFDM symbol begins. A moving hand and a clock that is off both
/// change the delay steadily, so its state is the delay and the delay's drift.
///
/// Its gain is high at first and while the SNR is good. In noise it relies on its prediction.
struct DelayTracker {
  private(set) var clock: SymbolClock
  /// Q16 samples: how much longer than nominal a symbol is.
  private(set) var drift: Int32 = 0
  /// Q16 samples squared.
  private var delayVariance: Int64 = 0
  private var driftVariance: Int64
  private var covariance: Int64 = 0
  private let period: Int

  /// The first symbol sets the origin of delay, so only the drift is uncertain.
  init(_ clock: SymbolClock, period: Int, drift: Int32, deviationPPM: Int32) {
    self.clock = clock
    self.period = period
    let deviation = Skew(ppm: deviationPPM).excess(of: period << 8)  // Q8 samples
    driftVariance = (deviation &* deviation).wide
    self.drift = drift.clamped(to: mostDrift)
  }

  private var mostDrift: Int32 { Int32(period) &* (Window.mostStretch / 4) }

  var stretch: Skew { Skew(q18: drift &* 4 / Int32(period)) }

  /// Q16 samples: by how much `update` would move the delay.
  func correction(for error: OFDMSymbol.CommonError) -> Int32 {
    ((delayVariance &* weightedInnovation(error)) &>> 8).clamped(to: 1 << 17)
  }

  /// The innovation divided by its variance, in Q8 per sample.
  @inline(never)
  private func weightedInnovation(_ error: OFDMSymbol.CommonError) -> Int64 {
    (error.gradient &* 65536 &+ error.undone.wide &* error.information) / varianceRatio(error)
  }

  /// Q16: the innovation's variance over the measurement's. That is 1 + P J, for the delay's
  /// variance P and the measurement's Fisher information J.
  private func varianceRatio(_ error: OFDMSymbol.CommonError) -> Int64 {
    65536 &+ (delayVariance &* error.information) &>> 8
  }

  /// The measurement update. Returns the correction to the delay, in Q16 samples.
  mutating func update(_ error: OFDMSymbol.CommonError) -> Int32 {
    let (correction, varianceRatio, information) = (
      correction(for: error), varianceRatio(error), error.information
    )
    clock.move(by: correction)
    let change = ((covariance &* weightedInnovation(error)) &>> 8).clamped(to: mostDrift)
    drift = (drift &+ change).clamped(to: mostDrift)
    driftVariance = max(
      driftVariance &- (covariance &* covariance &* information / varianceRatio) &>> 8, 0)
    delayVariance = delayVariance &* 65536 / varianceRatio
    covariance = covariance &* 65536 / varianceRatio
    return correction
  }

  /// Moves on to the next symbol.
  mutating func predict() {
    clock.move(by: drift, whole: period)
    // The process noise is a hand's acceleration, taken as white, so it grows with the cube of the
    // period. For a short symbol it is 88 / 2^16, or (0.037 samples)^2: 1.8 m/s^2 for 12 ms.
    let noise = (period &* period / 16384 &* period / 512 &* 4).wide
    let limit: Int64 = 4 &* 65536
    delayVariance = min(delayVariance &+ 2 &* covariance &+ driftVariance &+ noise / 3, limit)
    covariance = min(covariance &+ driftVariance &+ noise / 2, delayVariance)
    driftVariance = min(driftVariance &+ noise, limit)
  }

  mutating func skip(_ samples: Int) { clock.move(by: 0, whole: samples) }
}
