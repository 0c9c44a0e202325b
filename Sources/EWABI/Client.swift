// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWExchange
import EWLink
import EWTypes

/// `ew_client *` in C.
public typealias ClientHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a client needs, not counting its link. A client replies
/// to a service, as a wallet does to a terminal. `maxBytes` is as for ew_service_size().
///
/// Errors: EW_ERROR_TOO_LONG.
@_cdecl("ew_client_size")
public func ew_client_size(_ maxBytes: Int, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let (size, capacity) = (try output(size, clearedTo: 0), try Capacity(maxBytes: maxBytes))
    size.pointee = Party.size { Client(application: 0, capacity: capacity, in: &$0) }
  }
}

/// Sets up a client in `memory`, listening for offers of one application, and sets `*client` to it.
/// The rest is as for ew_wallet_init().
///
/// Errors: EW_ERROR_CAPACITY if the link's `max_bytes` is less, and those of ew_client_size() and
/// ew_wallet_init().
@_cdecl("ew_client_init")
public func ew_client_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?, _ maxBytes: Int,
  _ application: UInt32, _ issuers: UnsafePointer<ew_key>?, _ issuerCount: Int,
  _ deviceSecret: UnsafePointer<ew_key>?, _ client: UnsafeMutablePointer<ClientHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    _ = try output(client, clearedTo: nil)
    let capacity = try Capacity(maxBytes: maxBytes)
    try Party.initialize(
      memory, size, link: link, capacity, into: client,
      make: { Client(application: application, capacity: capacity, in: &$0) },
      adopt: { client throws(Failure) in
        try client.adopt(
          issuers: issuerKeys(issuers, issuerCount), deviceSecret: secret(deviceSecret))
      })
  }
}

/// As ew_wallet_hail(). Services of every application answer it.
@_cdecl("ew_client_hail")
public func ew_client_hail(_ client: ClientHandle?, _ silent: UInt32) -> Int32 {
  result { () throws(Failure) in
    try Party<Client>.with(client) { client, link throws(Failure) in
      guard silent <= 1 else { throw .argument }
      try client.hail(silent: silent == 1, on: &link)
    }
  }
}

/// As ew_wallet_poll(), with EW_EVENT_REFUSED, EW_EVENT_PENDING, and:
///
///   EW_EVENT_OFFER      A service with this `identity` offers these `bytes`. Reply, or stop.
///   EW_EVENT_EXPIRED    The offer ran out before any reply was played.
///   EW_EVENT_ANSWER     Here are the answer's `bytes`. Ask again within 30 s, or stop.
///   EW_EVENT_NOT_USED   The service did not act on the reply, and never will.
///   EW_EVENT_NO_ANSWER  The request was played and nothing came back. It may have been acted on.
@_cdecl("ew_client_poll")
public func ew_client_poll(
  _ client: ClientHandle?, _ nowMs: UInt32, _ today: UInt32,
  _ event: UnsafeMutablePointer<ew_event>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let (report, today) = (try Party<Client>.report(client, to: event), try Day(today: today))
    return try Party<Client>.with(client) { client, link in
      var kind = EW_EVENT_OFFER
      switch client.poll(now: nowMs, today: today, on: &link, accepts: { _ in true }) {
      case nil: return EW_EVENT_NONE
      case .refused(let reason):
        report.event.pointee.reason = reason.rawValue
        return EW_EVENT_REFUSED
      case .offer:
        report.add(bytes: client.offer?.payload ?? .empty)
        report.add(client.reception)
      case .expired: kind = EW_EVENT_EXPIRED
      case .pending: kind = EW_EVENT_PENDING
      case .notUsed: kind = EW_EVENT_NOT_USED
      case .unknown: kind = EW_EVENT_NO_ANSWER
      case .answer(let bytes):
        report.add(bytes: bytes)
        kind = EW_EVENT_ANSWER
      }
      report.add(client.offer)
      return kind
    }
  }
}

/// Seals the first request to the offer named by an event's `offer_id`, and plays it until it is
/// answered. Only the certified service can read it. It may be empty.
///
/// Errors: EW_ERROR_OFFER_GONE, EW_ERROR_OFFER, EW_ERROR_TOO_LONG, EW_ERROR_COUNTER.
@_cdecl("ew_client_reply")
public func ew_client_reply(
  _ client: ClientHandle?, _ offerId: UInt64, _ payload: UnsafeRawPointer?, _ length: Int,
  _ fresh: UnsafePointer<ew_fresh>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Client>.with(client) { client, _ throws(Failure) in
      let record = try client.seal(
        bytes(payload, length), offerID: offerId, fresh: Freshness(fresh))
      try client.play(record)
    }
  }
}

/// Seals a further request to the same service, and plays it until it is answered.
///
/// Errors: EW_ERROR_ORDER unless the last one was answered within 30 s, EW_ERROR_TOO_LONG.
@_cdecl("ew_client_ask")
public func ew_client_ask(_ client: ClientHandle?, _ payload: UnsafeRawPointer?, _ length: Int)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Client>.with(client) { client, _ throws(Failure) in
      try client.ask(bytes(payload, length))
    }
  }
}

/// Leaves the offer or the service, wipes its keys, and listens for other offers. A request that is
/// not yet answered may still be acted on.
@_cdecl("ew_client_stop")
public func ew_client_stop(_ client: ClientHandle?) -> Int32 {
  result { () throws(Failure) in
    _ = try Party<Client>.with(client) { client, link in client.stop(on: &link) }
  }
}

/// Overwrites all of the client's memory, which is then no longer an object.
@_cdecl("ew_client_wipe")
public func ew_client_wipe(_ client: ClientHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Client>.wipe(client) }
}
