import EWBase
import EWSignal

/// The latest sound, each band at the lowest rate that holds it. Positions count at the air rate.
///
/// The audible band is real, at 48 kHz, or at 24 kHz if the microphone is no faster and nothing
/// above 10 kHz is wanted. The inaudible one is complex, at 6 kHz. Both are read out as first
/// differences. That pre-emphasis removes any DC offset, and keeps voices and rumble, which are
/// loudest at the bottom of the spectrum, from leaking into the bins above them. A sine gives about
/// the same bin at each of the three rates.
struct History: ~Copyable {
  /// Differences are multiplied by this, so that rounding adds nothing to the faintest input.
  static var gain: Int32 { 4 }
  /// Sound is added in ticks of this many samples at the air rate. It divides every grid's hop.
  static var tick: Int { 96 }

  private var audible: DelayLine<Int16>
  private var inaudible: DelayLine<Complex>
  let plan: HistoryPlan
  /// The samples of the current tick that have been filled.
  private var filled = 0
  /// The end of the last whole tick.
  private(set) var now: Int64 = 0

  /// The arena's memory must be zero.
  init(_ plan: HistoryPlan, in arena: inout Arena) {
    self.plan = plan
    let filter = plan.inaudible > 0 ? Downconverter.taps : interpolatorTaps
    audible = DelayLine(
      capacity: plan.samples(in: max(plan.audible, 2 * Self.tick), isInaudible: false),
      span: filter, in: &arena)
    inaudible = DelayLine(
      capacity: plan.inaudible / Downconverter.decimation,
      span: plan.inaudible > 0 ? interpolatorTaps : 0, in: &arena)
  }

  private var samplesInTick: Int { plan.samples(in: Self.tick, isInaudible: false) }

  /// The places that the current tick has left. Fill the first few, then `commit`.
  var vacancy: Region<Int16> { audible.vacancy.prefix(samplesInTick).dropFirst(filled) }

  /// Returns whether that completed a tick.
  mutating func commit(_ count: Int) -> Bool {
    filled &+= count
    guard filled == samplesInTick else { return false }
    audible.commit(filled)
    filled = 0
    now &+= Self.tick.wide
    if inaudible.capacity > 0 { downconvert() }
    return true
  }

  private mutating func downconvert() {
    let outputs = inaudible.vacancy.prefix(Self.tick / Downconverter.decimation)
    for i in outputs.indices {
      let age = Downconverter.taps &+ (outputs.count &- 1 &- i) &* Downconverter.decimation
      outputs[i] = Downconverter.output(for: audible.run(fromAge: age))
    }
    inaudible.commit(outputs.count)
  }

  /// The position of the next sample in a band's delay line. The inaudible band lags by the
  /// downconverter's group delay.
  func end(isInaudible: Bool) -> Int64 {
    isInaudible ? now &- (Downconverter.taps / 2 - Downconverter.decimation).wide : now
  }

  /// The bin at a transform's first point. The inaudible band straddles 18 kHz, where the transform
  /// would wrap. Negating every second sample shifts it by 3 kHz, so that the first point is
  /// 15 kHz, or 5/16 of the air rate.
  static func origin(size: Int, isInaudible: Bool) -> Int { isInaudible ? size &>> 4 &* 5 : 0 }

  /// The latest samples of a band, at any scale that fits 16 bits. Audible ones go two to a point.
  @inline(never)
  func readLatest(isInaudible: Bool, into points: Region<ShortComplex>) {
    guard isInaudible else { return points.withParts { audible.readLatest(differences: $0) } }
    var peak: Int32 = 0
    inaudible.forEachRun(inLatest: points.count) { run, _ in
      for i in run.indices {
        let sample = run.base[i]
        peak |= (sample.re ^ sample.re &>> 31) | (sample.im ^ sample.im &>> 31)
      }
    }
    let excess = Int32(truncatingIfNeeded: max(17 &- peak.leadingZeroBitCount, 0))
    var sign: Int32 = 0  // all ones for every second sample
    inaudible.forEachRun(inLatest: points.count) { run, first in
      for i in run.indices {
        let sample = run.base[i] >> excess
        points.base[first &+ i] = ShortComplex(Complex(sample.re ^ sign, sample.im ^ sign))
        sign = ~sign
      }
    }
  }

  /// The `bins` of a window's transform, in `points`. The window is resampled, so that the sender's
  /// carriers fall on the bins.
  @inline(never)
  func spectrum(of window: Window, bins: Range<Int>, in points: Region<Complex>) -> Region<Complex>
  {
    if window.isInaudible {
      read(window, from: 0, into: points)
      FFT.forward(points)
    } else {
      points.withParts { read(window, from: 0, into: $0 as Region<Int32>) }
      FFT.forwardReal(points, bins: bins)
    }
    let origin = Self.origin(size: window.size, isInaudible: window.isInaudible)
    return points.dropFirst(bins.lowerBound &- origin).prefix(bins.count)
  }

  /// An audible window's samples, from the one numbered `first`.
  func read(_ window: Window, from first: Int, into samples: Region<Int32>) {
    audible.interpolate(differences: samples, fromAge: age(window, first), step: window.stretch)
  }

  /// An inaudible window's samples, from the one numbered `first`, which must be even.
  func read(_ window: Window, from first: Int, into samples: Region<Complex>) {
    inaudible.interpolate(
      samples, fromAge: age(window, first), step: window.stretch, cycles: Downconverter.cycles)
    for i in 0..<samples.count / 2 { samples[2 &* i &+ 1] = .zero - samples[2 &* i &+ 1] }
  }

  /// The age of one of a window's samples, in Q18 samples at the band's own rate.
  private func age(_ window: Window, _ sample: Int) -> Int32 {
    let one = Int32(plan.samples(in: 1 << 18, isInaudible: window.isInaudible))
    let start = (end(isInaudible: window.isInaudible) &- window.start).clamped(to: 8000)
    let fromMiddle = Int32(
      sample &- plan.samples(in: window.size, isInaudible: window.isInaudible) &>> 1)
    return max(start, 0) &* one &- Int32(sample) &<< 18 &- fromMiddle &* window.stretch.q18
  }
}

extension Region {
  /// Runs `body` on the real and imaginary parts of complex points, as one run of twice the length.
  func withParts<Part>(_ body: (Region<Part>) -> Void) {
    precondition(2 * MemoryLayout<Part>.stride == MemoryLayout<Element>.stride)
    base.withMemoryRebound(to: Part.self, capacity: 2 &* count) {
      body(Region<Part>($0, count: 2 &* count))
    }
  }
}
