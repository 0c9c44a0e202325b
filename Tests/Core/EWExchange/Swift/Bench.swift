import EWBase
import EWExchange
import EWTestSupport

/// What a side reported, in a form that can be compared.
enum Seen: Equatable {
  case offering, expired, keyNeeded, overdue, finished, offer, pending, notUsed, unknown
  case request([UInt8])
  case answer([UInt8])
  case refused(Failure)
}

private let capacity = Capacity(offer: 1000, request: 2000, answer: 3000)

/// One side of an exchange, with all that it has reported.
class Side: Device {
  var seen: [Seen] = []

  func poll(now: UInt32) -> Seen? { nil }

  override func turn(at now: Int) {
    while let event = poll(now: UInt32(now)) { seen.append(event) }
  }
}

final class ServiceSide: Side {
  let service = Placed { Service(capacity: capacity, in: &$0) }

  init(_ certificate: Certificate? = nil, till: Int = 0, hasSecureElement: Bool = false) throws {
    super.init()
    try service.it.adopt(
      Fixture.credentials(
        certificate ?? Fixture.certificate(till: till), till: till,
        hasSecureElement: hasSecureElement))
  }

  func offer(
    _ payload: [UInt8] = [], lifetime: UInt32 = 600, isSilent: Bool = false,
    pace: Terms.Pace = .frequent
  ) throws {
    let terms = try Terms(
      today: Day(2020_01_01), lifetime: lifetime, isSilent: isSilent, pace: pace)
    try payload.withRegion { try service.it.offer($0, terms, fresh: nextFresh(), on: &channel) }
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

  init(_ number: Int = 0) throws {
    super.init()
    try client.it.adopt(number: number)
  }

  /// The application's bytes in the offer that is shown.
  var shown: [UInt8]? { client.it.offer?.payload.array }

  func hail(silent: Bool = false) throws { try client.it.hail(silent: silent, on: &channel) }

  func stop() { client.it.stop(on: &channel) }

  /// Returns the record.
  @discardableResult
  func reply(_ payload: [UInt8] = [7]) throws -> [UInt8] {
    let id = client.it.offer?.id ?? 0
    let record = try payload.withRegion {
      [UInt8](try client.it.seal($0, offerID: id, fresh: nextFresh()))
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
final class Bench: Room {
  let service: ServiceSide
  let neighbour: ServiceSide
  let client: ClientSide
  let other: ClientSide

  init(_ certificate: Certificate? = nil, hasSecureElement: Bool = false) throws {
    service = try ServiceSide(certificate, hasSecureElement: hasSecureElement)
    neighbour = try ServiceSide(till: 1)
    (client, other) = try (ClientSide(0), ClientSide(1))
    super.init(tick: 10, echoes: true)
    devices = [service, neighbour, client, other]
  }

  /// One whose clients have been shown an offer.
  static func offering(
    lifetime: UInt32 = 600, isSilent: Bool = false, pace: Terms.Pace = .frequent
  ) throws -> Bench {
    let bench = try Bench()
    try bench.service.offer(lifetime: lifetime, isSilent: isSilent, pace: pace)
    try bench.run(for: 100)
    return bench
  }
}
