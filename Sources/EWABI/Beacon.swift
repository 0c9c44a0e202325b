// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWBeacon
import EWCrypto
import EWModem
import EWTypes

/// `ew_beacon *` in C.
public typealias BeaconHandle = OpaquePointer

extension Beacon: Resident { static var tag: UInt { 0x4557_4243 } }

/// Sets `*size` to the bytes of memory that a beacon needs at a sample rate. A beacon repeats an
/// address and a code that changes every 30 s, on EW_PROFILE_SILENT_FAR.
///
/// Errors: EW_ERROR_RATE, EW_ERROR_BAND.
@_cdecl("ew_beacon_size")
public func ew_beacon_size(_ rate: UInt32, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let size = try output(size, clearedTo: 0)
    size.pointee = Beacon.size(at: try Beacon.rate(rate))
  }
}

/// Sets up a beacon in `memory`, and sets `*beacon` to it. The address and the key are copied. Give
/// each beacon a random key of its own. If two beacons share a room, give one an odd `minor` and
/// the other an even one, so that they take turns.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_KEY for a key of zeros, and those of ew_beacon_size().
@_cdecl("ew_beacon_init")
public func ew_beacon_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ address: UnsafePointer<ew_beacon_address>?,
  _ key: UnsafePointer<ew_key>?, _ rate: UInt32, _ beacon: UnsafeMutablePointer<BeaconHandle?>?
) -> Int32 {
  secretly { () throws(Failure) in
    let beacon = try output(beacon, clearedTo: nil)
    let (signer, rate) = (try Signer(address, key), try Beacon.rate(rate))
    beacon.pointee = try Object.create(in: memory, size) { Beacon(signer, rate, in: &$0) }.handle
  }
}

/// Sets the peak level of later frames, as ew_sender_set_volume() does.
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_beacon_set_volume")
public func ew_beacon_set_volume(_ beacon: BeaconHandle?, _ percent: UInt32) -> Int32 {
  result { () throws(Failure) in try Object<Beacon>(beacon).state.pointee.setVolume(percent) }
}

/// Schedules the next frame. `unixMs` is the time at which the next sample that you pull will be
/// played, in milliseconds since 1970 in UTC. It may jump either way.
///
/// Call this at least once for each second of sound, or the beacon falls silent. If your clock has
/// only whole seconds, call this just as it ticks and at no other time, or frames are lost. Keep it
/// out of interrupts.
@_cdecl("ew_beacon_poll")
public func ew_beacon_poll(_ beacon: BeaconHandle?, _ unixMs: UInt64) -> Int32 {
  secretly { () throws(Failure) in
    try Object<Beacon>(beacon).state.pointee.poll(at: Moment(unixMilliseconds: unixMs))
  }
}

/// Fills all `capacity` samples with the frames and the silence between them. Play them all.
/// `*count` is set to how many belong to frames, anywhere in the block. To stop without a click,
/// wait for a count of 0. May run in an interrupt.
@_cdecl("ew_beacon_pull")
public func ew_beacon_pull(
  _ beacon: BeaconHandle?, _ samples: UnsafeMutablePointer<Int16>?, _ capacity: Int,
  _ count: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    count.pointee = try Object<Beacon>(beacon).state.pointee.pull(into: buffer(samples, capacity))
  }
}

/// Overwrites the beacon's memory, which is then no longer an object.
@_cdecl("ew_beacon_wipe")
public func ew_beacon_wipe(_ beacon: BeaconHandle?) -> Int32 {
  result { () throws(Failure) in
    let rate = try Object<Beacon>(beacon).state.pointee.rate
    wipe(try bytes(UnsafeRawPointer(beacon), Beacon.size(at: rate)))
  }
}

extension Beacon {
  fileprivate static func rate(_ hertz: UInt32) throws(Failure) -> SampleRate {
    let rate = try SampleRate(hertz)
    guard rate.covers(.silentFar) else { throw .band }
    return rate
  }

  fileprivate static func size(at rate: SampleRate) -> Int {
    let nobody = Signer(Address(ew_beacon_address()), key: Bytes(repeating: 0))
    return Object.size { Beacon(nobody, rate, in: &$0) }
  }
}
