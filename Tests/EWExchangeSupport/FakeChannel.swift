import EWBase
import EWExchange

/// A message on the air.
public struct Frame: Equatable {
  public enum Kind: UInt8 {
    case offer = 0x11
    case heard, reply, request, pending, answer, notUsed
  }

  public var bytes: [UInt8]
  public var rung: Rung

  public init(_ bytes: [UInt8], on rung: Rung) { (self.bytes, self.rung) = (bytes, rung) }

  public var kind: Kind? { bytes.first.flatMap(Kind.init) }
}

/// One device's channel, with a test in place of the modem.
public final class FakeChannel: Channel {
  public var ladder = Ladder()
  public let capacity = 4096
  public var isPlaying = false
  /// Where a frame is arriving, and where a long message.
  public var hearing: [Rung] = []
  public var carrying: [Rung] = []
  public var inbox: [Frame] = []
  public var outbox: [Frame] = []
  /// The rung of the last message that the device took.
  public private(set) var lastRung = Rung.counter
  private let buffer = UnsafeMutablePointer<UInt8>.allocate(capacity: 4096)

  public init(_ rungs: [Rung] = [.counter, .tap, .noisy, .tones, .silent, .silentFar]) {
    for rung in rungs { ladder.insert(rung) }
  }

  deinit { buffer.deallocate() }

  public func isHearing(silent: Bool) -> Bool {
    (hearing + carrying).contains { $0.isSilent == silent }
  }

  public func isCarryingLongMessage(silent: Bool) -> Bool {
    carrying.contains { $0.isSilent == silent }
  }

  public func receive() -> (message: Region<UInt8>, rung: Rung)? {
    guard !inbox.isEmpty else { return nil }
    let frame = inbox.removeFirst()
    buffer.update(from: frame.bytes, count: frame.bytes.count)
    lastRung = frame.rung
    return (Region(buffer, count: frame.bytes.count), frame.rung)
  }

  public func play(_ message: Region<UInt8>, on rung: Rung) {
    precondition(!isPlaying && ladder.contains(rung))
    outbox.append(
      Frame(Array(UnsafeBufferPointer(start: message.base, count: message.count)), on: rung))
    isPlaying = true
  }

  public func stop() { isPlaying = false }

  /// Finishes playing at once.
  public func drain() -> [Frame] {
    defer { (outbox, isPlaying) = ([], false) }
    return outbox
  }
}
