// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// The version of the library that is linked, in the form of EW_VERSION.
@_cdecl("ew_version")
public func ew_version() -> UInt32 {
  UInt32(EW_VERSION_MAJOR * 10000 + EW_VERSION_MINOR * 100 + EW_VERSION_PATCH)
}

/// A result in English words, as a string that is valid for ever. Never null.
@_cdecl("ew_strerror")
public func ew_strerror(_ result: Int32) -> UnsafePointer<CChar> {
  if result >= EW_OK { return cString("no error") }
  return cString(Failure(rawValue: result)?.explanation ?? "unknown error")
}

/// Describes the profile at `index`. Count up from 0 to list them all.
///
/// Errors: EW_ERROR_PROFILE once `index` is past the last profile.
@_cdecl("ew_profile_at")
public func ew_profile_at(_ index: UInt32, _ info: UnsafeMutablePointer<ew_profile_info>?) -> Int32
{
  result { () throws(Failure) in
    let info = try sizedStruct(info)
    guard index < Profile.count, let profile = Profile(rawValue: UInt8(index)) else {
      throw .profile
    }
    info.pointee.profile = ProfileSet(profile).bits
    info.pointee.name = cString(profile.name)
    info.pointee.use = cString(profile.use)
    info.pointee.low_hz = UInt32(profile.band.lowHz)
    info.pointee.high_hz = UInt32(profile.band.highHz)
    info.pointee.min_rate = UInt32(profile.lowestRate)
    info.pointee.bytes_per_second = UInt32(profile.bytesPerSecond)
  }
}
