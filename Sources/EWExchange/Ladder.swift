/// A profile as a step on one of two ladders, an audible and an inaudible one. Each step down is
/// slower and more robust.
public enum Rung: Sendable {
  case counter, tap, noisy, tones
  case silent, silentFar

  public var isSilent: Bool {
    switch self {
    case .counter, .tap, .noisy, .tones: false
    case .silent, .silentFar: true
    }
  }

  /// Whether an offer takes seconds on this rung. On the others it takes 0.8 s at most.
  var isSlow: Bool {
    switch self {
    case .counter, .tap, .silent: false
    case .noisy, .tones, .silentFar: true
    }
  }

  /// The next rung down the same ladder.
  fileprivate var sturdier: Rung? {
    switch self {
    case .counter: .tap
    case .tap: .noisy
    case .noisy: .tones
    case .silent: .silentFar
    case .tones, .silentFar: nil
    }
  }

  func isFaster(than other: Rung) -> Bool {
    var rung = sturdier
    while rung != nil, rung != other { rung = rung?.sturdier }
    return rung != nil
  }
}

/// The rungs that a channel can play and hear.
public struct Ladder: Sendable {
  private var bits: UInt8 = 0

  public init() {}

  public mutating func insert(_ rung: Rung) { bits |= 1 << rung.storedByte }

  public func contains(_ rung: Rung) -> Bool { bits & (1 << rung.storedByte) != 0 }

  /// The fastest rung of that ladder.
  public func top(silent: Bool) -> Rung? { first(from: silent ? .silent : .counter) }

  /// The most robust rung of that ladder that is not slow, or else its top rung.
  func sturdiestShort(silent: Bool) -> Rung? {
    !silent && contains(.tap) ? .tap : top(silent: silent)
  }

  /// The rung `steps` further down the same ladder, or its last rung.
  func below(_ rung: Rung, steps: Int) -> Rung {
    var rung = first(from: rung) ?? top(silent: rung.isSilent) ?? rung
    for _ in 0..<min(steps, 3) { rung = first(from: rung.sturdier) ?? rung }
    return rung
  }

  private func first(from start: Rung?) -> Rung? {
    var rung = start
    while let candidate = rung, !contains(candidate) { rung = candidate.sturdier }
    return rung
  }
}

/// The rung for a service's message, and optionally a more robust rung for a second copy straight
/// after it. The copy saves a round trip if the first is lost, and costs little if not, since the
/// client has nothing urgent to send.
struct Rungs {
  let first: Rung
  let second: Rung?

  init(_ first: Rung, then second: Rung? = nil) {
    self.first = first
    self.second = second
  }
}
