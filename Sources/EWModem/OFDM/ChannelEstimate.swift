import EWBase
import EWSignal

/// Each carrier's gain and noise. The gain has a Kalman filter of its own, fed by soft decisions.
struct ChannelEstimate {
  private struct Carrier {
    var gain: Complex
    /// The variance of the error in `gain`.
    var variance: Int32
    var noise: Int32
  }

  private let carriers: Region<Carrier>

  /// `count` is at least 2.
  init(carriers count: Int, in arena: inout Arena) {
    carriers = arena.take(count, filledWith: Carrier(gain: .zero, variance: 0, noise: 0))
  }

  /// Starts from a pilot. The channel is assumed to be smooth across carriers, so the roughness of
  /// the gains is the first estimate of the noise.
  func start(from pilot: OFDMSymbol) {
    for k in carriers.indices {
      carriers[k].gain = (pilot.values[k] * pilot.softDecision(k).mean.conjugate) >> 12
    }
    // The roughness holds a carrier's own noise power and a quarter of each neighbour's, 3/2 in
    // all.
    for k in carriers.indices { pilot.carriers[k].error = roughness(at: k).energy / 3 * 2 }
    pilot.forEachLocalError { k, error in
      carriers[k].noise = max(error, OFDMSymbol.leastNoise(for: carriers[k].gain))
      carriers[k].variance = carriers[k].noise
    }
  }

  /// How far a carrier's gain is from the mean of its neighbours'.
  private func roughness(at k: Int) -> Complex {
    let own = carriers.address(of: k)
    let (below, above) = (own[k == 0 ? 1 : -1].gain, own[k == carriers.count &- 1 ? -1 : 1].gain)
    return (own.pointee.gain - (below + above) >> 1).clamped(to: OFDMSymbol.limit)
  }

  /// Gives a symbol the usual noise, and gains smoothed across carriers. The smoothing removes the
  /// share of the roughness that estimation error explains. That is nearly all of it close to the
  /// speaker, and little where echoes make the channel really rough.
  func predict(_ symbol: OFDMSymbol) {
    var excess: Int32 = 0  // Q8
    for k in carriers.indices {
      let roughness = roughness(at: k)
      symbol.carriers[k].gain = roughness
      excess &+= min(ratio(roughness.energy, carriers[k].variance, bits: 8), 1 << 14)
    }
    // The share is capped at 2/3, or 171 in Q8, which gives the plain mean of three carriers.
    let share = min(ratio(Int32(carriers.count) << 8, excess, bits: 8), 171)
    for k in carriers.indices {
      symbol.carriers[k].gain = carriers[k].gain - symbol.carriers[k].gain.times(share, bits: 8)
      symbol.carriers[k].noise = carriers[k].noise
    }
  }

  /// Noise is coloured and comes in bursts. So a carrier's noise is taken as the mean of its
  /// running average and the error around it in this symbol.
  func measureNoise(in symbol: OFDMSymbol) {
    symbol.measureErrors()
    symbol.forEachLocalError { k, error in
      let least = OFDMSymbol.leastNoise(for: symbol.carriers[k].gain)
      symbol.carriers[k].noise = max(carriers[k].noise &>> 1 &+ error &>> 1, least)
    }
  }

  /// Q8: the squared error vector magnitude of this symbol, and its usual value. Carriers are
  /// weighted by the inverse of their noise.
  func errorRatio(of symbol: OFDMSymbol) -> (now: Int32, usual: Int32) {
    var (errors, signals): (Int32, Int32) = (0, 1)
    for k in carriers.indices {
      let weight = Weight(noise: carriers[k].noise)
      errors &+= weight.of(symbol.carriers[k].error)
      signals &+= weight.of(symbol.carriers[k].gain.energy)
    }
    let usual = min(ratio(Int32(carriers.count) << 8, signals, bits: 8), 1 << 16)
    return (ratio(errors, signals, bits: 8), usual)
  }

  /// Scales every gain by `factor` (Q8), to follow a microphone's automatic gain control.
  func scale(by factor: Int32, with symbol: OFDMSymbol) {
    func scale(_ gain: inout Complex) {
      gain = gain.times(factor, bits: 8).clamped(to: OFDMSymbol.limit)
    }
    for k in carriers.indices {
      scale(&carriers[k].gain)
      scale(&symbol.carriers[k].gain)
    }
  }

  /// One step of a carrier's Kalman filter, from its value Y and the soft decision X.
  @inline(__always)
  func update(_ k: Int, from symbol: OFDMSymbol, _ softDecision: Constellation.SoftDecision) {
    let heard = symbol.carriers[k]
    var carrier = carriers[k]
    // Q12: P / (P |X|^2 + N), for the variance P and the noise N. Both are halved so that the sum
    // fits.
    let predicted = carrier.variance.times(softDecision.power, bits: 13)
    let kalmanGain = ratio(carrier.variance &>> 1, predicted &+ heard.noise &>> 1, bits: 12)
    let innovation =
      (symbol.values[k] * softDecision.mean.conjugate) >> 12
      - carrier.gain.times(softDecision.power, bits: 12)
    carrier.gain += innovation.times(kalmanGain, bits: 12)
    carrier.gain = carrier.gain.clamped(to: OFDMSymbol.limit)
    let reduction = min(kalmanGain.times(softDecision.mean.energy, bits: 24), 4096)
    carrier.variance &-= carrier.variance.times(reduction, bits: 12)
    let processNoise = heard.gain.energy &>> symbol.layout.fading &+ 1
    carrier.variance = min(carrier.variance &+ processNoise, 1 << 29)
    // The noise may rise by half at most, so that one clap does not inflate it for long.
    carrier.noise &+= min(heard.noise &- carrier.noise, carrier.noise) &>> 1
    carriers[k] = carrier
  }

  func tally(_ layout: OFDMLayout) -> QualityTally {
    var tally = QualityTally(grid: layout.grid)
    for k in carriers.indices {
      let carrier = carriers[k]
      tally.add(
        signal: carrier.gain.energy.wide, noise: carrier.noise.wide, bin: layout.firstBin + k)
    }
    return tally
  }
}
