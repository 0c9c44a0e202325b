import EWBase

/// A day of the calendar, written as the number YYYYMMDD.
public struct Day: Comparable, Sendable {
  public let number: UInt32

  public init(_ number: UInt32) throws(Failure) {
    let (year, month, day) = (number / 10000, number / 100 % 100, number % 100)
    let isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    // Odd months up to July have 31 days, and so do even months from August on.
    let days = month == 2 ? (isLeap ? 29 : 28) : 30 + (month + month / 8) % 2
    guard year >= 2000, year <= 9999, month >= 1, month <= 12, day >= 1, day <= days else {
      throw .date
    }
    self.number = number
  }

  /// Today's date. A year from 1900 to 1999 is reported as a clock error, since most clocks that
  /// have lost their setting read 1970.
  public init(today number: UInt32) throws(Failure) {
    guard number < 1900_01_01 || number > 1999_12_31 else { throw .clock }
    try self.init(number)
  }

  /// Days since the end of February in the year 0. Years start in March here, so that a leap day
  /// comes last.
  private var ordinal: UInt32 {
    let months = number / 10000 * 12 + number / 100 % 100 - 3
    let (year, month) = (months / 12, months % 12)
    // From March on, five months have 153 days.
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + number % 100
  }

  /// The number of days between the two, in either order.
  public func days(from other: Day) -> UInt32 {
    let (own, theirs) = (ordinal, other.ordinal)
    return max(own, theirs) - min(own, theirs)
  }

  public static func < (a: Day, b: Day) -> Bool { a.number < b.number }
}

/// Turns the caller's wrapping milliseconds into the time since the last poll. If the clock is set
/// back, a very long time seems to pass, so everything expires instead of lasting too long.
struct Clock {
  private var last: UInt32 = 0

  mutating func elapsed(until now: UInt32) -> UInt32 {
    defer { last = now }
    return now &- last
  }
}

/// Counts milliseconds down. It may be started between polls, when the time is unknown, so it
/// ignores the first `advance` after a start.
struct Timer {
  private(set) var left: UInt32 = 0
  private var isNew = false

  var isOver: Bool { left == 0 }

  mutating func start(_ milliseconds: UInt32) { (left, isNew) = (milliseconds, true) }

  mutating func advance(by elapsed: UInt32) {
    if !isNew { left -= min(left, elapsed) }
    isNew = false
  }
}

/// Counts milliseconds up, and saturates.
struct Age {
  /// One that was never started reads as very long ago.
  private(set) var milliseconds = UInt32.max

  mutating func restart() { milliseconds = 0 }

  mutating func advance(by elapsed: UInt32) { milliseconds += min(elapsed, .max - milliseconds) }
}

/// A timer that pauses during long messages. The total pause is limited, since anyone can forge
/// one.
struct Deadline {
  private var timer = Timer()
  private let allowance: UInt32
  private var spare: UInt32 = 0

  init(_ capacity: Capacity) {
    allowance = capacity.needsLongMessages ? UInt32(capacity.message) * Timing.pausePerByte : 0
  }

  var isOver: Bool { timer.isOver }
  var left: UInt32 { timer.left }

  mutating func start(_ milliseconds: UInt32) {
    timer.start(milliseconds)
    spare = allowance
  }

  mutating func advance(by elapsed: UInt32, isPaused: Bool) {
    let paused = isPaused ? min(elapsed, spare) : 0
    spare -= paused
    timer.advance(by: elapsed - paused)
  }
}

/// The exchange's times, in milliseconds. They allow for 250 ms of audio latency each way.
public enum Timing {
  /// After an offer: time for a reply to arrive and for its preamble to be recognised.
  static var offerGap: UInt32 { 1200 }
  /// The gap after an offer once a client has sent "heard". It is well above `answerWait`, so that
  /// a reply that collided with the offer is repeated before the offer is.
  static var heldOfferGap: UInt32 { 2000 }
  /// The gap after an offer at the sparse pace. With its jitter it stays under `lately`, and a 0.35
  /// s offer on `tap` then fills a tenth of the time.
  static var sparseGap: UInt32 { 3400 }
  /// The longest gap that stays under `lately`. At the sparse pace it follows a 0.65 s offer on
  /// `silent`, which then fills under a seventh of the time. It also follows "heard", to keep the
  /// offer clear of the reply.
  static var longestGap: UInt32 { 4200 }
  /// From the end of a message to the start of its answer, between usual devices.
  static var usualRoundTrip: UInt32 { 320 }
  /// After a client's first hail: that round trip, the longest delay of the answer, and its
  /// preamble.
  static var quickHailGap: UInt32 { usualRoundTrip + 8 * hailDelayPerDB + preamble }
  /// The latest that an answer to a hail can begin, allowing for it to be the second of two copies.
  static var latestHailAnswer: UInt32 { quickHailGap + 200 }
  /// After a client's later hails: the 0.9 s for which a service of version 0.1 stays quiet after
  /// any frame, and a round trip.
  static var hailGap: UInt32 { 900 + usualRoundTrip }
  /// Between reminder hails. It is less than `linger`, for which a service remembers a hail.
  static var reminderGap: UInt32 { 20000 }
  /// A service's wait before it answers a hail, for each dB of SNR below `Reception.clearDB`.
  static var hailDelayPerDB: UInt32 { 12 }
  /// After a request: a round trip and the preamble of its answer, which may come `grace` late.
  static var answerWait: UInt32 { 1050 }
  /// The bounds of a measured round trip, since the offer that was timed may have been late, or not
  /// an answer at all.
  static var leastRoundTrip: UInt32 { 200 }
  static var mostRoundTrip: UInt32 { 500 }
  /// Added to a measured round trip: `grace`, and time for the answer's preamble.
  static var answerMargin: UInt32 { grace + 80 }
  /// Added to `answerWait` on `silent-far`. An answer there may look like a beacon's 1.47 s frame,
  /// which the channel does not report as one to wait for.
  static var beacon: UInt32 { 1500 }
  /// From the start of a frame until it is recognised.
  static var preamble: UInt32 { 80 }
  /// After a frame between others: time for their next one to begin.
  static var yield: UInt32 { 500 }
  /// The most that is added at random to a pause.
  static var jitter: UInt32 { 400 }
  /// The same for the waits that follow a measured or a usual round trip.
  static var briefJitter: UInt32 { 100 }
  /// If the host answers within this time, no "pending" is sent.
  static var grace: UInt32 { 200 }
  /// Between repeats of a request that is pending.
  static var poll: UInt32 { 2500 }
  /// How long a service stays on the rung on which its offer was heard.
  static var hold: UInt32 { 10000 }
  /// A first reply is only played if its offer was heard within this time, not counting time spent
  /// hearing frames.
  static var lately: UInt32 { 5000 }
  /// After this long without the shown offer, even a much fainter one may replace it. Two repeats
  /// have been missed by then.
  static var gone: UInt32 { 10000 }
  /// The most that long messages add to a deadline, for each byte of the side's longest message. It
  /// allows about five transmissions on the slowest rung.
  static var pausePerByte: UInt32 { 250 }
  /// For the host to answer a request: 30 s for an acquirer, and 15 s for a cashier.
  public static var decision: UInt32 { 45000 }
  /// How long a service keeps its keys once it has nothing more to do.
  public static var linger: UInt32 { 30000 }
  /// From a request to giving up on its answer.
  public static var patience: UInt32 { decision + linger }
}
