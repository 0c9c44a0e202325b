import EWBase
import EWCoding
import EWSignal

/// Turns OFDM symbols into soft bits, coherently.
///
/// It first estimates the rate from the preamble's pilots. No known symbols follow, so the tracking
/// of timing, rate, level and channel is decision-directed, from each symbol's soft decisions.
struct OFDMDemodulator: ~Copyable {
  /// When audio stacks lose samples, it is most often one buffer of 10 ms.
  private static var lostBuffer: Int { Int(SampleRate.air) / 100 }

  private let layout: OFDMLayout
  private let family: Family
  /// The pilot at which reading begins.
  private let firstSymbol: Int
  private let channel: ChannelEstimate
  private var tracker: DelayTracker
  /// Q16: what the spectrum is multiplied by. 0 until the first pilot sets it.
  private var scale: Int32 = 0
  private var lastFitted = true

  init(_ layout: OFDMLayout, _ sighting: Sighting, in arena: inout Arena) {
    self.layout = layout
    family = sighting.family
    firstSymbol = sighting.firstSymbol
    channel = ChannelEstimate(carriers: layout.carriers, in: &arena)
    let period = layout.grid.period
    let clock = SymbolClock(at: sighting.start &+ (firstSymbol * period + layout.grid.gap).wide)
    let drift = sighting.rateError.inverse.q18 * Int32(period) / 4
    tracker = DelayTracker(clock, period: period, drift: drift, deviationPPM: 0)
  }

  static func scratchBytes(for layout: OFDMLayout, points: Int) -> Int {
    max(
      Arena.measure { _ = OFDMSymbol(layout, .data(.bpsk), points: points, in: &$0) },
      Arena.measure { _ = DriftEstimator(layout, points: points, in: &$0) })
  }

  var stretch: Skew { tracker.stretch }

  var quality: Quality {
    channel.tally(layout).quality(
      scaledBy: Decibels(amplitude: scale) - Decibels(amplitude: 1 << 16))
  }

  /// When the next symbol can be read. The first must wait for all the symbols that the rate is
  /// estimated from.
  var due: Int64 {
    window(ahead: scale == 0 ? max(layout.pilots, 2) - 1 - firstSymbol : 0).due
  }

  /// Reads the next symbol, and gives `note` each bit's LLR, in quarters of a nat.
  @inline(never)
  mutating func read(
    _ content: OFDMSymbol.Content, from history: borrowing History, scratch: Scratch,
    note: (_ bit: Int, _ llr: Int32) -> Void
  ) {
    let points = history.plan.points(in: layout.grid.size, isInaudible: family.isInaudible)
    if scale == 0 {
      acquire(scratch.carve { DriftEstimator(layout, points: points, in: &$0) }, history)
    }
    var symbol = scratch.carve { OFDMSymbol(layout, content, points: points, in: &$0) }
    // After a symbol that did not fit, this one may not either. Measuring the earlier position
    // first saves a transform: if it is no better, the nominal one need not be measured again.
    var earlierError: Int32 = 0
    if !lastFitted, case .data = content {
      earlierError = retry(&symbol, history, skipping: -Self.lostBuffer)
      tracker.skip(Self.lostBuffer)
    }
    if transform(&symbol, history, mayRescale: true) {
      channel.start(from: symbol)
    } else {
      let fits = findFit(&symbol, history, earlierError: earlierError)
      // A single symbol that does not fit is an outlier, and must not update the estimates. Two in
      // a row mean that the channel has changed.
      let isTrusted = fits || !lastFitted
      lastFitted = fits
      if isTrusted { track(symbol) }
      decide(symbol, learning: isTrusted, note)
    }
    tracker.predict()
  }

  /// How many samples early the FFT window begins. The sighting gives the centre of the delay
  /// spread, and the first path is a little before that.
  private var lead: Int { (layout.grid.gap - layout.grid.ramp) / 4 + 4 }

  /// The drift to the nearest sample.
  private var wholeDrift: Int { Int((tracker.drift + 0x8000) >> 16) }

  /// The window of the next symbol, or of the one `ahead` symbols after it.
  @inline(never)
  private func window(ahead: Int = 0) -> Window {
    Window(
      start: tracker.clock.whole &+ (ahead &* (layout.grid.period &+ wholeDrift) &- lead).wide,
      size: layout.grid.size, stretch: tracker.stretch, isInaudible: family.isInaudible)
  }

  /// Replaces the detector's coarse rate with an estimate.
  @inline(never)
  private mutating func acquire(_ estimator: DriftEstimator, _ history: borrowing History) {
    let symbols = DriftEstimator.symbols(of: layout, from: firstSymbol)
    let residual = estimator.estimate(family, symbols: symbols, history) {
      window(ahead: $0 - firstSymbol)
    }
    let drift = residual.map { Int32(wholeDrift) << 16 + $0 } ?? tracker.drift
    // The sighting's timing holds for the middle of the pilots.
    var clock = tracker.clock
    clock.move(by: -drift * Int32(layout.pilots - 1 - firstSymbol) / 2)
    // An estimate is good to about 200 ppm. Without one, allow for a hand at 0.2 m/s.
    tracker = DelayTracker(
      clock, period: layout.grid.period, drift: drift,
      deviationPPM: residual == nil ? 600 : 200)
  }

