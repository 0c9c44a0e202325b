import EWBase
import EWCoding
import EWSignal

/// Turns a bulk frame's symbols into soft bits, coherently.
///
/// Tracking is decision-directed, from decoded symbols only: those are as reliable as pilots. So a
/// burst of noise cannot disturb the estimates of timing, rate, level and channel.
struct BulkDemodulator: ~Copyable {
  /// How many samples early the FFT window begins. The timing estimate is the centre of the delay
  /// spread, and the first path may be more than a millisecond before that.
  static var lead: Int { 80 }
  /// Q16 samples a symbol. That is 900 ppm, more than the preamble's detector tolerates.
  private static var mostDrift: Int32 { 4 << 16 }

  /// Holds the current symbol's carriers, after scaling and the correction for delay.
  private let values: LongFFT
  private let channel: BulkChannel
  /// Where the current symbol's cyclic prefix ends.
  private var clock = SymbolClock(at: 0)
  /// Q16 samples: how much longer than nominal a symbol is.
  private var drift: Int32 = 0
  /// Q24: what the spectrum is multiplied by.
  private var scale: Int32 = 0
  /// The corrections applied to the current symbol so far: a delay in Q16 samples, and a Q14 gain.
  private var delay: Int32 = 0
  private var correction: Int32 = 0

  init(in arena: inout Arena) {
    values = LongFFT(in: &arena)
    channel = BulkChannel(in: &arena)
  }

  /// The first sample of the current symbol.
  var start: Int64 { clock.whole - BulkLayout.grid.gap.wide }

  /// The position at which the history will hold the current symbol's whole window.
  var due: Int64 { windowStart + (LongFFT.size + BulkHistory.margin).wide }

  var quality: Quality {
    var quality = channel.tally.quality(
      scaledBy: Decibels(amplitude: scale) - Decibels(amplitude: 1 << 24))
    quality.rateErrorPPM = stretch.inverse.ppm
    return quality
  }

  private var windowStart: Int64 { clock.whole - Self.lead.wide }
  private var stretch: Skew { Skew(q18: drift * 4 / Int32(BulkLayout.grid.period)) }

  /// Reads the preamble that ends at `end`, and gives `note` the LLR of each bit of the header.
  mutating func readPreamble(
    endingAt end: Int64, _ history: borrowing BulkHistory, note: (Int, Int32) -> Void
  ) {
    clock = SymbolClock(at: end - LongFFT.size.wide)
    drift = 0
    for _ in 0..<3 { refineDrift(history) }
    transform(history)
    func unturned(_ pilot: Int) -> Complex {
      (self[2 * pilot] * BulkLayout.pilotPoint(pilot).conjugate) >> 13
    }
    for pair in 1..<BulkLayout.pairs {
      let turn = unturned(2 * pair) * unturned(2 * pair - 1).conjugate
      note(pair - 1, Angle(of: turn).phasor.re / 4096)  // two nats at most, whatever the level
    }
  }

  /// Starts the channel from the preamble, now that its header's codeword is known.
  func learnPreamble(_ codeword: Region<UInt8>) {
    channel.reset()
    BulkLayout.forEachPilot(of: codeword) { channel.add(self[$0], of: $1, on: $0) }
    channel.estimateGains()
    // The silent carriers show the noise. They miss the distortion, which is assumed to be 18 dB
    // down.
    channel.learnNoise(isFirst: true) { 2 &* self[$0 | 1].energy &+ channel.gain($0).energy &>> 6 }
  }

  /// Moves on by one symbol and `samples` more.
  mutating func advance(skipping samples: Int = 0) {
    clock.move(by: drift, whole: BulkLayout.grid.period + samples)
  }

  /// Reads the current symbol, and gives `note` each bit's LLR.
  mutating func read(
    _ constellation: SquareQAM, _ history: borrowing BulkHistory, note: (Int, Int32) -> Void
  ) {
    transform(history)
    // Hard decisions underestimate a large error in delay or level, so the fit is iterated.
    for _ in 0..<3 {
      let fit = fit { nearest($0, of: constellation) }
      undo(fit)
      if fit.isSlight { break }
    }
    channel.measureNoise { error($0, for: nearest($0, of: constellation)) }
    for k in 0..<BulkLayout.carriers {
      let (matched, snr) = match(k)
      constellation.demap(matched: matched, snr: snr) { note(k &* constellation.bits &+ $0, $1) }
    }
  }

  /// Updates the estimates from the current symbol, given the `point` that each carrier really
  /// held.
  mutating func learn(point: (Int) -> Complex) {
    undo(fit(point))
    clock.move(by: delay)
    drift = (drift + delay / 2).clamped(to: Self.mostDrift)
    scale = max(((scale.wide &* correction.wide) &>> 14).clamped(to: 1 << 30), 1)
    channel.learnNoise(isFirst: false) { k in
      let point = point(k)
      channel.add(self[k], of: point, on: k)
      return error(k, for: point)
    }
    channel.estimateGains()
  }

