// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// As ew_profile_at(), but the list goes on with the bulk profiles. Their `bytes_per_second` is
/// for a message of 16,384 bytes at EW_DEFAULT_REDUNDANCY.
@_cdecl("ew_bulk_profile_at")
public func ew_bulk_profile_at(_ index: UInt32, _ info: UnsafeMutablePointer<ew_profile_info>?)
  -> Int32
{
  guard index >= Profile.count, let profile = BulkProfile(number: index - UInt32(Profile.count))
  else { return ew_profile_at(index, info) }
  return result { () throws(Failure) in
    let info = try sizedStruct(info)
    info.pointee.profile = profile.rawValue
    info.pointee.name = cString(profile.name)
    info.pointee.use = cString(profile.use)
    info.pointee.low_hz = UInt32(BulkProfile.band.lowHz)
    info.pointee.high_hz = UInt32(BulkProfile.band.highHz)
    info.pointee.min_rate = UInt32(BulkProfile.band.lowestRate)
    info.pointee.bytes_per_second = UInt32(profile.bytesPerSecond)
  }
}

/// As ew_sender_size(), but `profiles` may also include EW_PROFILE_BULK and EW_PROFILE_BULK_DENSE.
/// EW_EVERY_PROFILE does not include them.
@_cdecl("ew_bulk_sender_size")
public func ew_bulk_sender_size(
  _ profiles: UInt32, _ rate: UInt32, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  Object<Sender>.measureWithBulk(profiles, rate, into: size)
}

/// As ew_sender_init(), with the profiles and the size of ew_bulk_sender_size(). Use the result
/// with the other ew_sender_ functions. On a bulk profile, ew_sender_pull() computes a whole symbol
/// of 93 ms in one call, so a small processor should keep it out of interrupts.
@_cdecl("ew_bulk_sender_init")
public func ew_bulk_sender_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ sender: UnsafeMutablePointer<SenderHandle?>?
) -> Int32 {
  Object<Sender>.initializeWithBulk(memory, size, profiles, rate, into: sender)
}

/// As ew_receiver_size(), but `profiles` may also include EW_PROFILE_BULK and
/// EW_PROFILE_BULK_DENSE. EW_EVERY_PROFILE does not include them.
@_cdecl("ew_bulk_receiver_size")
public func ew_bulk_receiver_size(
  _ profiles: UInt32, _ rate: UInt32, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  Object<Receiver>.measureWithBulk(profiles, rate, into: size)
}

/// As ew_receiver_init(), with the profiles and the size of ew_bulk_receiver_size(). Use the result
/// with the other ew_receiver_ functions. On a bulk profile, ew_receiver_push() demodulates a whole
/// symbol of 93 ms in one call, so a small processor should keep it out of interrupts.
@_cdecl("ew_bulk_receiver_init")
public func ew_bulk_receiver_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ receiver: UnsafeMutablePointer<ReceiverHandle?>?
) -> Int32 {
  Object<Receiver>.initializeWithBulk(memory, size, profiles, rate, into: receiver)
}

/// A sender or a receiver that can take the bulk profiles. Only this file calls `addBulk`, so a
/// program without the `ew_bulk_` functions does not link their code.
protocol BulkEnd: ModemEnd, ~Copyable {
  mutating func addBulk(_ profiles: UInt32, in arena: inout Arena)
}

extension Sender: BulkEnd {}
extension Receiver: BulkEnd {}

private struct BulkSettings {
  private let profiles: ProfileSet
  private let bulk: UInt32
  private let rate: SampleRate
  private let options: ListeningOptions

  init(_ bits: UInt32, _ hertz: UInt32) throws(Failure) {
    rate = try SampleRate(hertz)
    bulk = bits & BulkProfile.mask
    let others = bits & ~(BulkProfile.mask | ListeningOptions.mask)
    profiles = bulk != 0 && others == 0 ? ProfileSet() : try ProfileSet(bits: others, at: rate)
    guard bulk == 0 || BulkProfile.band.lowestRate <= rate.hertz else { throw .band }
    options = ListeningOptions(bits: bits)
  }

  func make<State: BulkEnd & ~Copyable>(in arena: inout Arena) -> State {
    var state = State(profiles, rate, longest: Sender.maxPayload, options: options, in: &arena)
    if bulk != 0 { state.addBulk(bulk, in: &arena) }
    return state
  }
}

extension Object where State: BulkEnd & ~Copyable {
  fileprivate static func measureWithBulk(
    _ profiles: UInt32, _ rate: UInt32, into size: UnsafeMutablePointer<Int>?
  ) -> Int32 {
    result { () throws(Failure) in
      let size = try output(size, clearedTo: 0)
      let settings = try BulkSettings(profiles, rate)
      size.pointee = Self.size { settings.make(in: &$0) }
    }
  }

  fileprivate static func initializeWithBulk(
    _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
    into handle: UnsafeMutablePointer<OpaquePointer?>?
  ) -> Int32 {
    result { () throws(Failure) in
      let handle = try output(handle, clearedTo: nil)
      let settings = try BulkSettings(profiles, rate)
      handle.pointee = try create(in: memory, size) { settings.make(in: &$0) }.handle
    }
  }
}