  /// Fills in the symbol's values, scaled, and as if the window began exactly on time.
  ///
  /// Returns whether the channel estimate should start from this symbol. That is so for the first
  /// pilot, and for a later one that is so much fainter that a clap must have covered the earlier
  /// ones.
  @inline(never)
  private mutating func transform(
    _ symbol: inout OFDMSymbol, _ history: borrowing History, mayRescale: Bool
  ) -> Bool {
    let values = history.spectrum(of: window(), bins: layout.bins, in: symbol.points)
    let before = scale
    if mayRescale, case .pilot = symbol.content {
      let fitting = Self.scale(toFit: values)
      if fitting / 4 >= scale { scale = fitting }
    }
    func scaled(_ part: Int32) -> Int32 {
      ((part.wide &* scale.wide) &>> 16).clamped(to: OFDMSymbol.limit)
    }
    for k in values.indices { values[k] = Complex(scaled(values[k].re), scaled(values[k].im)) }
    symbol.values = values
    symbol.advance(by: Int32(lead) << 16 + tracker.clock.fraction)
    return scale != before
  }

  /// The scale that brings the geometric mean of the magnitudes to about 2^10. Unlike the
  /// arithmetic mean, that is hardly moved by a loud part of the band.
  private static func scale(toFit values: Region<Complex>) -> Int32 {
    var octaves = 0
    for k in values.indices { octaves += 32 - values[k].magnitude.leadingZeroBitCount }
    return 1 << max(26 - octaves / values.count, 0)
  }

  /// Measures the symbol, and says whether it fits the channel.
  ///
  /// If a clean signal suddenly does not fit, but fits one `lostBuffer` earlier, samples were
  /// dropped, and the frame continues from there. `earlierError` is the error ratio at that earlier
  /// position, or 0 if it has not been measured.
  private mutating func findFit(
    _ symbol: inout OFDMSymbol, _ history: borrowing History, earlierError: Int32
  ) -> Bool {
    measure(&symbol)
    if case .data(.qam16) = symbol.content { return true }  // any point is near one of 16
    // Q8. Points at random angles miss the nearest QPSK point by a fifth of their power.
    let random: Int32 = 48
    let error = channel.errorRatio(of: symbol)
    guard error.now > random, error.now > error.usual * 3 / 2, error.usual < random else {
      return true
    }
    let enough = min(random, error.now &* 2 / 3)
    guard earlierError < enough else { return false }
    if retry(&symbol, history, skipping: -Self.lostBuffer) < enough { return true }
    retry(&symbol, history, skipping: Self.lostBuffer)
    return false
  }

  /// Moves the clock, measures the symbol there, and returns its error ratio.
  @discardableResult @inline(never)
  private mutating func retry(
    _ symbol: inout OFDMSymbol, _ history: borrowing History, skipping samples: Int
  ) -> Int32 {
    tracker.skip(samples)
    _ = transform(&symbol, history, mayRescale: false)
    measure(&symbol)
    return channel.errorRatio(of: symbol).now
  }

  /// Measures the symbol's noise. Soft decisions underestimate a large phase error, so while the
  /// Newton step on the delay is large, it takes the step and makes the decisions again.
  @inline(never)
  private func measure(_ symbol: inout OFDMSymbol) {
    symbol.undone = 0
    channel.predict(symbol)
    // Q16 samples: the delay that rotates the top carrier by 1/64 of a turn.
    let large = Int32((layout.grid.size &<< 10) / layout.bins.upperBound)
    // Within a short symbol, a moving hand cannot rotate the carriers far enough to need this.
    var stepsLeft = layout.grid.size > Grid.short.size ? 3 : 0
    while true {
      channel.measureNoise(in: symbol)
      guard stepsLeft > 0 else { return }
      let step = tracker.correction(for: symbol.commonError) &- symbol.undone
      guard step.magnitude > large else { return }
      symbol.advance(by: step)
      symbol.undone &+= step
      stepsLeft &-= 1
    }
  }

  /// Corrects the delay and the level by what the symbol shows of them.
  private mutating func track(_ symbol: OFDMSymbol) {
    let error = symbol.commonError
    symbol.advance(by: tracker.update(error) - error.undone)
    if error.levelChange != 0 { channel.scale(by: 256 &+ error.levelChange, with: symbol) }
  }

  private func decide(_ symbol: OFDMSymbol, learning: Bool, _ note: (Int, Int32) -> Void) {
    var bits = 0
    if case .data(let constellation) = symbol.content { bits = constellation.bits }
    for k in symbol.carriers.indices {
      let softDecision = symbol.softDecision(k)
      for bit in 0..<bits { note(k &* bits &+ bit, (softDecision.llr[bit] &+ 32) &>> 6) }
      if learning { channel.update(k, from: symbol, softDecision) }
    }
  }
}
