// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWExchange
import EWLink
import EWModem
import EWTypes

/// `ew_link *` in C.
public typealias LinkHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a link needs. A link sends and receives the sound for
/// one till, payer, terminal, wallet, service or client at a time.
///
/// `profiles` is EW_LINK_AUDIBLE, EW_LINK_SILENT, both, or a subset; EW_EVERY_PROFILE means all of
/// those that fit the rate. A wallet should add both EW_LISTEN_ options, so that it also hears a
/// till with an inaccurate clock and replies at that till's rate. `maxBytes` is 0 for payments, and
/// otherwise the same as the service's or client's.
///
/// A link accepts EW_PROFILE_TAP and EW_PROFILE_TONES from 15,625 Hz, a little below their
/// `min_rate`, because many PDM microphones run at that rate. Give the true rate, and not the
/// nearest standard one.
///
/// Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND, EW_ERROR_TOO_LONG.
@_cdecl("ew_link_size")
public func ew_link_size(
  _ profiles: UInt32, _ rate: UInt32, _ maxBytes: Int, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  ew_link_size_with_speaker(profiles, rate, rate, maxBytes, size)
}

/// Sets up a link in `memory`, and sets `*link` to it.
///
/// Errors: EW_ERROR_MEMORY, and those of ew_link_size().
@_cdecl("ew_link_init")
public func ew_link_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ maxBytes: Int, _ link: UnsafeMutablePointer<LinkHandle?>?
) -> Int32 {
  ew_link_init_with_speaker(memory, size, profiles, rate, rate, maxBytes, link)
}

/// As ew_link_size(), for a speaker whose rate differs from the microphone's. Samples are pushed at
/// `rate` and pulled at `speakerRate`. The profiles must fit both.
@_cdecl("ew_link_size_with_speaker")
public func ew_link_size_with_speaker(
  _ profiles: UInt32, _ rate: UInt32, _ speakerRate: UInt32, _ maxBytes: Int,
  _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let size = try output(size, clearedTo: 0)
    let settings = try LinkSettings(profiles, rate, speakerRate, maxBytes)
    size.pointee = Object<Link>.size { settings.link(in: &$0) }
  }
}

/// As ew_link_init(), with the rates of ew_link_size_with_speaker().
@_cdecl("ew_link_init_with_speaker")
public func ew_link_init_with_speaker(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ speakerRate: UInt32, _ maxBytes: Int, _ link: UnsafeMutablePointer<LinkHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let link = try output(link, clearedTo: nil)
    let settings = try LinkSettings(profiles, rate, speakerRate, maxBytes)
    link.pointee = try Object<Link>.create(in: memory, size) { settings.link(in: &$0) }.handle
  }
}

/// As ew_sender_set_volume().
@_cdecl("ew_link_set_volume")
public func ew_link_set_volume(_ link: LinkHandle?, _ percent: UInt32) -> Int32 {
  result { () throws(Failure) in try Object<Link>(link).state.pointee.setVolume(percent) }
}

/// Gives the link a block of the microphone's samples, and always takes all of them. Keep pushing
/// while the speaker plays, although the link does not look for frames then.
///
/// It runs no cryptography. May run in an interrupt if `max_bytes` is 0. A call on the object that
/// uses the link, such as a till, counts as a call on the link, so the two must not overlap.
@_cdecl("ew_link_push")
public func ew_link_push(_ link: LinkHandle?, _ samples: UnsafePointer<Int16>?, _ count: Int)
  -> Int32
{
  result { () throws(Failure) in
    try Object<Link>(link).state.pointee.push(
      buffer(UnsafeMutablePointer(mutating: samples), count))
  }
}

/// Fills all `capacity` samples for the speaker, with silence when there is nothing to send.
/// `*count` is set to how many belong to a frame. Keep the output latency and the input latency
/// each under 250 ms. It runs no cryptography. May run in an interrupt.
@_cdecl("ew_link_pull")
public func ew_link_pull(
  _ link: LinkHandle?, _ samples: UnsafeMutablePointer<Int16>?, _ capacity: Int,
  _ count: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    let samples = try buffer(samples, capacity)
    count.pointee = try Object<Link>(link).state.pointee.pull(into: samples)
    samples.dropFirst(count.pointee).fill(with: 0)
  }
}

/// As ew_receiver_status().
@_cdecl("ew_link_status")
public func ew_link_status(_ link: LinkHandle?, _ status: UnsafeMutablePointer<ew_input_status>?)
  -> Int32
{
  result { () throws(Failure) in
    let status = try sizedStruct(status)
    try Object<Link>(link).state.pointee.withReceiver { status.pointee.describe($0) }
  }
}

private struct LinkSettings {
  let profiles: ProfileSet
  let rate: SampleRate
  let speakerRate: SampleRate
  let capacity: Int
  let options: ListeningOptions

  init(_ bits: UInt32, _ hertz: UInt32, _ speakerHertz: UInt32, _ maxBytes: Int) throws(Failure) {
    rate = try SampleRate(hertz)
    speakerRate = try SampleRate(speakerHertz)
    let lower = try SampleRate(min(hertz, speakerHertz)).asJudgedByLink
    options = ListeningOptions(bits: bits)
    let bits = bits & ~ListeningOptions.mask
    guard bits & ~Link.profiles.bits == 0 else { throw .profile }
    profiles = try ProfileSet(bits: bits, at: lower).filter { Link.profiles.contains($0) }
    guard profiles.count > 0 else { throw .band }
    capacity = try Capacity(maxBytes: maxBytes).message
  }

  func link(in arena: inout Arena) -> Link {
    Link(profiles, rate, speakerRate: speakerRate, capacity: capacity, options: options, in: &arena)
  }
}

extension Capacity {
  init(maxBytes: Int) throws(Failure) {
    guard maxBytes >= 0, maxBytes <= EW_MAX_EXCHANGE_BYTES else { throw .tooLong }
    self.init(offer: maxBytes, request: maxBytes, answer: maxBytes)
  }
}
