import EWBase

/// A long message's bytes, seen as one place for each part.
///
/// With its padding the last part would overrun the caller's buffer, so it has a place of its own.
struct Places {
  let last: Region<UInt8>
  /// The last part's bytes in the caller's buffer, without padding.
  let tail: Region<UInt8>
  private let bytes: Region<UInt8>

  init(for message: LongMessage, in buffer: Region<UInt8>, last: Region<UInt8>) {
    bytes = buffer.prefix((message.parts - 1) * message.partSize)
    tail = buffer.prefix(message.length).dropFirst(bytes.count)
    self.last = last.prefix(message.partSize)
  }

  subscript(place: Int) -> Region<UInt8> {
    @inline(never) get {
      let start = place * last.count
      return start < bytes.count ? bytes.dropFirst(start).prefix(last.count) : last
    }
  }
}
