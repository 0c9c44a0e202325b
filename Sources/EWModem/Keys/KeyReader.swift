import EWBase
import EWSignal

/// Finds presses of telephone keys, in frames of 5 ms. It is strict about the start of a press
/// and then follows only its level, so that a disturbance does not make one press two.
public struct KeyReader: ToneReader {
  public struct Content {
    /// In ASCII.
    public let key: UInt8
    public let isDown: Bool
  }

  /// A key that has been heard, but not yet for long enough.
  private struct Candidate {
    let key: Int
    let start: Int64
    var last: Int64
    var evidence = KeyEvidence()
  }

  private struct Press {
    let key: Int
    let start: Int64
    var end: Int64
    var peak: Decibels
    /// The lowest level of all sound since `end`.
    var trough: Decibels
    var isDown = true
  }

  public static var layout: ToneLayout { ToneLayout(rate: 8000, hop: 40, toneCount: 8) }
  /// In frames. A drop-out of 10 ms spoils fewer frames than this, and a pause of 40 ms spoils
  /// more.
  private static var shortestPause: Int64 { 5 }
  /// A candidate restarts after this many frames, so that its sums stay bounded and recent.
  private static var mostCandidateFrames: Int32 { 40 }

  private var line = LineFilter()
  private var sound = KeyFrame()
  private var candidate: Candidate?
  private var latest: Press?
  // One frame may end a press and begin the next.
  private var release: ToneEvent<Content>?
  private var press: ToneEvent<Content>?

  public init() {}

  public static func hertz(_ tone: Int) -> Int { Keypad.hertz(tone) }

  public var hasEvent: Bool { release != nil || press != nil }

  public mutating func filter(_ sample: Int32) -> Int32 { line.apply(sample) }

  public mutating func takeEvent() -> ToneEvent<Content>? { release.take() ?? press.take() }

  public mutating func close(frame: Int64) {
    endPress()
    (line, sound, candidate, latest) = (LineFilter(), KeyFrame(), nil, nil)
  }

  public mutating func read(_ spectrum: ToneSpectrum, frame: Int64) {
    sound.advance(to: spectrum)
    followPress(frame)
    if let last = candidate?.last, frame &- last > Self.shortestPause { candidate = nil }
    if let key = sound.key, isNew(key, frame) { consider(key, frame) }
  }

  private mutating func followPress(_ frame: Int64) {
    guard var last = latest else { return }
    let (level, all) = (Decibels(power: sound.power(of: last.key)), Decibels(power: sound.power))
    last.trough = min(last.trough, all)
    if last.isDown, level > last.peak - Decibels(7) {
      // The peak decays by 0.1 dB a frame, or 20 dB a second, so that a long press may waver or
      // fade.
      last.peak = max(last.peak - Decibels(q8: 26), level)
      (last.end, last.trough) = (frame &+ 1, all)
    }
    latest = last
    if frame &+ 1 &- last.end >= Self.shortestPause { endPress() }
  }

  /// False for the key that is down, and for what may be the echo of the latest one.
  private func isNew(_ key: Int, _ frame: Int64) -> Bool {
    guard let latest else { return true }
    let level = Decibels(power: sound.power(of: key))
    // An echo is assumed to be 9 dB down for 200 ms (40 frames), and then to fall by 50 dB a second
    // (64 in Q8 a frame).
    let fallen = Decibels(q8: max(0, (frame &- latest.end).clamped(to: 1000) - 40) * 64)
    let isAboveEcho = level > latest.peak - Decibels(9) - fallen
    guard key == latest.key else { return isAboveEcho || level > latest.trough + Decibels(12) }
    return !latest.isDown && isAboveEcho && level > latest.trough + Decibels(5)
  }

  private mutating func consider(_ key: Int, _ frame: Int64) {
    var next = Candidate(key: key, start: frame, last: frame)
    if let candidate, candidate.key == key, candidate.evidence.frames < Self.mostCandidateFrames {
      next = candidate
    }
    next.evidence.add(sound, key: key, followsLast: next.last == frame &- 1)
    next.last = frame
    candidate = next
    guard next.evidence.isEnough else { return }

    endPress(by: next.start)
    let level = Decibels(power: sound.power(of: key))
    let new = Press(key: key, start: next.start, end: frame &+ 1, peak: level, trough: level)
    (latest, press, candidate) = (new, Self.event(new), nil)
  }

  private mutating func endPress(by limit: Int64 = .max) {
    guard var last = latest, last.isDown else { return }
    (last.isDown, last.end) = (false, min(last.end, limit))
    (latest, release) = (last, Self.event(last))
  }

  private static func event(_ press: Press) -> ToneEvent<Content> {
    let content = Content(key: Keypad.name(of: press.key), isDown: press.isDown)
    return ToneEvent(content: content, start: press.start, end: press.end)
  }
}
