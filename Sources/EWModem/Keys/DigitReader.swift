import EWBase
import EWCoding

/// Finds messages of digit tones, in frames of 10 ms. The start marks give the timing of the slots.
/// In each slot it picks the tone that has risen most, so that echoes of earlier tones do not
/// count.
public struct DigitReader: ToneReader {
  public typealias Content = Result<Region<UInt8>, Failure>

  private struct Message {
    let start: Int64
    /// Frames until the slot is over.
    var wait: Int
    /// The tones of the last two slots. Until the start marks are over, the last is the low mark.
    var last = DigitCode.lowMark
    var beforeLast = DigitCode.lowMark
    var code = DigitCode()
    var length = 0
  }

  public static var layout: ToneLayout {
    ToneLayout(rate: 24000, hop: 240, toneCount: DigitCode.toneCount)
  }
  private static var slot: Int { DigitHistory.slot }

  private let isChecked: Bool
  private let text: Region<UInt8>
  private var history: DigitHistory
  private var message: Message?
  /// Whether a message was reported as damaged, and its end marks may still come.
  private var endIsDue = false
  /// Frames until the marks that were last heard have left the history.
  private var staleMarks = 0
  private var event: ToneEvent<Content>?

  public init(withCheck: Bool, in arena: inout Arena) {
    isChecked = withCheck
    text = arena.take(Dialer.longest + (withCheck ? DigitCode.checkLength : 0))
    history = DigitHistory(in: &arena)
  }

  public static func hertz(_ tone: Int) -> Int { DigitCode.hertz(tone) }

  public var hasEvent: Bool { event != nil }

  public func filter(_ sample: Int32) -> Int32 { sample }

  public mutating func takeEvent() -> ToneEvent<Content>? { event.take() }

  public mutating func close(frame: Int64) {
    if let message { report(.failure(.cutShort), from: message.start, to: frame) }
    history.reset()
    (endIsDue, staleMarks) = (false, 0)
  }

  public mutating func read(_ spectrum: ToneSpectrum, frame: Int64) {
    history.add(spectrum)
    staleMarks = max(0, staleMarks - 1)
    message?.wait -= 1
    findStart(frame)
    guard var current = message else { return findStrayEnd(frame) }
    guard current.wait <= 0, event == nil else { return }
    do throws(Failure) {
      let isOver = try readSlot(&current)
      message = current
      guard isOver else { return }
      (endIsDue, staleMarks) = (false, Self.slot)
      report(.success(try checked(text.prefix(current.length))), from: current.start, to: frame)
    } catch {
      report(.failure(error), from: current.start, to: frame)
    }
  }

  private mutating func report(_ content: Content, from start: Int64, to frame: Int64) {
    event = ToneEvent(content: content, start: start, end: max(start, frame &+ 1))
    message = nil
  }

  /// Start marks count at any time, so that a message that breaks off does not hide the next.
  private mutating func findStart(_ frame: Int64) {
    guard history.holdsMarks(DigitCode.lowMark, then: DigitCode.highMark) else { return }
    // The overtones of clipped digits can look like marks, but are weaker than those digits.
    guard message == nil || staleMarks == 0 && history.lowMarkOutdidDigits else { return }
    let heard = history.onset(DigitCode.highMark, near: 14, reach: 10) + 1
    let start = frame &+ (1 - heard - Self.slot).wide
    if let message { report(.failure(.cutShort), from: message.start, to: start &- 1) }
    message = Message(start: start, wait: Self.slot - heard)
    (endIsDue, staleMarks) = (true, 2 * Self.slot)
  }

  /// An end without a start means that the recording began too late.
  private mutating func findStrayEnd(_ frame: Int64) {
    guard staleMarks == 0, history.holdsMarks(DigitCode.highMark, then: DigitCode.lowMark) else {
      return
    }
    if !endIsDue { report(.failure(.cutShort), from: frame &- (2 * Self.slot).wide, to: frame) }
    (endIsDue, staleMarks) = (false, 2 * Self.slot)
  }

  /// True once the end marks are over.
  private func readSlot(_ message: inout Message) throws(Failure) -> Bool {
    message.wait += Self.slot
    guard message.last != DigitCode.lowMark else {
      message.last = DigitCode.highMark
      return false
    }
    let tone = try newTone(in: message)
    if message.last == DigitCode.highMark, message.length > 0 {
      guard tone == DigitCode.lowMark else { throw .garbled }
      return true
    }
    if tone == DigitCode.lowMark { throw .cutShort }  // another message begins
    if tone != DigitCode.highMark {
      let character = DigitCode.character(of: tone)
      guard message.code.tone(for: character) == tone else { throw .garbled }
      guard message.length < text.count else { throw .tooLong }
      text[message.length] = character
      message.length += 1
    }
    // Track the sender's timing, by at most one frame in each slot.
    if tone != message.last {
      let due = Self.slot - 1
      message.wait += (due - history.onset(tone, near: due, reach: 4)).signum()
    }
    (message.beforeLast, message.last) = (message.last, tone)
    return false
  }

  /// The tone of the slot that has just ended. Only a separator can follow itself.
  private func newTone(in message: Message) throws(Failure) -> Int {
    var (best, rise, nextRise) = (0, Int32.min, Int32.min)
    for tone in 0..<DigitCode.toneCount where tone != message.last || tone == DigitCode.separator {
      let risen = history.level(tone) - background(of: tone, in: message)
      nextRise = max(nextRise, min(rise, risen))
      if risen > rise { (best, rise) = (tone, risen) }
    }
    let last = history.level(message.last, slotsAgo: 1)
    // Noise seldom doubles from one slot to the next, unless it is far weaker than the tones.
    let standsOut = rise > min(background(of: best, in: message), last / 4)
    guard standsOut, rise > max(DigitHistory.faintest, last / 64) else { throw .cutShort }
    // Without a CRC, the tone must have risen twice as much as the runner-up.
    guard isChecked || rise / 2 > nextRise else { throw .garbled }
    return best
  }

  /// The level expected at a tone's frequency if it is not sounding: steady noise, or a dying echo.
  private func background(of tone: Int, in message: Message) -> Int32 {
    let before = history.level(tone, slotsAgo: 1)
    return tone == message.last ? before / 2 : tone == message.beforeLast ? before / 3 : before
  }

  /// The text without its check.
  private func checked(_ all: Region<UInt8>) throws(Failure) -> Region<UInt8> {
    guard isChecked else { return all }
    guard all.count > DigitCode.checkLength else { throw .checksum }
    let text = all.prefix(all.count - DigitCode.checkLength)
    let crc = CRC16(text).value
    for index in 0..<DigitCode.checkLength {
      guard all[text.count + index] == DigitCode.check(crc, at: index) else { throw .checksum }
    }
    return text
  }
}
