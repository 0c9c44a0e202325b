/// Spreads the turbo decoder's work over time, so that each block of 10 ms stays within a small
/// processor's budget.
struct DecodePacer {
  /// The decoder's turns in each tick, and in each block. It decodes at most one window in a turn.
  static var turnsPerTick: Int { 3 }
  private static var turnsPerBlock: Int { turnsPerTick * 480 / History.tick }

  /// A token bucket. Each turn adds the windows allowed in a block, and a window costs
  /// `turnsPerBlock`.
  private var credit = 0

  mutating func reset() { credit = 0 }

  /// Whether this turn may decode a window of the frame that `readers` hold at `index`.
  mutating func allowsWindow(of index: Int, in readers: ReaderPool, passes: Int) -> Bool {
    // Frames of `desk` follow each other too fast for any pause.
    if readers[index].header?.profile == .desk { return true }
    credit += Self.windowsPerBlock(beside: index, in: readers, passes: passes)
    guard credit >= Self.turnsPerBlock else { return false }
    credit -= Self.turnsPerBlock
    return true
  }

  /// How many windows fit in a Cortex-M4's budget for a block, beside the other readers' work.
  private static func windowsPerBlock(beside index: Int, in readers: ReaderPool, passes: Int)
    -> Int
  {
    // During the first passes, a further frame may have begun and not have been sighted yet.
    var windows = passes < 4 ? 6 : turnsPerBlock
    for i in readers.indices where i != index {
      switch readers[i].stage {
      case .idle: break
      case .header: return 2  // the pilots are read in a burst
      case .payload: windows = 9
      case .heard: windows = 6  // the next frame may be beginning
      }
    }
    return windows
  }
}
