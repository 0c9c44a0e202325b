import EWBase

/// A bank of Goertzel resonators: the amplitudes of a few frequencies, with no buffer of samples.
///
/// A sine of peak A drives its resonator to A n / (2 sin w) after n samples, which must stay below
/// 2^30. Past that the state wraps: the result is wrong, but nothing traps.
public struct GoertzelBank {
  /// Resonators run in groups, which fill vector registers and hide the multiplier's latency.
  static var group: Int { 16 }

  private let cosines: Region<Int16>  // Q15, which is 2 cos(w) in Q14
  private let sines: Region<Int16>
  private let latest: Region<Int32>
  private let earlier: Region<Int32>

  public init(capacity: Int, in arena: inout Arena) {
    let count = capacity.dividedRoundingUp(by: Self.group) * Self.group
    cosines = arena.take(count)
    sines = arena.take(count)
    latest = arena.take(count)
    earlier = arena.take(count)
  }

  /// Sets a resonator to the angle that its frequency turns through in one sample.
  public func tune(_ index: Int, to step: Angle) {
    let phasor = step.precisePhasor.clamped(to: 32767)
    cosines[index] = Int16(phasor.re)
    sines[index] = Int16(phasor.im)
  }

  public func reset() {
    latest.fill(with: 0)
    earlier.fill(with: 0)
  }

  /// Feeds the first `count` resonators.
  public func feed(_ samples: Region<Int32>, to count: Int) {
    precondition(count <= cosines.count)
    for first in stride(from: 0, to: count, by: Self.group) {
      resonate(samples, cosines.base + first, latest.base + first, earlier.base + first)
    }
  }

  /// The Fourier sum at a resonator's frequency, with the last sample as the origin of phase. A
  /// sine of peak A gives a magnitude of A n / 2.
  public subscript(index: Int) -> Complex {
    Complex(
      latest[index] &- earlier[index].times(Int32(cosines[index]), bits: 15),
      earlier[index].times(Int32(sines[index]), bits: 15))
  }

  private func resonate(
    _ samples: Region<Int32>, _ cosines: UnsafeMutablePointer<Int16>,
    _ latest: UnsafeMutablePointer<Int32>, _ earlier: UnsafeMutablePointer<Int32>
  ) {
    typealias Lanes = SIMD16<Int32>
    var (cosine, s1, s2) = (Lanes.zero, Lanes.zero, Lanes.zero)
    for lane in 0..<Self.group {
      (cosine[lane], s1[lane], s2[lane]) = (Int32(cosines[lane]), latest[lane], earlier[lane])
    }
    for i in samples.indices {
      // s1 * cosine >> 14, in halves that each fit a 16-bit multiplier.
      let high = ((s1 &>> 16) &* cosine) &<< 2
      let low = (((s1 &>> 1) & 0x7FFF) &* cosine) &>> 13
      (s1, s2) = (samples.base[i] &- s2 &+ high &+ low, s1)
    }
    for lane in 0..<Self.group { (latest[lane], earlier[lane]) = (s1[lane], s2[lane]) }
  }
}
