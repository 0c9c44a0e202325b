import EWTypes

/// A terminal's request for an amount. Both sides see the same.
struct Offer: Equatable {
  let id: UInt64
  let merchant: Identity
  let amount: Money
  let saleID: String
  /// With the terminal id, the reference for an unknown payment.
  let counter: UInt64
  /// Four digits that tell two tills apart.
  let checkCode: String
}

extension Offer {
  init(_ event: ew_event) throws {
    self.init(
      id: event.offer_id, merchant: Identity(event.identity.pointee),
      amount: try Money(event.amount.pointee), saleID: String(cString: event.sale_id),
      counter: event.counter, checkCode: String(String(10000 + event.check_code).dropFirst()))
  }
}

/// Polls the core until it has no event, or one that `translate` knows.
func nextEvent<Event>(
  poll: (inout ew_event) -> Int32, translate: (Int32, ew_event) throws -> Event?
) throws -> Event? {
  var raw = ew_event()
  raw.size = structSize(ew_event.self)
  while case let kind = try checked(poll(&raw)), kind != EW_EVENT_NONE {
    if let event = try translate(kind, raw) { return event }
  }
  return nil
}
