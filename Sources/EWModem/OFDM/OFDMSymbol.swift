import EWBase
import EWCoding
import EWSignal

/// One received OFDM symbol, with the channel as it stands for that symbol. It lives in scratch
/// memory.
struct OFDMSymbol {
  /// Values and gains are scaled to about 2^10 and held below this, so that products fit 32 bits.
  static var limit: Int32 { 1 << 14 }

  enum Content {
    case pilot(Int, Scrambler)
    case data(Constellation)
  }

  struct Carrier {
    var gain: Complex
    /// The power in the carrier's value that the likely points do not explain.
    var error: Int32
    var noise: Int32
  }

  let layout: OFDMLayout
  let content: Content
  /// The transform's memory, and the part of it that holds the carriers' values.
  let points: Region<Complex>
  var values = Region<Complex>.empty
  let carriers: Region<Carrier>
  /// Q16 samples: the delay beyond the predicted one that has been removed from `values`.
  var undone: Int32 = 0

  @inline(never)
  init(_ layout: OFDMLayout, _ content: Content, points: Int, in arena: inout Arena) {
    self.layout = layout
    self.content = content
    // The carriers are filled in after the transform, so they may cover its unused top.
    let used = min(layout.bins.upperBound, points)
    let mark = arena
    let _: Region<Complex> = arena.take(used)
    carriers = arena.take(layout.carriers)
    self.points = arena.lend(since: mark, atLeast: points * MemoryLayout<Complex>.stride)
      .carve { $0.take(points) }
  }

  /// Caps a carrier's SNR at 2^10, or 30 dB, which bounds every weighted value.
  static func leastNoise(for gain: Complex) -> Int32 { gain.energy &>> 10 &+ 4 }

  /// Undoes a delay of `samples` (Q16), which turns each carrier in proportion to its frequency.
  func advance(by samples: Int32) {
    let perBin = Angle(turns: UInt32(bitPattern: samples)) * (65536 / layout.grid.size)
    for k in values.indices {
      let turned = values[k].turned(by: (perBin * (layout.firstBin &+ k)).phasor)
      values[k] = turned.clamped(to: Self.limit)
    }
  }

  /// The soft decision on a carrier.
  #if !EW_SMALL
    @inline(__always)
  #endif
  func softDecision(_ k: Int) -> Constellation.SoftDecision {
    switch content {
    case .pilot(let pilot, let scrambler):
      return Constellation.SoftDecision(
        mean: layout.pilotPoint(scrambler, pilot: pilot, carrier: k))
    case .data(let constellation):
      let weight = Weight(noise: carriers[k].noise)
      return constellation.softDecision(
        matched: weight.of(values[k] * carriers[k].gain.conjugate),
        snr: weight.of(carriers[k].gain.energy))
    }
  }

  /// Sets each carrier's error from the soft decisions.
  func measureErrors() {
    for k in carriers.indices {
      let (softDecision, gain) = (softDecision(k), carriers[k].gain)
      let residual = (values[k] - (gain * softDecision.mean) >> 12).clamped(to: Self.limit)
      // Q12: the variance of the soft decision.
      let variance = max(softDecision.power &- softDecision.mean.energy &>> 12, 0)
      carriers[k].error = residual.energy &+ gain.energy.times(variance, bits: 13) &* 2
    }
  }

  /// Gives `body` the mean error of the nine carriers around each.
  @inline(__always)
  func forEachLocalError(_ body: (Int, Int32) -> Void) {
    let (reach, last, carriers) = (4, carriers.count &- 1, carriers.base)
    precondition(last >= reach)
    // The band is mirrored at both ends.
    var sum = carriers[0].error.wide &- carriers[reach].error.wide
    for k in 1...reach { sum &+= 2 &* carriers[k].error.wide }
    for k in 0..<last &+ 1 {
      sum &+= carriers[min(k &+ reach, 2 &* last &- k &- reach)].error.wide
      body(k, ((sum &* 7282) &>> 16).low)  // 2^16 / 9
      sum &-= carriers[max(k &- reach, reach &- k)].error.wide
    }
  }

  /// The errors common to all carriers, in delay and in level, as measured on this symbol.
  struct CommonError {
    /// Q8, per sample: the slope and the curvature of the log likelihood against the delay.
    let gradient: Int64
    let information: Int64
    /// Q8: half of the level's relative rise. Applying only half smooths the tracking.
    let levelChange: Int32
    /// Q16 samples: the delay that had been undone when this was measured.
    let undone: Int32
  }

  var commonError: CommonError {
    var (slope, curvature): (Int64, Int64) = (0, 0)
    var (found, expected): (Int32, Int32) = (0, 0)
    for k in carriers.indices {
      let (softDecision, gain, weight) = (
        softDecision(k), carriers[k].gain, Weight(noise: carriers[k].noise)
      )
      // Y H* X* / N, where the point X is raised from Q12 to the Q15 of a phasor.
      let agreement = weight.of(values[k] * gain.conjugate)
        .turned(by: softDecision.mean.conjugate.times(8, bits: 0))
      let snr = weight.of(gain.energy)
      let bin = (layout.firstBin &+ k).wide
      slope &+= bin &* agreement.im.wide
      curvature &+= bin &* bin &* snr.times(softDecision.mean.energy, bits: 24).wide
      found &+= agreement.re &>> 2
      expected &+= snr.times(softDecision.power, bits: 14)
    }
    // A delay of one sample rotates bin k by -w, where w = 2 pi k / size. The log likelihood in
    // complex noise has a factor of 2. So the gradient is weighted by 2 w, where 201 / 16 is 4 pi,
    // and the information by 2 w^2, where 79 is 8 pi^2.
    let bits = layout.grid.size.trailingZeroBitCount
    return CommonError(
      gradient: (slope &* -201).shifted(by: -bits - 4),
      information: (curvature &* 79).shifted(by: -2 * bits),
      // The 2048, an SNR of 32 over all carriers, keeps a faint symbol from changing the level.
      levelChange: ((found - expected).wide &* 128 / (expected.wide + 2048)).clamped(to: 128),
      undone: undone)
  }
}

/// Divides by a noise power, with one division for several values.
struct Weight {
  private let reciprocal: Int32

  @inline(__always)
  init(noise: Int32) { reciprocal = Int32.max / noise }

  /// `power` over the noise in Q8, saturated at 2^21.
  @inline(__always)
  func of(_ power: Int32) -> Int32 {
    let product = power.wide &* reciprocal.wide
    // The high word alone tells whether it fits.
    let fits = UInt32(bitPattern: (product &>> 32).low &+ 1 << 12) < 1 << 13
    return fits ? (product &>> 23).low : power < 0 ? -1 << 21 : 1 << 21
  }

  @inline(__always)
  func of(_ product: Complex) -> Complex { Complex(of(product.re), of(product.im)) }
}
