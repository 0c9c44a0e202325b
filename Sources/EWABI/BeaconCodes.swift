// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWBeacon
import EWTypes

/// Reads a beacon's frame. To listen, set up a receiver for EW_PROFILE_SILENT_FAR, and give this
/// the reception of each EW_EVENT_MESSAGE. It needs no key, and verifies nothing.
///
/// `levelAtOneMetre` is the `level_db` that this microphone gives 1 m from the beacon, from
/// -120 to 0. Measure it, or else take EW_BEACON_DEFAULT_LEVEL. Only the proximity depends on it.
///
/// Errors: EW_ERROR_NOT_A_BEACON for any other message, EW_ERROR_VERSION, EW_ERROR_ARGUMENT.
@_cdecl("ew_beacon_read")
public func ew_beacon_read(
  _ reception: UnsafePointer<ew_reception>?, _ levelAtOneMetre: Int32,
  _ sighting: UnsafeMutablePointer<ew_beacon_sighting>?
) -> Int32 {
  result { () throws(Failure) in
    let sighting = try sizedStruct(sighting)
    fillIn(sighting, with: ew_beacon_sighting())
    let heard = try GrownStruct(reception).pointee
    let proximity = try Proximity(level: heard.level_db, atOneMetre: levelAtOneMetre)
    guard heard.payload != nil, heard.length <= EW_MAX_PAYLOAD else { throw .notABeacon }
    let announcement = try Announcement(bytes(heard.payload, Int(heard.length)))
    sighting.pointee.proximity = proximity.rawValue
    sighting.pointee.level_db = heard.level_db
    sighting.pointee.address = ew_beacon_address(announcement.address)
    sighting.pointee.code = unsafeBitCast(announcement.code, to: ew_beacon_code.self)
  }
}

/// Checks that a code is this beacon's, for the 30 s step that `unixMs` falls in, the one before or
/// the one after. A valid code shows only that somebody heard the beacon recently: a code can be
/// passed on, and used twice.
///
/// Errors: EW_ERROR_BEACON_CODE, and EW_ERROR_KEY for a key of zeros.
@_cdecl("ew_beacon_verify")
public func ew_beacon_verify(
  _ address: UnsafePointer<ew_beacon_address>?, _ code: UnsafePointer<ew_beacon_code>?,
  _ key: UnsafePointer<ew_key>?, _ unixMs: UInt64
) -> Int32 {
  secretly { () throws(Failure) in
    let code = unsafeBitCast(try input(code).pointee, to: Code.self)
    try Signer(address, key).verify(code, at: Moment(unixMilliseconds: unixMs))
  }
}

/// Sets `*code` to the one that a beacon plays at `unixMs`.
///
/// Errors: EW_ERROR_KEY for a key of zeros.
@_cdecl("ew_beacon_code_at")
public func ew_beacon_code_at(
  _ address: UnsafePointer<ew_beacon_address>?, _ key: UnsafePointer<ew_key>?, _ unixMs: UInt64,
  _ code: UnsafeMutablePointer<ew_beacon_code>?
) -> Int32 {
  secretly { () throws(Failure) in
    let code = try output(code, clearedTo: ew_beacon_code())
    let step = Moment(unixMilliseconds: unixMs).step
    code.pointee = unsafeBitCast(try Signer(address, key).code(of: step), to: ew_beacon_code.self)
  }
}

extension Signer {
  init(_ address: UnsafePointer<ew_beacon_address>?, _ key: UnsafePointer<ew_key>?) throws(Failure)
  {
    self.init(Address(try input(address).pointee), key: try secret(key))
  }
}

extension Address {
  init(_ address: ew_beacon_address) {
    let uuid = unsafeBitCast(address.uuid, to: InlineArray<16, UInt8>.self)
    self.init(uuid: uuid, major: address.major, minor: address.minor)
  }
}

extension ew_beacon_address {
  init(_ address: Address) {
    self.init()
    fill(&uuid, count: 16) { address.uuid[$0] }
    (major, minor) = (address.major, address.minor)
  }
}
