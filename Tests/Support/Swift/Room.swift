import EWExchange

/// One party to an exchange, with the host that drives it.
open class Device {
  public var channel = FakeChannel()
  public var played: [(time: Int, frame: Frame)] = []
  public var counter: UInt64 = 0
  /// Only devices in one lane hear each other.
  public var lane = 0
  public var isDeaf = false
  /// How much fainter than at arm's length it hears the others, and is heard by them.
  public var lossDB: Int32 = 0
  /// Before this time it takes no turn and hears nothing.
  public var stalledUntil = 0

  public init() {}

  open var isDone: Bool { false }

  open func turn(at now: Int) throws {}

  public func nextFresh() -> Freshness {
    counter += 1
    return fresh(counter)
  }

  public func frames(_ kind: Frame.Kind) -> [Frame] {
    played.map(\.frame).filter { $0.kind == kind }
  }

  public func times(_ kind: Frame.Kind) -> [Int] {
    played.filter { $0.frame.kind == kind }.map(\.time)
  }
}

/// Devices in simulated time, which is in milliseconds, and air that loses nothing.
open class Room {
  public var devices: [Device] = []
  public private(set) var now = 0
  /// All that has been played, in order.
  public var air: [Frame] = []
  private let tick: Int
  private let frameLength: Int
  private let echoes: Bool
  private var sounds: [(frame: Frame, from: Device, channel: FakeChannel, end: Int)] = []

  /// A frame of no length is heard at the next tick. If the room `echoes`, its sender hears it too.
  public init(tick: Int, frameLength: Int = 0, echoes: Bool = false) {
    (self.tick, self.frameLength, self.echoes) = (tick, frameLength, echoes)
  }

  /// Returns early once every device has nothing left to do.
  public func run(for milliseconds: Int = 900_000) throws {
    let end = now + milliseconds
    while now < end, !devices.allSatisfy(\.isDone) {
      for device in devices where now >= device.stalledUntil { try device.turn(at: now) }
      carry()
      advance()
    }
  }

  public func advance() { now += nextTick() }

  open func nextTick() -> Int { tick }

  /// A frame that its sender has cut short is not heard.
  open func carry() {
    for device in devices {
      let frames = device.channel.outbox
      guard let last = frames.last else { continue }
      device.channel.outbox = []
      device.played += frames.map { (now, $0) }
      air += frames
      sounds.append((last, device, device.channel, now + frameLength))
    }
    for (frame, sender, channel, end) in sounds where end <= now && channel.isPlaying {
      channel.isPlaying = false
      for hearer in devices where hearer.lane == sender.lane && (echoes || hearer !== sender) {
        guard !hearer.isDeaf, now >= hearer.stalledUntil else { continue }
        hearer.channel.inbox.append(frame.fainter(byDB: sender.lossDB + hearer.lossDB))
      }
    }
    sounds.removeAll { $0.end <= now }
  }
}
