import EWBase

/// Something that a receiver heard. Positions count the caller's samples.
public struct Event {
  /// The raw values are the C interface's `EW_EVENT_` codes.
  public enum Kind: Int32, Sendable {
    case message = 1
    case damaged = 2
    case progress = 3
    case tooLong = 4
  }

  public var kind: Kind
  /// The bit of a `Profile` or of a `BulkProfile`.
  public var profileBit: UInt32
  /// For a long message these span the whole sending, so the end may be still to come.
  public var start: Int64
  public var end: Int64
  public var quality: Quality
  /// A long message's check, which tells it from others.
  public var id: UInt32 = 0
  /// The bytes in the message, or 0 if that is not known.
  public var length: Int
  /// A message's bytes, until the receiver's next call.
  public var payload: Region<UInt8>
  /// For a long message: the distinct parts collected so far, and the number needed.
  public var parts = 0
  public var partsNeeded = 0

  /// Nil for a bulk profile.
  public var profile: Profile? { Profile(rawValue: UInt8(profileBit.trailingZeroBitCount)) }
}

extension Event {
  /// Positions are still at the air rate. An intact part of a long message becomes a `progress`
  /// event that holds the frame's payload.
  init(_ frame: HeardFrame) {
    let isPart = frame.header?.content == .part
    self.init(
      kind: frame.payload == nil ? .damaged : isPart ? .progress : .message,
      profileBit: ProfileSet(frame.profile).bits, start: frame.start, end: frame.end,
      quality: frame.quality, length: isPart ? 0 : frame.header?.length ?? 0,
      payload: frame.payload ?? .empty)
  }
}

/// The events of one tick: one intact frame at most, and any frames that were given up.
struct EventQueue: ~Copyable {
  private let events: Region<Event>
  private var count = 0

  init(in arena: inout Arena) { events = arena.take(3) }

  var isEmpty: Bool { count == 0 }

  mutating func add(_ event: Event) {
    // The last place is kept for the intact frame.
    guard count < events.count - (event.kind == .damaged ? 1 : 0) else { return }
    events[count] = event
    count += 1
  }

  mutating func take() -> Event? {
    guard count > 0 else { return nil }
    let first = events[0]
    events.copy(from: events.prefix(count).dropFirst(1))
    count -= 1
    return first
  }
}
