import EWBase

/// When the frames of one step begin, in milliseconds into it. docs/beacons.md has the reasons.
///
/// A step has nine turns of six ticks, and a frame lasts under three ticks. Even minors play in the
/// first half of each turn and odd ones in the second, so two such beacons miss each other if their
/// clocks agree. For all other pairs, two frames of each step are split: an early and a late one
/// take the place of each, and three splits in a row try every other tick of a turn.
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
      // Up to 160 ms either way, for a gap that lies between two ticks. No frame reaches the next.
      let shift = Int(code[2 + split]) * 5 / 4 - 160
      let (first, second) = (
        Self.time(of: tick - early) + shift, Self.time(of: tick + late) + shift
      )
      if second >= earliest { return first >= earliest ? first : second }
    }
    return nil
  }

  /// Which of the step's two splits this turn has, if any. A whole turn lies on each side of both.
  private func split(of turn: Int) -> Int? {
    turn == 1 + Int(code[0]) % 3 ? 0 : turn == 5 + Int(code[1]) % 3 ? 1 : nil
  }

  private static func time(of tick: Int) -> Int {
    tick * Moment.stepMilliseconds / (turns * ticksPerTurn)
  }
}
