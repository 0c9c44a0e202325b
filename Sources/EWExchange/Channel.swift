import EWBase

/// How sturdily a message is sent. There are two ladders, each from fastest to sturdiest.
public enum Rung: UInt8, Sendable {
  case counter, tap, noisy, tones
  case silent, silentFar

  public var isSilent: Bool { rawValue >= Rung.silent.rawValue }

  /// One in this many offers is on this rung. The slow ones are rare, as they keep everyone waiting.
  var rarity: Int {
    switch self {
    case .counter, .silent: 1
    case .tap: 2
    case .noisy: 4
    case .silentFar: 6
    case .tones: 16
    }
  }
}

/// The rungs that a channel can play and hear.
public struct Ladder: Sendable {
  private var bits: UInt8 = 0

  public init() {}

  public mutating func insert(_ rung: Rung) { bits |= 1 << rung.rawValue }

  public func contains(_ rung: Rung) -> Bool { bits & (1 << rung.rawValue) != 0 }

  public func top(silent: Bool) -> Rung? { first(from: silent ? Rung.silent.rawValue : 0, silent) }

  /// `steps` further down the same ladder, or its last rung. So what is inaudible stays inaudible.
  func below(_ rung: Rung, steps: Int) -> Rung {
    var rung = first(from: rung.rawValue, rung.isSilent) ?? top(silent: rung.isSilent) ?? rung
    for _ in 0..<min(steps, 3) { rung = first(from: rung.rawValue + 1, rung.isSilent) ?? rung }
    return rung
  }

  private func first(from start: UInt8, _ silent: Bool) -> Rung? {
    let rung = Rung(rawValue: start + UInt8((bits >> start).trailingZeroBitCount))
    return rung?.isSilent == silent ? rung : nil
  }
}

/// Where the exchange's messages come from and go to. It may lose, repeat, delay and forge them.
public protocol Channel: ~Copyable {
  var ladder: Ladder { get }
  /// The most bytes in a message.
  var capacity: Int { get }
  var isPlaying: Bool { get }

  /// Whether there is a frame to wait for on that ladder. The other's frames are in another band.
  func isHearing(silent: Bool) -> Bool
  /// Whether a message of many frames is being played, or heard on that ladder. It may take minutes.
  func isCarryingLongMessage(silent: Bool) -> Bool

  /// The bytes are valid until the channel's next call.
  mutating func receive() -> (message: Region<UInt8>, rung: Rung)?
  /// Copies the message. Only call it while nothing is playing.
  mutating func play(_ message: Region<UInt8>, on rung: Rung)
  /// Cuts short whatever is playing.
  mutating func stop()
}
