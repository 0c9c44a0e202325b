// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto

/// Checks every cryptographic primitive against a known answer, to catch a faulty build or damaged
/// flash. Call it once at power-on, and take no payment if it fails. It takes some 15 million
/// instructions on a Cortex-M4, and links all of the cryptography into the program.
///
/// Errors: EW_ERROR_SELF_TEST.
@_cdecl("ew_self_test")
public func ew_self_test() -> Int32 {
  result { () throws(Failure) in
    guard givesKnownAnswers() else { throw .selfTest }
  }
}
