import EWBase

/// Collects the parts of long messages, and decides which events the caller gets.
struct Collector: ~Copyable {
  private var assembly: Assembly
  /// A part of a message other than the one being assembled. It is set aside, and only a second
  /// such part in a row makes the collector switch messages.
  private var stray: PartHeader?
  private let strayPart: Region<UInt8>
  /// The sendings last delivered and last refused as too long. Their further parts give no event.
  private var delivered = Sending()
  private var refused = Sending()

  init(longest: Int, in arena: inout Arena) {
    assembly = Assembly(longest: longest, in: &arena)
    strayPart = arena.take(LongMessage.partRoom(longest: longest))
  }

  /// Drops the parts so far.
  mutating func use(_ buffer: Region<UInt8>) {
    assembly.use(buffer)
    (stray, refused) = (nil, Sending())
  }

  /// Allows for `samples` of silence that `Receiver.finish` inserted, so that a sending can
  /// continue after them.
  mutating func skip(_ samples: Int64) {
    delivered.middle += samples
    refused.middle += samples
  }

  /// Turns the event of a part's frame into that of its message. False if there is nothing to tell.
  mutating func take(_ event: inout Event) -> Bool {
    guard let header = PartHeader(event.payload) else { return false }
    let (message, part) = (header.message, event.payload.dropFirst(PartHeader.bytes))
    let duration = event.end - event.start
    let heard = Sending(message: message, index: header.index, middle: event.start + duration / 2)
    event.start -= header.index.wide * duration
    event.end = event.start + header.frames.wide * duration
    (event.length, event.payload) = (message.length, .empty)
    (event.id, event.partsNeeded) = (message.check, message.parts)

    if delivered.goesOn(with: heard, from: event.start) { return false }
    guard message.length <= assembly.capacity else {
      let isNews = !refused.goesOn(with: heard, from: event.start)
      (refused, event.kind) = (heard, .tooLong)
      return isNews
    }
    guard admit(part, header) else { return false }
    event.parts = assembly.count
    if assembly.count < message.parts {
      event.kind = .progress
    } else if let bytes = assembly.finish() {
      (delivered, event.kind, event.payload) = (heard, .message, bytes)
    } else {
      event.kind = .damaged
    }
    return true
  }

  /// False if the part was only set aside.
  private mutating func admit(_ part: Region<UInt8>, _ header: PartHeader) -> Bool {
    if let current = assembly.message, current != header.message {
      guard let stray, stray.message == header.message, stray.index != header.index else {
        stray = header
        strayPart.copy(from: part)
        return false
      }
      assembly.add(strayPart.prefix(part.count), stray)
    }
    stray = nil
    assembly.add(part, header)
    return true
  }
}

/// One transmission of a long message, identified by the last part that was heard of it.
private struct Sending {
  var message: LongMessage?
  var index = 0
  /// Where the middle of that part's frame was.
  var middle: Int64 = 0

  /// Returns whether `next` is a later part of this sending, and if so advances to it. A part
  /// belongs to a repeat if its index is no higher, or if its sending's `start` is after the last
  /// part.
  @inline(never)
  mutating func goesOn(with next: Sending, from start: Int64) -> Bool {
    guard next.message == message else { return false }
    let goesOn = next.index > index && start < middle
    self = goesOn ? next : Sending()
    return goesOn
  }
}
