import EWBase
import EWSignal

/// The latest samples, at the air's rate.
///
/// They are read out as differences. That removes any DC offset, and keeps voices and rumble, which
/// are loudest at the bottom of the spectrum, from leaking into the bins above them.
struct History: ~Copyable {
  /// Differences are multiplied by this, so that rounding adds nothing to the faintest input.
  static var gain: Int32 { 4 }

  private let ring: Region<Int16>
  private var head = 0
  /// How many samples there have been.
  private(set) var now: Int64 = 0

  /// The arena's memory must be zero.
  init(capacity: Int, in arena: inout Arena) { ring = arena.take(capacity) }

  mutating func append(_ sample: Int16) {
    ring[head] = sample
    advance(by: 1)
  }

  /// At most `capacity` samples.
  mutating func append(_ samples: Region<Int16>) {
    let first = samples.prefix(ring.count - head)
    ring.dropFirst(head).copy(from: first)
    if first.count < samples.count { ring.copy(from: samples.dropFirst(first.count)) }
    advance(by: samples.count)
  }

  private mutating func advance(by count: Int) {
    head += count
    if head >= ring.count { head -= ring.count }
    now += count.wide
  }

  /// Fills `differences` from the sample at `start`, or as near to it as the history reaches.
  func read(from start: Int64, into differences: Region<Int32>) {
    let age = min(max(Int((now - start).clamped(to: 1 << 20)), differences.count), ring.count - 1)
    var index = head >= age ? head - age : head - age + ring.count
    var rest = differences
    while rest.count > 0 {
      let (run, samples, out) = (min(rest.count, ring.count - index), ring.base + index, rest.base)
      let before = ring[index == 0 ? ring.count - 1 : index - 1]
      out[0] = (Int32(samples[0]) &- Int32(before)) &* Self.gain
      for i in 1..<run { out[i] = (Int32(samples[i]) &- Int32(samples[i &- 1])) &* Self.gain }
      (rest, index) = (rest.dropFirst(run), 0)
    }
  }

  /// The spectrum of the samples before `end`, twice as many as `pairs` has room for.
  func spectrum(endingAt end: Int64, in pairs: Region<Complex>) -> RealSpectrum {
    let count = 2 * pairs.count
    pairs.base.withMemoryRebound(to: Int32.self, capacity: count) {
      read(from: end - count.wide, into: Region($0, count: count))
    }
    return RealSpectrum(transforming: pairs)
  }
}
