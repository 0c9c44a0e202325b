import EWBase

/// Something that a receiver heard. Positions count the caller's samples.
public struct Event {
  /// The raw values are the C interface's `EW_EVENT_` codes.
  public enum Kind: Int32, Sendable {
    case message = 1
    case damaged = 2
  }

  public var kind: Kind
  public var profile: Profile
  public var start: Int64
  public var end: Int64
  public var quality: Quality
  /// The bytes in the message, or 0 if that is not known.
  public var length: Int
  /// A message's bytes, until the receiver's next call.
  public var payload: Region<UInt8>
}

/// The events of one tick: a message at most, and any frames that were given up.
struct EventQueue: ~Copyable {
  private let events: Region<Event>
  private var count = 0

  init(in arena: inout Arena) { events = arena.take(3) }

  var isEmpty: Bool { count == 0 }

  mutating func add(_ event: Event) {
    // The last place is kept for the message.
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
