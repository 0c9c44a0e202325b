import EWBase
import EWCoding
import EWSignal

/// Turns OFDM symbols into soft bits, coherently.
///
/// After the pilots there are no more known symbols: each symbol's own soft decisions keep the
/// timing, the level and every carrier's gain and noise up to date.
struct OFDMDemodulator: ~Copyable {
  /// Carriers are scaled to about 2^10 and held below this, so that their products fit 32 bits.
  private static var limit: Int32 { 1 << 14 }

  /// What is known about one carrier's path.
  private struct Path {
    var gain: Complex
    /// The variance of `gain`.
    var doubt: Int32
    var noise: Int32
  }

  /// One carrier of the symbol at hand.
  private struct Heard {
    var value: Complex
    /// The path's gain, smoothed with its neighbours'.
    var gain: Complex
    /// The power in `value` that the likely points do not explain.
    var error: Int32
    var noise: Int32
  }

  /// What a symbol holds.
  enum Content {
    case pilot(Int, Scrambler)
    case data(Constellation)
  }

  private let layout: OFDMLayout
  private let paths: Region<Path>
  private var tracker: DelayTracker
  /// Q16: what the spectrum is multiplied by. 0 until the first pilot sets it.
  private var scale: Int32 = 0
  private var wasSensible = true

  init(_ layout: OFDMLayout, _ sighting: Sighting, in arena: inout Arena) {
    self.layout = layout
    paths = arena.take(layout.carriers, filledWith: Path(gain: .zero, doubt: 0, noise: 0))
    let before = sighting.firstSymbol * layout.grid.period + layout.grid.gap
    tracker = DelayTracker(at: sighting.start + before.wide, period: layout.grid.period)
  }

  static func scratchBytes(for layout: OFDMLayout) -> Int {
    Arena.measure { _ = Workspace(layout, &$0) }
  }

  /// The sighting gives the centre of the paths' delays, and the first of them is a little earlier.
  private var lead: Int { (layout.grid.gap - layout.grid.ramp) / 4 + 4 }

  /// Where the next symbol's window ends.
  var due: Int64 { tracker.clock.whole + (layout.grid.size - lead).wide }

  /// Reads the next symbol, and gives `note` each of its bits' log odds, in quarters of a nat.
  mutating func read(
    _ content: Content, from history: borrowing History, scratch: Scratch,
    note: (_ bit: Int, _ odds: Int32) -> Void
  ) {
    let work = scratch.carve { Workspace(layout, &$0) }
    let heard = work.heard
    if scale == 0 {
      hear(work, history)
      learnPaths(from: heard, content)
    } else {
      smoothGains(into: heard)
      hear(work, history)
      measureNoise(heard, content)
      // One symbol that makes no sense is an accident, and teaches nothing. Two are a change.
      let sensible = makesSense(work, history, content)
      if sensible || !wasSensible {
        follow(heard, content)
        measureNoise(heard, content)
      }
      decide(heard, content, learning: sensible || !wasSensible, note)
      wasSensible = sensible
    }
    tracker.tick()
  }

  private mutating func hear(_ work: Workspace, _ history: borrowing History) {
    let spectrum = history.spectrum(endingAt: due, in: work.pairs)
    if scale == 0 { scale = scaleToFit(spectrum) }
    for k in work.heard.indices {
      let bin = spectrum[layout.firstBin &+ k]
      work.heard[k].value = Complex(scaled(bin.re), scaled(bin.im))
      work.heard[k].noise = paths[k].noise
    }
    advance(work.heard, by: Int32(lead) << 16 + tracker.clock.fraction)
  }

  /// When audio stacks lose samples, it is most often one buffer of 10 ms. If a clear signal
  /// suddenly makes no sense, but does that much earlier, go on from there.
  private mutating func makesSense(
    _ work: Workspace, _ history: borrowing History, _ content: Content
  ) -> Bool {
    if case .data(.qam16) = content { return true }  // any point is near one of sixteen
    // Q8. Points at random angles miss the nearest QPSK point by a fifth of their power.
    let (buffer, senseless): (Int, Int32) = (Int(SampleRate.air) / 100, 48)
    let before = misfit(work.heard)
    guard before.now > senseless, before.now > before.usual * 3 / 2, before.usual < senseless else {
      return true
    }
    for step in 0..<2 {
      tracker.skip(step == 0 ? -buffer : buffer)
      hear(work, history)
      measureNoise(work.heard, content)
      if misfit(work.heard).now < min(senseless, before.now * 2 / 3) { return true }
    }
    return false
  }

