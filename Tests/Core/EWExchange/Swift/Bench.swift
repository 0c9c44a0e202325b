import EWBase
import EWCrypto
import EWExchange
import EWExchangeSupport

/// What a side reported, in a form that can be compared.
enum Seen: Equatable {
  case offering, expired, keyNeeded, overdue, finished, offer, pending, notUsed, unknown
  case request([UInt8])
  case answer([UInt8])
  case refused(Failure)
}

private let capacity = Capacity(offer: 1000, request: 2000, answer: 3000)

/// One side of an exchange, with all that it has reported and played.
class Side {
  var channel = FakeChannel()
  var seen: [Seen] = []
  var played: [(time: Int, frame: Frame)] = []
  var isDeaf = false
  /// How much fainter than at arm's length it hears the others, and is heard by them.
  var lossDB: Int32 = 0

  func poll(now: UInt32) -> Seen? { nil }

  func frames(_ kind: Frame.Kind) -> [Frame] { played.map(\.frame).filter { $0.kind == kind } }

  func times(_ kind: Frame.Kind) -> [Int] { played.filter { $0.frame.kind == kind }.map(\.time) }
}

final class ServiceSide: Side {
  let service = Placed { Service(capacity: capacity, in: &$0) }
  private var counter: UInt64 = 0

  init(_ certificate: Certificate? = nil, till: Int = 0, hasSecureElement: Bool = false) throws {
    try service.it.adopt(
      Fixture.credentials(
        certificate ?? Fixture.certificate(till: till), till: till,
        hasSecureElement: hasSecureElement))
  }

  func offer(
    _ payload: [UInt8] = [], lifetime: UInt32 = 600, isSilent: Bool = false,
    pace: Terms.Pace = .frequent
  ) throws {
    counter += 1
    let terms = try Terms(
      today: Day(2020_01_01), lifetime: lifetime, isSilent: isSilent, pace: pace)
    try payload.withRegion { try service.it.offer($0, terms, fresh: fresh(counter), on: &channel) }
  }

  func answer(_ payload: [UInt8]) throws { try payload.withRegion { try service.it.answer($0) } }

  override func poll(now: UInt32) -> Seen? {
    switch service.it.poll(now: now, on: &channel) {
    case nil: nil
    case .offering: .offering
    case .expired: .expired
    case .keyNeeded: .keyNeeded
    case .request(let bytes): .request(bytes.array)
    case .overdue: .overdue
    case .finished: .finished
    }
  }
}

final class ClientSide: Side {
  let client = Placed { Client(application: 1, capacity: capacity, in: &$0) }
  private var counter: UInt64 = 0

  init(_ number: Int = 0) throws {
    super.init()
    try Fixture.issuers.withRegion {
      try client.it.adopt(issuers: $0, deviceSecret: key(0x40 + number))
    }
  }

  /// The application's bytes in the offer that is shown.
  var shown: [UInt8]? { client.it.offer?.payload.array }

  func hail(silent: Bool = false) throws { try client.it.hail(silent: silent, on: &channel) }

  func stop() { client.it.stop(on: &channel) }

  /// Returns the record.
  @discardableResult
  func reply(_ payload: [UInt8] = [7]) throws -> [UInt8] {
    counter += 1
    let id = client.it.offer?.id ?? 0
    let record = try payload.withRegion {
      [UInt8](try client.it.seal($0, offerID: id, fresh: fresh(counter)))
    }
    try play(record)
    return record
  }

  func play(_ record: [UInt8]) throws { try record.withRegion { try client.it.play(Record($0)) } }

  func ask(_ payload: [UInt8]) throws { try payload.withRegion { try client.it.ask($0) } }

  override func poll(now: UInt32) -> Seen? {
    switch client.it.poll(now: now, today: Fixture.today, on: &channel, accepts: { _ in true }) {
    case nil: nil
    case .offer: .offer
    case .refused(let reason): .refused(reason)
    case .expired: .expired
    case .pending: .pending
    case .answer(let bytes): .answer(bytes.array)
    case .notUsed: .notUsed
    case .unknown: .unknown
    }
  }
}

/// Two services and two clients on a channel where every frame takes one tick of 10 ms.
final class Bench {
  let service: ServiceSide
  let neighbour: ServiceSide
  let client: ClientSide
  let other: ClientSide
  private(set) var now = 0

  init(_ certificate: Certificate? = nil, hasSecureElement: Bool = false) throws {
    service = try ServiceSide(certificate, hasSecureElement: hasSecureElement)
    neighbour = try ServiceSide(till: 1)
    (client, other) = try (ClientSide(0), ClientSide(1))
  }

  /// One whose clients have been shown an offer.
  static func offering(
    lifetime: UInt32 = 600, isSilent: Bool = false, pace: Terms.Pace = .frequent
  ) throws -> Bench {
    let bench = try Bench()
    try bench.service.offer(lifetime: lifetime, isSilent: isSilent, pace: pace)
    bench.run(for: 100)
    return bench
  }

  func run(for milliseconds: Int) {
    let sides = [service, neighbour, client, other]
    for _ in 0..<milliseconds / 10 {
      for side in sides {
        while let event = side.poll(now: UInt32(now)) { side.seen.append(event) }
      }
      for side in sides {
        for frame in side.channel.drain() {
          side.played.append((now, frame))
          for hearer in sides where !hearer.isDeaf {
            hearer.channel.inbox.append(frame.fainter(byDB: side.lossDB + hearer.lossDB))
          }
        }
      }
      now += 10
    }
  }
}
