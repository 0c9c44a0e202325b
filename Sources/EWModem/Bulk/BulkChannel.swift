import EWBase
import EWSignal

/// Each carrier's gain and noise, learned from the preamble and from the symbols that were decoded.
///
/// A gain is the least-squares fit to its carrier's past values, regularised towards its
/// neighbours' gains. The neighbours matter most at the start of a frame, and they give the only
/// estimate for the carriers that are silent in the preamble.
struct BulkChannel {
  /// Values and gains are scaled to about 2^10 and held below this, so that products fit 32 bits.
  static var limit: Int32 { 1 << 14 }
  /// The number of adjacent carriers that share one estimate of the noise.
  static var groupSize: Int { 16 }

  private struct Carrier {
    /// For received values Y and sent points X, the sums of Y X* in Q4 and of |X|^2 in Q8.
    var correlation = Complex.zero
    var power: Int32 = 0
    var gain: (re: Int16, im: Int16) = (0, 0)
  }

  private let carriers: Region<Carrier>
  /// Each group's noise power: the running average, and the value for the current symbol. It
  /// includes echo, distortion and the error in the gains.
  private let noises: Region<(usual: Int32, now: Int32)>

  init(in arena: inout Arena) {
    carriers = arena.take(BulkLayout.carriers)
    noises = arena.take(BulkLayout.carriers / Self.groupSize)
  }

  func gain(_ k: Int) -> Complex { Complex(Int32(carriers[k].gain.re), Int32(carriers[k].gain.im)) }

  /// What a carrier would give for `point` if there were no noise.
  func expected(_ k: Int, for point: Complex) -> Complex {
    ((gain(k) * point) >> 12).clamped(to: Self.limit)
  }

  func weight(_ k: Int) -> Weight { Weight(noise: noises[k / Self.groupSize].now) }

  func reset() { carriers.fill(with: Carrier()) }

  /// Adds a received value whose sent point is known. The forgetting factor is 15/16.
  func add(_ value: Complex, of point: Complex, on k: Int) {
    var carrier = carriers[k]
    carrier.correlation += (value * point.conjugate) >> 8 - carrier.correlation >> 4
    carrier.power &+= point.energy &>> 16 &- carrier.power &>> 4
    carriers[k] = carrier
  }

  /// Works out the gains. The neighbours together count as much as one symbol of a carrier's own.
  func estimateGains() {
    for k in carriers.indices {
      // Smooth over five carriers, with triangular weights.
      var (correlation, power) = (Complex.zero, Int32(1))
      for j in max(k &- 2, 0)..<min(k &+ 3, carriers.count) {
        let weight = Int32(truncatingIfNeeded: 3 &- max(j &- k, k &- j))
        correlation += carriers[j].correlation.times(weight, bits: 0)
        power &+= carriers[j].power &* weight
      }
      let smooth = correlation.times(1 << 30 / power, bits: 22)  // Q4
      let gain = (carriers[k].correlation + smooth)
        .times(1 << 30 / (carriers[k].power &+ 256), bits: 26).clamped(to: Self.limit)
      carriers[k].gain = (Int16(gain.re), Int16(gain.im))
    }
  }

  /// Averages each carrier's `error`, a power, into the usual noise with a weight of 1/2, or of 1
  /// if `isFirst`. A group's SNR is capped at 2^9, or 27 dB, which bounds every weighted value.
  func learnNoise(isFirst: Bool, error: (Int) -> Int32) {
    for group in noises.indices {
      let noise = mean(error, in: group)
      let least = mean({ gain($0).energy }, in: group) >> 9 + 4
      noises[group].usual = max(isFirst ? noise : noise / 2 + noises[group].usual / 2, least)
      noises[group].now = noises[group].usual
    }
  }

  /// Raises the current symbol's noise wherever its `error` is above the usual, as in a burst.
  func measureNoise(error: (Int) -> Int32) {
    for group in noises.indices {
      noises[group].now = max(noises[group].usual, mean(error, in: group))
    }
  }

  private func mean(_ power: (Int) -> Int32, in group: Int) -> Int32 {
    var mean: Int32 = 0
    for k in group * Self.groupSize..<(group + 1) * Self.groupSize {
      mean &+= power(k) / Int32(Self.groupSize)
    }
    return mean
  }

  var tally: QualityTally {
    var tally = QualityTally(grid: BulkLayout.grid)
    for k in carriers.indices {
      tally.add(
        signal: gain(k).energy.wide, noise: noises[k / Self.groupSize].usual.wide,
        bin: BulkLayout.firstBin + k)
    }
    return tally
  }
}