  /// Q8: error over signal, in this symbol and usually, with the clearer carriers counting more.
  private func misfit(_ heard: Region<Heard>) -> (now: Int32, usual: Int32) {
    var (errors, signals): (Int32, Int32) = (0, 1)
    for k in heard.indices {
      let weight = Weight(noise: paths[k].noise)
      errors &+= weight.of(heard[k].error)
      signals &+= weight.of(heard[k].gain.energy)
    }
    return (
      ratio(errors, signals, bits: 8),
      min(ratio(Int32(heard.count) << 8, signals, bits: 8), 1 << 16)
    )
  }

  var quality: Quality {
    var tally = QualityTally(grid: layout.grid)
    for k in paths.indices {
      let bin = layout.firstBin + k
      tally.add(signal: paths[k].gain.energy.wide, noise: paths[k].noise.wide, bin: bin)
    }
    return tally.quality(scaledBy: Decibels(amplitude: scale) - Decibels(amplitude: 1 << 16))
  }

  /// Aims the geometric mean at 2^10, which a loud part of the band hardly moves.
  private func scaleToFit(_ spectrum: RealSpectrum) -> Int32 {
    var octaves = 0
    for k in paths.indices {
      octaves += 32 - spectrum[layout.firstBin + k].magnitude.leadingZeroBitCount
    }
    return 1 << max(26 - octaves / paths.count, 0)
  }

  private func scaled(_ part: Int32) -> Int32 {
    ((part.wide &* scale.wide) &>> 16).clamped(to: Self.limit)
  }

  /// Undoes a delay of `samples` (Q16), which turns each carrier in proportion to its frequency.
  private func advance(_ heard: Region<Heard>, by samples: Int32) {
    let perBin = Angle(turns: UInt32(bitPattern: samples)) * (65536 / layout.grid.size)
    for k in heard.indices {
      let turned = heard[k].value.turned(by: (perBin * (layout.firstBin &+ k)).phasor)
      heard[k].value = turned.clamped(to: Self.limit)
    }
  }

  /// A path is smooth from carrier to carrier, so the first guess at the noise is its roughness.
  private func learnPaths(from heard: Region<Heard>, _ content: Content) {
    for k in heard.indices {
      paths[k].gain = (heard[k].value * belief(k, heard, content).mean.conjugate) >> 12
    }
    for k in heard.indices { heard[k].error = roughness(at: k).energy / 3 * 2 }
    forEachLocalError(in: heard) { k, error in
      paths[k].noise = max(error, leastNoise(for: paths[k].gain))
      paths[k].doubt = paths[k].noise
    }
  }

  /// How far a carrier's gain is from the mean of its neighbours'.
  private func roughness(at k: Int) -> Complex {
    let below = paths[k == 0 ? 1 : k &- 1].gain
    let above = paths[k == paths.count &- 1 ? k &- 1 : k &+ 1].gain
    return (paths[k].gain - (below + above) >> 1).clamped(to: Self.limit)
  }

  /// Removes as much of the roughness as the doubt accounts for: nearly all of it close to the
  /// speaker, and little where echoes make the path truly rough.
  private func smoothGains(into heard: Region<Heard>) {
    var excess: Int32 = 0  // Q8
    for k in paths.indices {
      excess &+= min(ratio(roughness(at: k).energy, paths[k].doubt, bits: 8), 1 << 14)
    }
    let share = min(ratio(Int32(paths.count) << 8, excess, bits: 8), 171)  // at most 2/3
    for k in paths.indices {
      heard[k].gain = paths[k].gain - roughness(at: k).times(share, bits: 8)
    }
  }

  #if !EW_SMALL
    @inline(__always)
  #endif
  private func belief(_ k: Int, _ heard: Region<Heard>, _ content: Content) -> Constellation.Belief
  {
    switch content {
    case .pilot(let pilot, let scrambler):
      return Constellation.Belief(mean: layout.pilotPoint(scrambler, pilot: pilot, carrier: k))
    case .data(let constellation):
      let weight = Weight(noise: heard[k].noise)
      let matched = heard[k].value * heard[k].gain.conjugate
      return constellation.belief(
        matched: Complex(weight.of(matched.re), weight.of(matched.im)),
        snr: weight.of(heard[k].gain.energy))
    }
  }

  /// Noise is coloured and comes in bursts, so a carrier's is half what it usually has and half
  /// what it and its neighbours have now.
  private func measureNoise(_ heard: Region<Heard>, _ content: Content) {
    for k in heard.indices {
      let belief = belief(k, heard, content)
      let miss = (heard[k].value - (heard[k].gain * belief.mean) >> 12).clamped(to: Self.limit)
      let spread = max(belief.power &- belief.mean.energy &>> 12, 0)
      heard[k].error = miss.energy &+ heard[k].gain.energy.times(spread, bits: 13) &* 2
    }
    forEachLocalError(in: heard) { k, error in
      heard[k].noise = max(paths[k].noise &>> 1 &+ error &>> 1, leastNoise(for: heard[k].gain))
    }
  }

