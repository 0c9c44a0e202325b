import EWBase
import EWExchange

/// A message on the air.
public struct Frame: Equatable {
  public enum Kind: UInt8 {
    case offer = 0x11
    case heard, reply, request, pending, answer, notUsed, hail
  }

  public var bytes: [UInt8]
  public var rung: Rung
  /// How it is heard. These are a phone's at the till.
  public var levelDB: Int32 = -35
  public var snrDB: Int32 = 12
  public var rateErrorPPM: Int32 = 0

  public init(_ bytes: [UInt8], on rung: Rung) { (self.bytes, self.rung) = (bytes, rung) }

  public func fainter(byDB loss: Int32) -> Frame {
    var frame = self
    frame.levelDB -= loss
    frame.snrDB -= loss
    return frame
  }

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
  /// The length of a frame that has just been heard damaged.
  public var damagedLength: Int?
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

  public func receive() -> (message: Region<UInt8>, reception: Reception)? {
    guard !inbox.isEmpty else { return nil }
    let frame = inbox.removeFirst()
    buffer.update(from: frame.bytes, count: frame.bytes.count)
    let reception = Reception(
      on: frame.rung, levelDB: frame.levelDB, snrDB: frame.snrDB, rateErrorPPM: frame.rateErrorPPM)
    return (Region(buffer, count: frame.bytes.count), reception)
  }

  public func takeDamagedLength(silent: Bool) -> Int? { damagedLength.take() }

  public func play(_ message: Region<UInt8>, on rung: Rung, rateErrorPPM: Int32) {
    precondition(!isPlaying && ladder.contains(rung))
    var frame = Frame(
      Array(UnsafeBufferPointer(start: message.base, count: message.count)), on: rung)
    frame.rateErrorPPM = rateErrorPPM
    outbox.append(frame)
    isPlaying = true
  }

  public func stop() { isPlaying = false }

  /// Finishes playing at once.
  public func drain() -> [Frame] {
    defer { (outbox, isPlaying) = ([], false) }
    return outbox
  }
}
