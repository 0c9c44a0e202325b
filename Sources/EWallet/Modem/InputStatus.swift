/// The state of a receiver's or a link's input, for a level meter and to explain why nothing
/// arrives.
public struct InputStatus: Equatable, Sendable {
  /// Why no message came. The cases are in order from least to most informative.
  public enum Trouble: Comparable, Hashable, Sendable {
    case silence, noFrame, clipping, damaged, incomplete

    var error: EWalletError {
      switch self {
      case .silence: .silence
      case .noFrame: .noFrame
      case .clipping: .clipping
      case .damaged: .damaged
      case .incomplete: .incomplete
      }
    }
  }

  /// Why nothing has come since the last message.
  public var trouble: Trouble
  /// The power over the last tenth of a second, where a full-scale sine is 0.
  public var levelDB: Int
  /// Whether that tenth of a second clipped.
  public var isClipping: Bool
  /// Whether a frame is arriving.
  public var isReceiving: Bool

  /// Takes an `ew_x_status`.
  init(_ fill: (inout ew_input_status) -> Int32) {
    var raw = ew_input_status()
    raw.size = structSize(ew_input_status.self)
    assured(fill(&raw))
    let known: [Trouble] = [.silence, .clipping, .damaged, .incomplete]
    trouble = known.first { $0.error.code == raw.trouble } ?? .noFrame
    levelDB = Int(raw.level_db)
    isClipping = raw.clipping != 0
    isReceiving = raw.receiving != 0
  }
}
