/// When the frames of one step begin.
struct Schedule {
  private static var turns: Int { 9 }

  private let isOdd: Bool

  init(_ announcement: Announcement, step: UInt64) { isOdd = announcement.address.minor & 1 == 1 }

  /// The first start from `earliest` on, in milliseconds into the step.
  func start(from earliest: Int) -> Int? {
    for turn in 0..<Self.turns {
      let start = (2 * turn + (isOdd ? 1 : 0)) * Moment.stepMilliseconds / (2 * Self.turns)
      if start >= earliest { return start }
    }
    return nil
  }
}
