import EWBase
import EWCheckout
import EWExchange
import EWPayment
import EWTestSupport

/// What may go wrong when a host carries out a step.
enum Fault: CaseIterable {
  case powerCutBefore, powerCutAfter
  /// The host replies no, and has done nothing.
  case failure
  /// The host replies no, though its write has reached the disk.
  case doubt
  /// The host does nothing else for a minute.
  case stall
  /// Whoever is at the device stops it.
  case stop
}

/// A payment as a host stores it, or shows it.
struct Row: Equatable {
  var key: String
  var saleID: String
  var kind: Outcome.Kind?
  var reason: Reason?
  var responseCode = ""
  var authorizationCode = ""
  var text = ""
  var reference = ""
  var partialUnits: UInt64 = 0
  var record: [UInt8] = []
  var merchantID = "CAFE"
  var time = 0

  init(key: String = "", saleID: String = "ORDER-17", _ kind: Outcome.Kind?) {
    (self.key, self.saleID, self.kind) = (key, saleID, kind)
  }

  init(_ offer: Offer?, _ ending: Ending) {
    func string(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }
    self.init(key: string([UInt8](written: { offer?.writeIdempotencyKey(to: &$0) })), ending.kind)
    if let offer, let sale = try? Sale(offer.payload) { saleID = String(sale.id) }
    (reason, text) = (ending.reason, string(ending.text.bytes.array))
    responseCode = string(ending.responseCode.bytes.array)
    authorizationCode = string(ending.authorizationCode.bytes.array)
    (reference, partialUnits) = (string(ending.reference.bytes.array), ending.partialUnits)
  }
}

extension [Row] {
  mutating func store(_ row: Row) {
    if let index = firstIndex(where: { $0.key == row.key }) {
      self[index] = row
    } else {
      append(row)
    }
  }
}

/// What an acquirer says of a new attempt.
struct Reply {
  var kind: Outcome.Kind? = .approved
  var responseCode = ""
  var authorizationCode = "A1"
  var text: [UInt8] = []
  var amount = ""
  var reference = ""
  var milliseconds = 300
}

/// Tills that share one history, wallets, and an acquirer that remembers idempotency keys, in
/// simulated time. The air loses nothing: the exchange's own tests see to that.
final class Shop: Room {
  /// The devices' clocks wrap 20 s in.
  var clock: UInt32 { UInt32(now) &- 20_000 }
  var history: [Row] = []
  /// For each attempt in turn. The last serves for all the rest.
  var replies = [Reply()]
  private(set) var attempts: [String: Reply] = [:]
  /// By the count of steps that the hosts have been given.
  var faults: [Int: Fault] = [:]
  private(set) var steps = 0

  init() { super.init(tick: 100, frameLength: 200) }

  var charged: Set<String> { Set(attempts.filter { $0.value.kind == .approved }.keys) }

  func nextFault() -> Fault? {
    steps += 1
    return faults[steps]
  }

  func authorize(key: String) -> Reply {
    let reply = attempts[key] ?? replies[min(attempts.count, replies.count - 1)]
    attempts[key] = reply
    return reply
  }
}

func visa(year: UInt32 = 2029) throws -> Card {
  try card(year: year, month: 2, code: "737", holder: "A HOLDER")
}

extension Step {
  var name: String { String("\(self)".prefix { $0 != "(" }) }
}
