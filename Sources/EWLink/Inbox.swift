import EWBase
import EWExchange

/// The messages heard since the last poll. It holds two short ones, enough for this side's own echo
/// and the peer's message. A third drops the oldest, which the exchange treats as a lost frame.
struct Inbox {
  static var messageBytes: Int { 255 }

  private typealias Entry = (message: Region<UInt8>, reception: Reception)

  private let buffers: Region<UInt8>
  private var nextBuffer = 0
  private var older: Entry?
  private var newer: Entry?
  /// A long message is not copied: it stays in the receiver's buffer.
  private var long: Entry?

  init(in arena: inout Arena) { buffers = arena.take(2 * Self.messageBytes) }

  mutating func add(_ message: Region<UInt8>, _ reception: Reception) {
    guard message.count <= Self.messageBytes else {
      long = (message, reception)
      return
    }
    let copy = buffers.dropFirst(nextBuffer * Self.messageBytes).prefix(message.count)
    copy.copy(from: message)
    older = newer
    newer = (copy, reception)
    nextBuffer = 1 - nextBuffer
  }

  mutating func dropLong() { long = nil }

  mutating func take() -> (message: Region<UInt8>, reception: Reception)? {
    older.take() ?? newer.take() ?? long.take()
  }
}
