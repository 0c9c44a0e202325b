import EWBase

/// When the frames of one 30 s step begin, in milliseconds. docs/beacons.md specifies it.
///
/// For a listener to get a whole frame within 5 s, frames must start at most 3.5 s apart. So two
/// beacons fill most of the time between them, and with random gaps they would nearly always
/// collide.
///
/// Instead, a step has nine turns of six ticks, and a frame lasts under three ticks. Even minors
/// play in the first half of each turn and odd minors in the second, so such a pair takes turns if
/// their clocks agree.
///
/// For any other pair, two turns of each step are split: an early and a late frame replace the
/// usual one. Three splits in a row try each of the turn's other five ticks. Only the third kind
/// leaves the beacon's usual place empty, which is what lets three beacons be heard at all.
struct Schedule {
  private static var turns: Int { 9 }
  private static var ticksPerTurn: Int { 6 }

  private let code: Code
  private let home: Int
  private let splitsBefore: Int

  init(_ announcement: Announcement, step: UInt64) {
    code = announcement.code
    home = Int(announcement.address.minor & 1) * Self.ticksPerTurn / 2
    splitsBefore = 2 * Int((step % 3).low)
  }

  func firstStart(from earliest: Int) -> Int? {
    for turn in 0..<Self.turns {
      let tick = turn * Self.ticksPerTurn + home
      guard let split = split(of: turn) else {
        if Self.time(of: tick) >= earliest { return Self.time(of: tick) }
        continue
      }
      let early = 1 + (splitsBefore + split) % 3
      let late = early == 3 ? 3 : 3 - early
      // Shift by up to 160 ms either way, to reach a gap that lies between two ticks. That is too
      // little to make the beacon's own frames overlap.
      let shift = Int(code[2 + split]) * 5 / 4 - 160
      let (first, second) = (
        Self.time(of: tick - early) + shift, Self.time(of: tick + late) + shift
      )
      if second >= earliest { return first >= earliest ? first : second }
    }
    return nil
  }

  /// Which of the step's two splits this turn is, if either. Each has an unsplit turn on both
  /// sides.
  private func split(of turn: Int) -> Int? {
    turn == 1 + Int(code[0]) % 3 ? 0 : turn == 5 + Int(code[1]) % 3 ? 1 : nil
  }

  private static func time(of tick: Int) -> Int {
    tick * Moment.stepMilliseconds / (turns * ticksPerTurn)
  }
}
