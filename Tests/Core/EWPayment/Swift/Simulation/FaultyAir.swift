import EWExchange
import EWTestSupport

/// Carries frames between ports, badly, and keeps recordings to play back.
final class FaultyAir {
  private static let rungs: [Rung] = [.counter, .tap, .noisy, .tones, .silent, .silentFar]

  private unowned let world: World
  private let ports: [FakeChannel]
  private var playing: [(frame: Frame, end: Int)?]
  private var flights: [(frame: Frame, port: Int, sent: Int, due: Int)] = []
  private var lastSent: [Int]
  /// How much fainter each port hears each other one. Forgeries come from one place more.
  private let lossDB: [[Int32]]
  private var recordings: [(frame: Frame, offers: Int)] = []
  /// Each ephemeral key and each piece of key stream, with the one message that may use it.
  private var uses: [ArraySlice<UInt8>: [UInt8]] = [:]

  init(_ world: World) {
    let ports = world.devices.map(\.channel)
    (self.world, self.ports) = (world, ports)
    (playing, lastSent) = (ports.map { _ in nil }, ports.map { _ in 0 })
    lossDB = (0...ports.count).map { _ in
      ports.map { _ in Int32(world.dice.roll(0...world.conditions.spreadDB)) }
    }
  }

  func step() {
    for (index, port) in ports.enumerated() {
      if let frame = port.outbox.popLast() {
        watchForReuse(in: frame)
        recordings.append((frame, world.offers.count))
        playing[index] = (frame, world.now + Self.duration(frame.rung))
      }
      guard let (frame, end) = playing[index], world.now >= end || !port.isPlaying else { continue }
      // A frame that was cut short may have been all but over.
      if port.isPlaying || world.chance(300) { send(frame, from: index) }
      (playing[index], port.isPlaying) = (nil, false)
    }
    let rungs = playing.compactMap { $0?.frame.rung }
    for port in ports {
      port.hearing = rungs.isEmpty || world.chance(world.conditions.loss) ? [] : rungs
    }
    if world.chance(world.conditions.replay) { replay() }
    if world.chance(world.conditions.forgedHails, of: .forgedHail) { forgeHail() }
    for flight in flights where flight.due <= world.now {
      if flight.sent < lastSent[flight.port] { world.note(.reordered) }
      lastSent[flight.port] = flight.sent
      ports[flight.port].inbox.append(flight.frame)
    }
    flights.removeAll { $0.due <= world.now }
  }

  private static func duration(_ rung: Rung) -> Int {
    switch rung {
    case .counter: 200
    case .tap, .silent: 500
    case .noisy, .silentFar: 1500
    case .tones: 4000
    }
  }

  /// To everyone, the sender too.
  private func send(_ frame: Frame, from source: Int) {
    let conditions = world.conditions
    for port in ports.indices {
      if world.chance(conditions.loss, of: .lost) {
        if world.chance(500, of: .heardDamaged) { ports[port].damagedLength = frame.bytes.count }
        continue
      }
      let frame = frame.fainter(byDB: lossDB[source][port])
      repeat {
        let most = world.chance(conditions.delay, of: .delayed) ? 20_000 : 250
        let copy = world.chance(conditions.damage, of: .damaged) ? damaged(frame) : frame
        flights.append((copy, port, world.now, world.now + world.dice.roll(0...most)))
      } while world.chance(conditions.repeats, of: .repeated)
    }
  }

  private func damaged(_ frame: Frame) -> Frame {
    var bytes = frame.bytes
    let mask = UInt8(1) << world.dice.roll(0...7)
    switch world.dice.roll(0...4) {
    case 0: bytes.removeLast(world.dice.roll(1...bytes.count))
    case 1: bytes += world.dice.bytes(world.dice.roll(1...8))
    case 2: bytes[0] = UInt8(world.dice.roll(0x11...0x18))
    // The end of an offer is its sale, which no signature covers.
    case 3: bytes[max(bytes.count - world.dice.roll(1...14), 0)] ^= mask
    default: bytes[world.dice.roll(0...bytes.count - 1)] ^= mask
    }
    var copy = frame
    copy.bytes = bytes
    return copy
  }

  private func forgeHail() {
    let bytes = [Frame.Kind.hail.rawValue] + world.dice.bytes(world.dice.roll(0...5))
    send(Frame(bytes, on: Self.rungs[world.dice.roll(0...5)]), from: ports.count)
  }

  private func replay() {
    guard !recordings.isEmpty else { return }
    var (frame, offers) = recordings[world.dice.roll(0...recordings.count - 1)]
    if world.chance(300) { frame.rung = Self.rungs[world.dice.roll(0...5)] }
    world.note(offers < world.offers.count ? .replayedFromEarlierSale : .replayed)
    send(frame, from: ports.count)
  }

  /// Cards and outcomes end in zeros, so the bytes before the tag are bare key stream. Two messages
  /// that share them share a key and a nonce.
  private func watchForReuse(in frame: Frame) {
    let (bytes, stream) = (frame.bytes, frame.bytes.dropLast(16).suffix(8))
    let marks: [ArraySlice<UInt8>] =
      switch frame.kind {
      case .offer: [bytes[1..<33]]
      case .reply: [bytes[5..<37], stream]
      case .answer: [stream]
      default: []
      }
    for mark in marks {
      let earlier = uses.updateValue(bytes, forKey: mark)
      world.require(earlier ?? bytes == bytes, "a key or nonce served two messages")
    }
  }
}
