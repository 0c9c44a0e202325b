import EWBase
import EWSignal

/// Plays a message on a bulk profile at the air rate, a sample at a time.
///
/// Peaks are clipped without filtering. The band fills nearly the whole spectrum, so a filter could
/// remove little of the distortion. Equal peaks also keep a speaker's limiter from changing its
/// gain.
struct BulkPlayer: ~Copyable {
  /// Q12 points are multiplied by this, which leaves the transform's sums below 2^30.
  private static var boost: Int32 { 16 }
  /// The RMS of a symbol's samples: 1664 sines of peak 2^17 give 2^17 sqrt(832).
  private static var rms: Int32 { 3_780_694 }
  /// The clipping level, 2.5 times the RMS, which leaves the distortion 27 dB down.
  private static var limit: Int32 { rms / 2 * 5 }

  private var modulator: BulkModulator
  private let transform: LongFFT
  /// The previous symbol's cyclic continuation, which fades out under the current one.
  private let tail: Region<Int32>
  /// Q30: what brings `limit` to the volume.
  private var gain: Int32 = 0
  private var position = 0
  private var remaining = 0

  init(for profiles: UInt32, in arena: inout Arena) {
    modulator = BulkModulator(for: profiles, in: &arena)
    transform = LongFFT(in: &arena)
    tail = arena.take(BulkLayout.grid.ramp)
  }

  /// Returns the samples in the whole message. A long `payload` is borrowed until they are played.
  mutating func start(
    _ payload: Region<UInt8>, on profile: BulkProfile, peak: Int32, redundancy: Int
  ) -> Int {
    remaining = modulator.start(payload, on: profile, redundancy: redundancy)
    gain = ((peak.wide &<< 30) / Self.limit.wide).low
    transform.pairs.fill(with: .zero)
    position = BulkLayout.grid.period
    return remaining
  }

  /// Silence once the message is over.
  mutating func next() -> Int16 {
    guard remaining > 0 else { return 0 }
    let grid = BulkLayout.grid
    if position == grid.period { beginSymbol() }
    var sample = sample(position &- grid.gap)
    if position < grid.ramp {
      let angle = Angle(turns: UInt32.max / UInt32(4 * grid.ramp)) * (2 * position + 1)
      sample += (tail[position] - sample).times(32768 + angle.phasor.re, bits: 16)
    }
    position &+= 1
    remaining &-= 1
    return Int16(sample.clamped(to: 32767))
  }

  /// The symbol is periodic, so `index` may be any number.
  private func sample(_ index: Int) -> Int32 {
    let pair = transform.pairs[(index & (LongFFT.size &- 1)) &>> 1]
    let clipped = (index & 1 == 0 ? pair.re : pair.im).clamped(to: Self.limit)
    return (clipped.times(gain, bits: 29) &+ 1) &>> 1
  }

  @inline(never)
  private mutating func beginSymbol() {
    for i in tail.indices { tail[i] = sample(i) }
    position = 0
    let transform = transform
    transform.pairs.fill(with: .zero)
    guard remaining > BulkLayout.grid.ramp else { return }
    modulator.describeNextSymbol {
      transform[BulkLayout.firstBin &+ $0] = $1.times(Self.boost, bits: 0)
    }
    transform.inverse()
  }
}
