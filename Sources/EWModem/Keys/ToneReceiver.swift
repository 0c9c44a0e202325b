import EWBase
import EWSignal

/// A key or message that was heard. A reader gives its times in frames, and a receiver in samples.
public struct ToneEvent<Content> {
  public let content: Content
  public let start: Int64
  public let end: Int64
}

/// Turns a sequence of spectra into events: telephone keys, or messages of digit tones.
public protocol ToneReader {
  associatedtype Content

  static var layout: ToneLayout { get }
  static func hertz(_ tone: Int) -> Int

  var hasEvent: Bool { get }

  /// Filters a sample before it is analysed. It has `ToneSpectrum.fraction` fractional bits.
  mutating func filter(_ sample: Int32) -> Int32
  /// Only called when no event is waiting.
  mutating func read(_ spectrum: ToneSpectrum, frame: Int64)
  /// Ends whatever is under way, and forgets all that was heard. Only called with no event waiting.
  mutating func close(frame: Int64)
  mutating func takeEvent() -> ToneEvent<Content>?
}

/// Takes samples at any rate and in blocks of any size, and gives a reader's events.
public struct ToneReceiver<Reader: ToneReader>: ~Copyable {
  private let rate: Int
  private var resampler: Resampler
  private var spectrum: ToneSpectrum
  private var reader: Reader
  private var taken: Int64 = 0
  /// Samples that were taken before frame 0.
  private var origin: Int64 = 0
  private var frame: Int64 = 0
  /// While it is finishing, the samples of silence that are still to be heard.
  private var padding: Int?

  public init(_ reader: Reader, _ rate: SampleRate, in arena: inout Arena) {
    self.rate = Int(rate.hertz)
    self.reader = reader
    resampler = Resampler(
      from: rate.hertz, to: Int32(Reader.layout.rate), bandLimited: false, in: &arena)
    spectrum = ToneSpectrum(Reader.layout, in: &arena)
  }

  /// Call this before the first sample. It is not part of `init`, whose arena may only be
  /// measuring.
  public func tune() {
    for tone in 0..<Reader.layout.toneCount { spectrum.tune(tone, to: Reader.hertz(tone)) }
  }

  /// Returns how many samples it took: it stops at an event.
  public mutating func push(_ samples: Region<Int16>) -> Int {
    var used = 0
    while used < samples.count, padding == nil, !reader.hasEvent {
      hear(samples[used])
      used += 1
      taken &+= 1
    }
    return used
  }

  public mutating func finish() {
    if padding == nil { padding = rate / 10 }
  }

  public mutating func poll() -> ToneEvent<Reader.Content>? {
    while !reader.hasEvent, let left = padding {
      if left > 0 { hear(0) } else if left == 0 { reader.close(frame: frame) }
      if left < 0 { restart() } else { padding = left - 1 }
    }
    guard let event = reader.takeEvent() else { return nil }
    return ToneEvent(
      content: event.content, start: position(of: event.start), end: position(of: event.end))
  }

  private var converts: Bool { rate != Reader.layout.rate }

  private mutating func hear(_ sample: Int16) {
    guard converts else { return analyse(sample) }
    resampler.put(sample)
    while let converted = resampler.take() { analyse(converted) }
  }

  private mutating func analyse(_ sample: Int16) {
    guard spectrum.add(reader.filter(Int32(sample) &<< ToneSpectrum.fraction)) else { return }
    reader.read(spectrum, frame: frame)
    frame &+= 1
  }

  private mutating func restart() {
    resampler.reset()
    spectrum.reset()
    (origin, frame, padding) = (taken, 0, nil)
  }

  /// The first sample that a frame stands for: half a hop before the middle of its window.
  private func position(of frame: Int64) -> Int64 {
    let layout = Reader.layout
    let lag = (layout.window - layout.hop) / 2 + (converts ? resampler.delay : 0)
    let analysed = max(0, frame &* layout.hop.wide &- lag.wide)
    // Whole seconds first, so that no running time overflows the product.
    let (seconds, rest) = analysed.quotientAndRemainder(dividingBy: layout.rate.wide)
    return min(taken, origin &+ seconds &* rate.wide &+ rest &* rate.wide / layout.rate.wide)
  }
}
