// swift-format-ignore-file: AlwaysUseLowerCamelCase

// The one module for other packages to import: the functions, constants and structs of ewallet.h.

@_exported import EWABI
@_exported import EWTypes

// Swift imports only the simplest C macros, so these are given again.

/// The three parts of the version as one number, to compare with `ew_version()`.
public let EW_VERSION = UInt32(EW_VERSION_MAJOR * 10000 + EW_VERSION_MINOR * 100 + EW_VERSION_PATCH)

/// The audible profiles that a link can use.
public let EW_LINK_AUDIBLE =
  EW_PROFILE_COUNTER | EW_PROFILE_TAP | EW_PROFILE_NOISY | EW_PROFILE_TONES