  private subscript(carrier: Int) -> Complex {
    get { values[BulkLayout.firstBin &+ carrier] }
    nonmutating set { values[BulkLayout.firstBin &+ carrier] = newValue }
  }

  /// Q8: Y H* / N and |H|^2 / N, for a carrier's value Y, gain H and noise N.
  private func match(_ k: Int) -> (Complex, Int32) {
    let (gain, weight) = (channel.gain(k), channel.weight(k))
    return (weight.of(self[k] * gain.conjugate), weight.of(gain.energy))
  }

  private func nearest(_ k: Int, of constellation: SquareQAM) -> Complex {
    let (matched, snr) = match(k)
    return constellation.nearest(matched: matched, snr: snr)
  }

  /// The power in a carrier's value that `point` does not explain.
  private func error(_ k: Int, for point: Complex) -> Int32 {
    (self[k] - channel.expected(k, for: point)).clamped(to: BulkChannel.limit).energy
  }

  private func fit(_ point: (Int) -> Complex) -> CommonFit {
    var fit = CommonFit()
    for k in 0..<BulkLayout.carriers {
      fit.add(
        self[k], expected: channel.expected(k, for: point(k)), bin: BulkLayout.firstBin &+ k,
        channel.weight(k))
    }
    return fit
  }

  private mutating func undo(_ fit: CommonFit) {
    let (samples, factor) = (fit.delay, fit.correction)
    adjust(advance: samples) { $0.times(factor, bits: 14) }
    delay += samples
    correction = correction.times(factor, bits: 14)
  }

  /// Fills in the values, as if the window began exactly on time.
  private mutating func transform(_ history: borrowing BulkHistory) {
    history.read(from: windowStart, stretch: stretch, into: values.pairs)
    values.forward()
    adjust(advance: Int32(Self.lead) << 16 + clock.fraction) { scaled($0) }
    delay = 0
    correction = 1 << 14
  }

  /// Changes each carrier's level, and undoes a delay of `samples` (Q16).
  private func adjust(advance samples: Int32, level: (Complex) -> Complex) {
    let perBin = Angle(turns: UInt32(bitPattern: samples)) * (65536 / LongFFT.size)
    for k in 0..<BulkLayout.carriers {
      let phasor = (perBin * (BulkLayout.firstBin &+ k)).phasor
      self[k] = level(self[k]).turned(by: phasor).clamped(to: BulkChannel.limit)
    }
  }

  private func scaled(_ value: Complex) -> Complex {
    func scaled(_ part: Int32) -> Int32 {
      ((part.wide &* scale.wide) &>> 24).clamped(to: BulkChannel.limit)
    }
    return Complex(scaled(value.re), scaled(value.im))
  }

  /// Corrects the drift by how late the preamble's second half is, and sets the scale.
  ///
  /// Each group of carriers is weighted down by how much its two halves differ. A delay rotates the
  /// low carriers least, so they dominate until the estimate is close.
  private mutating func refineDrift(_ history: borrowing BulkHistory) {
    let bins = BulkLayout.firstBin / 2..<(BulkLayout.firstBin + BulkLayout.carriers) / 2
    let (first, second) = (values.pairs.prefix(1024), values.pairs.dropFirst(1024))
    history.read(from: windowStart, stretch: stretch, into: values.pairs)
    FFT.forwardReal(first, bins: bins)
    FFT.forwardReal(second, bins: bins)
    var sum: Int64 = 1
    for bin in bins { sum += second[bin].magnitude.wide }
    // Scale half a symbol's carriers to a mean of 2^9. A whole symbol's are sqrt(2) times as large.
    scale = max((bins.count.wide &<< 33 / sum).clamped(to: 1 << 30), 1)

    var fit = CommonFit()
    let size = BulkChannel.groupSize
    for group in 0..<bins.count / size {
      let group = bins.lowerBound + group * size..<bins.lowerBound + (group + 1) * size
      var noise: Int32 = 256
      for bin in group {
        let difference = scaled(second[bin]) - scaled(first[bin])
        noise &+= difference.clamped(to: BulkChannel.limit).energy / Int32(size)
      }
      for bin in group {
        fit.add(
          scaled(second[bin]), expected: scaled(first[bin]), bin: 2 * bin, Weight(noise: noise))
      }
    }
    let change = fit.delay * Int32(BulkLayout.grid.period) / Int32(LongFFT.size / 2)
    drift = (drift + change).clamped(to: Self.mostDrift)
  }
}
