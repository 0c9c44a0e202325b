// swift-format-ignore-file: AlwaysUseLowerCamelCase

// The one module for other packages to import: a typed API, and beneath it the functions, constants
// and structs of ewallet.h. The typed API calls nothing but those.

#if EW_ARCHIVE
  // The package for apps, bindings/apple, has the core as a compiled archive.
  @_exported import CEWallet
#else
  @_exported import EWABI
  @_exported import EWTypes
#endif

// Swift imports only the simplest C macros, so these are given again.

/// The three parts of the version as one number, to compare with `ew_version()`.
public let EW_VERSION = UInt32(EW_VERSION_MAJOR * 10000 + EW_VERSION_MINOR * 100 + EW_VERSION_PATCH)

/// The audible profiles that a link can use.
public let EW_LINK_AUDIBLE =
  EW_PROFILE_COUNTER | EW_PROFILE_TAP | EW_PROFILE_NOISY | EW_PROFILE_TONES

/// The version of the library that is linked, such as "0.2.0".
public var libraryVersion: String {
  let number = ew_version()
  return "\(number / 10000).\(number / 100 % 100).\(number % 100)"
}