  /// Gives `body` the mean error around each carrier.
  @inline(__always)
  private func forEachLocalError(in heard: Region<Heard>, _ body: (Int, Int32) -> Void) {
    let (reach, last) = (4, heard.count - 1)
    func error(_ k: Int) -> Int64 { heard[k < 0 ? -k : k > last ? 2 &* last &- k : k].error.wide }
    var sum: Int64 = 0
    for k in -reach..<reach { sum &+= error(k) }
    for k in heard.indices {
      sum &+= error(k &+ reach)
      body(k, ((sum &* 7282) &>> 16).low)  // a ninth
      sum &-= error(k &- reach)
    }
  }

  /// No carrier is believed to be better than 30 dB, which bounds every weighted value.
  private func leastNoise(for gain: Complex) -> Int32 { gain.energy &>> 10 &+ 4 }

  /// A moving hand and a clock that is off both change the delay; automatic gain changes the level.
  private mutating func follow(_ heard: Region<Heard>, _ content: Content) {
    var (slope, stiffness): (Int64, Int64) = (0, 0)
    var (found, expected): (Int32, Int32) = (0, 0)
    for k in heard.indices {
      let (belief, weight) = (belief(k, heard, content), Weight(noise: heard[k].noise))
      let matched = heard[k].value * heard[k].gain.conjugate
      let agreement = Complex(weight.of(matched.re), weight.of(matched.im))
        .turned(by: belief.mean.conjugate.times(8, bits: 0))
      let snr = weight.of(heard[k].gain.energy)
      let bin = (layout.firstBin &+ k).wide
      slope &+= bin &* agreement.im.wide
      stiffness &+= bin &* bin &* snr.times(belief.mean.energy, bits: 24).wide
      found &+= agreement.re &>> 2
      expected &+= snr.times(belief.power, bits: 14)
    }
    // A delay of one sample turns bin k by 2 pi k / size, and complex noise doubles both terms.
    let bits = layout.grid.size.trailingZeroBitCount
    let late = tracker.update(
      evidence: (slope &* -201).shifted(by: -bits - 4),
      information: (stiffness &* 79).shifted(by: -2 * bits))
    advance(heard, by: late)

    let change = ((found - expected).wide &* 128 / (expected.wide + 2048)).clamped(to: 128)  // Q8
    for k in heard.indices {
      heard[k].gain = heard[k].gain.times(256 &+ change, bits: 8).clamped(to: Self.limit)
      paths[k].gain = paths[k].gain.times(256 &+ change, bits: 8).clamped(to: Self.limit)
    }
  }

  /// Hands out the soft bits, and updates each path as a Kalman filter would.
  private func decide(
    _ heard: Region<Heard>, _ content: Content, learning: Bool, _ note: (Int, Int32) -> Void
  ) {
    var bits = 0
    if case .data(let constellation) = content { bits = constellation.bits }
    for k in heard.indices {
      let (belief, now) = (belief(k, heard, content), heard[k])
      for bit in 0..<bits { note(k &* bits &+ bit, (belief.odds[bit] &+ 32) &>> 6) }
      guard learning else { continue }
      var path = paths[k]
      let weighted = path.doubt.times(belief.power, bits: 13)
      let trust = ratio(path.doubt &>> 1, weighted &+ now.noise &>> 1, bits: 12)
      let surprise =
        (now.value * belief.mean.conjugate) >> 12 - path.gain.times(belief.power, bits: 12)
      path.gain = (path.gain + surprise.times(trust, bits: 12)).clamped(to: Self.limit)
      let learned = min(trust.times(belief.mean.energy, bits: 24), 4096)
      path.doubt &-= path.doubt.times(learned, bits: 12)
      path.doubt = min(path.doubt &+ now.gain.energy &>> layout.fading &+ 1, 1 << 29)
      // One clap must not be taken for the new normal.
      path.noise &+= min(now.noise &- path.noise, path.noise) &>> 1
      paths[k] = path
    }
  }

  private struct Workspace {
    let pairs: Region<Complex>
    let heard: Region<Heard>

    init(_ layout: OFDMLayout, _ arena: inout Arena) {
      pairs = arena.take(layout.grid.size / 2)
      heard = arena.take(layout.carriers)
    }
  }
}

/// Divides by a noise power, with one division for several values.
private struct Weight {
  private let reciprocal: Int32

  @inline(__always)
  init(noise: Int32) { reciprocal = Int32.max / noise }

  /// Q8, and below 2^22.
  @inline(__always)
  func of(_ power: Int32) -> Int32 {
    let product = power.wide &* reciprocal.wide
    // The high word alone tells whether it fits.
    let fits = UInt32(bitPattern: (product &>> 32).low &+ 1 << 12) < 1 << 13
    return fits ? (product &>> 23).low : power < 0 ? -1 << 21 : 1 << 21
  }
}
