// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWExchange
import EWLink
import EWTypes

/// `ew_service *` in C.
public typealias ServiceHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a service needs, not counting its link. A service is
/// the certified side of an application of your own, as a terminal is in a payment. `maxBytes` is
/// the most that an offer, a request or an answer carries, up to EW_MAX_EXCHANGE_BYTES. Give the
/// same value to the service, the client and both links.
///
/// Errors: EW_ERROR_TOO_LONG.
@_cdecl("ew_service_size")
public func ew_service_size(_ maxBytes: Int, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let (size, capacity) = (try output(size, clearedTo: 0), try Capacity(maxBytes: maxBytes))
    size.pointee = Party.size { Service(capacity: capacity, in: &$0) }
  }
}

/// Sets up a service in `memory`, for its certificate's application, and sets `*service` to it. The
/// service keeps a pointer to `link`.
///
/// Errors: EW_ERROR_CAPACITY if the link's `max_bytes` is less, and those of ew_service_size() and
/// ew_terminal_init().
@_cdecl("ew_service_init")
public func ew_service_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ link: LinkHandle?, _ maxBytes: Int,
  _ credentials: UnsafePointer<ew_credentials>?, _ service: UnsafeMutablePointer<ServiceHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    _ = try output(service, clearedTo: nil)
    let capacity = try Capacity(maxBytes: maxBytes)
    try Party.initialize(
      memory, size, link: link, capacity, into: service,
      make: { Service(capacity: capacity, in: &$0) },
      adopt: { service throws(Failure) in try service.adopt(Credentials(credentials)) })
  }
}

/// Begins to offer, and drops any earlier offer or client. The payload may be empty. It is not
/// encrypted, and a client knows that it is authentic only once an answer has come.
///
/// Errors: EW_ERROR_ORDER while a request waits for its answer, EW_ERROR_TOO_LONG,
/// EW_ERROR_COUNTER, EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_DATE, EW_ERROR_ARGUMENT,
/// EW_ERROR_PROFILE.
@_cdecl("ew_service_offer")
public func ew_service_offer(
  _ service: ServiceHandle?, _ payload: UnsafeRawPointer?, _ length: Int,
  _ terms: UnsafePointer<ew_terms>?, _ fresh: UnsafePointer<ew_fresh>?
) -> Int32 {
  secretly { () throws(Failure) in
    try Party<Service>.with(service) { service, link throws(Failure) in
      try service.offer(
        bytes(payload, length), Terms(terms, pace: .frequent), fresh: Freshness(fresh), on: &link)
    }
  }
}

/// As ew_terminal_poll(), with EW_EVENT_OFFER, EW_EVENT_EXPIRED, EW_EVENT_KEY_NEEDED, and:
///
///   EW_EVENT_REQUEST   Only this event has the request's `bytes`. Call ew_service_answer() within
///                      45 s. All requests for one offer are from the same anonymous client.
///   EW_EVENT_FINISHED  No request has come for 30 s, and the keys are wiped.
@_cdecl("ew_service_poll")
public func ew_service_poll(
  _ service: ServiceHandle?, _ nowMs: UInt32, _ event: UnsafeMutablePointer<ew_event>?
) -> Int32 {
  secretValue { () throws(Failure) in
    let report = try Party<Service>.report(service, to: event)
    return try Party<Service>.with(service) { service, link in
      report.add(service.poll(now: nowMs, on: &link), of: &service)
    }
  }
}

extension Report {
  /// Returns the event's kind. The service is `inout` only so that it is not copied.
  @inline(never)
  fileprivate func add(_ event: Service.Event?, of service: inout Service) -> Int32 {
    var kind = EW_EVENT_OFFER
    switch event {
    case nil, .overdue: return EW_EVENT_NONE
    case .offering: break
    case .expired: kind = EW_EVENT_EXPIRED
    case .finished: kind = EW_EVENT_FINISHED
    case .keyNeeded(let key):
      add(peerKey: key)
      kind = EW_EVENT_KEY_NEEDED
    case .request(let bytes):
      add(bytes: bytes)
      kind = EW_EVENT_REQUEST
    }
    add(service.offer)
    return kind
  }
}

/// Seals the one answer to the request whose event had this `offer_id`. It may be empty.
///
/// Errors: EW_ERROR_ORDER unless that request is waiting for it, EW_ERROR_TOO_LONG.
@_cdecl("ew_service_answer")
public func ew_service_answer(
  _ service: ServiceHandle?, _ offerId: UInt64, _ payload: UnsafeRawPointer?, _ length: Int
)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Service>.with(service) { service, _ throws(Failure) in
      let payload = try bytes(payload, length)
      guard service.isLatest(offerID: offerId) else { throw .order }
      try service.answer(payload)
    }
  }
}

/// As ew_terminal_cancel().
@_cdecl("ew_service_cancel")
public func ew_service_cancel(_ service: ServiceHandle?) -> Int32 {
  result { () throws(Failure) in
    try Party<Service>.with(service) { service, link throws(Failure) in
      try service.cancel(on: &link)
    }
  }
}

/// As ew_terminal_agree().
@_cdecl("ew_service_agree")
public func ew_service_agree(_ service: ServiceHandle?, _ sharedSecret: UnsafePointer<ew_key>?)
  -> Int32
{
  secretly { () throws(Failure) in
    try Party<Service>.with(service) { service, _ throws(Failure) in
      try service.agree(sharedSecret == nil ? nil : key(sharedSecret))
    }
  }
}

/// Overwrites all of the service's memory, which is then no longer an object.
@_cdecl("ew_service_wipe")
public func ew_service_wipe(_ service: ServiceHandle?) -> Int32 {
  result { () throws(Failure) in try Party<Service>.wipe(service) }
}
