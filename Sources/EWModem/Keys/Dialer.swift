import EWBase
import EWCoding
import EWSignal

/// Plays telephone keys or digit tones, computed at the device's own rate.
public struct Dialer: ~Copyable {
  /// Keys or characters in one text.
  static var longest: Int { 255 }
  /// The silence for a comma among keys, in milliseconds, as a modem keeps it (ITU-T V.250, S8).
  private static var commaPause: Int { 2000 }

  /// Two sines of equal level. A single tone has the same frequency twice, and silence has 0.
  private struct Chord {
    let low: Int16
    let high: Int16
  }

  private let rate: Int
  private let chords: Region<Chord>
  private var volume: Int32 = 70
  private var peak: Int32 = 0
  // In milliseconds, so that rounding does not add up.
  private var period = 0
  private var chordStart = 0
  // In samples.
  private var toneLength = 0
  private var fadeLength = 0
  private var length = 0
  private var position = 0
  private var chord = 0

  public init(_ rate: SampleRate, in arena: inout Arena) {
    self.rate = Int(rate.hertz)
    chords = arena.take(Self.longest + DigitCode.checkLength + 4)
  }

  public var remaining: Int { length - position }

  public mutating func setVolume(_ percent: UInt32) throws(Failure) {
    guard percent >= 1, percent <= 100 else { throw .argument }
    volume = Int32(percent)
  }

  /// `tone` and `pause` are in milliseconds.
  public mutating func start(keys: Region<UInt8>, tone: UInt32, pause: UInt32) throws(Failure) {
    guard remaining == 0 else { throw .busy }
    guard min(tone, pause) >= 40, max(tone, pause) <= 10000 else { throw .argument }
    var (count, hasKey) = (0, false)
    var typed = TypedBytes(keys)
    while let byte = typed.next() {
      // Among digit tones these two could be part of an amount or a date, so only keys skip them.
      if Self.isLayout(byte) || byte == UInt8(ascii: ".") || byte == UInt8(ascii: "/") { continue }
      var next = Chord(low: 0, high: 0)
      if byte != UInt8(ascii: ",") {
        guard let key = Keypad.key(named: byte) else { throw .notAKey }
        next = Chord(
          low: Int16(Keypad.hertz(Keypad.row(of: key))),
          high: Int16(Keypad.hertz(Keypad.column(of: key))))
        hasKey = true
      }
      guard count < Self.longest else { throw .tooLong }
      chords[count] = next
      count += 1
    }
    guard hasKey else { throw .empty }
    begin(count, tone: Int(tone), pause: Int(pause), fade: 1)
  }

  public mutating func start(digits: Region<UInt8>, withCheck: Bool) throws(Failure) {
    guard remaining == 0 else { throw .busy }
    guard rate >= DigitCode.lowestRate else { throw .band }
    var (code, crc, count) = (DigitCode(), CRC16(), 0)
    append(DigitCode.lowMark, &count)
    append(DigitCode.highMark, &count)
    var typed = TypedBytes(digits)
    while let byte = typed.next() {
      if Self.isLayout(byte) { continue }
      guard let tone = code.tone(for: byte) else { throw .notADigit }
      guard count < 2 + Self.longest else { throw .tooLong }
      append(tone, &count)
      crc.add(byte)
    }
    guard count > 2 else { throw .empty }
    for index in 0..<DigitCode.checkLength where withCheck {
      if let tone = code.tone(for: DigitCode.check(crc.value, at: index)) { append(tone, &count) }
    }
    append(DigitCode.highMark, &count)
    append(DigitCode.lowMark, &count)
    begin(count, tone: DigitCode.milliseconds, pause: 0, fade: 4)
  }

  /// Returns how many samples it wrote, which is fewer than asked only at the end.
  public mutating func pull(into block: Region<Int16>) -> Int {
    var written = 0
    while written < block.count, remaining > 0 {
      let chordEnd = chordStart + milliseconds(of: chord)
      let (start, end) = (samples(in: chordStart), samples(in: chordEnd))
      let part = block.dropFirst(written).prefix(end - position)
      play(chords[chord], from: position - start, into: part)
      written += part.count
      position += part.count
      if position == end { (chord, chordStart) = (chord + 1, chordEnd) }
    }
    return written
  }

  /// What people put in a number to make it easier to read.
  private static func isLayout(_ character: UInt8) -> Bool {
    switch Unicode.Scalar(character) {
    case " ", "\t", "\n", "\u{0B}", "\u{0C}", "\r", "-", "(", ")", "[", "]": true
    default: false
    }
  }

  private func append(_ tone: Int, _ count: inout Int) {
    let hertz = Int16(DigitCode.hertz(tone))
    chords[count] = Chord(low: hertz, high: hertz)
    count += 1
  }

  private mutating func begin(_ count: Int, tone: Int, pause: Int, fade: Int) {
    peak = 32767 * volume / 100
    period = tone + pause
    toneLength = samples(in: tone)
    fadeLength = samples(in: fade)
    var total = 0
    for index in 0..<count { total += milliseconds(of: index) }
    length = samples(in: total)
    (position, chord, chordStart) = (0, 0, 0)
  }

  private func milliseconds(of index: Int) -> Int {
    chords[index].low == 0 ? Self.commaPause : period
  }

  private func samples(in milliseconds: Int) -> Int {
    milliseconds / 1000 * rate + milliseconds % 1000 * rate / 1000
  }

  private func play(_ chord: Chord, from offset: Int, into part: Region<Int16>) {
    let (low, high) = (Angle(Int(chord.low), over: rate), Angle(Int(chord.high), over: rate))
    for i in part.indices {
      let time = offset + i
      // Each tone fades in and out, or its edges would click.
      let fade = max(0, min(min(time, toneLength - time), fadeLength))
      let level = peak * Int32(fade) / Int32(fadeLength)
      let sum = (low * time).precisePhasor.im + (high * time).precisePhasor.im
      part[i] = Int16(truncatingIfNeeded: sum.times(level, bits: 16).clamped(to: 32767))
    }
  }
}
