// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWNotes
import EWTypes

/// Sets `*publicKey` to the key that the other side needs in order to pair. Use new random bytes as
/// `secretKey` for each pairing. Hand the public key over as an EW_LINE_PAIRING line, or by sound
/// with ew_note_wrap().
///
/// Errors: EW_ERROR_KEY for a secret key of zeros.
@_cdecl("ew_contact_public_key")
public func ew_contact_public_key(
  _ secretKey: UnsafePointer<ew_key>?, _ publicKey: UnsafeMutablePointer<ew_key>?
) -> Int32 {
  secretly { () throws(Failure) in
    try aligned(publicKey).pointee = ew_key(Pairing.publicKey(of: secret(secretKey)))
  }
}

/// Writes a new contact. It holds secret keys, so keep it sealed in a vault, and erase `secretKey`.
/// `*length` is set to its bytes, also when they do not fit.
///
/// Errors: EW_ERROR_OWN_KEY, EW_ERROR_PAIRING_KEY, EW_ERROR_KEY, EW_ERROR_CAPACITY.
@_cdecl("ew_contact_pair")
public func ew_contact_pair(
  _ secretKey: UnsafePointer<ew_key>?, _ peerKey: UnsafePointer<ew_key>?,
  _ contact: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let state = try room(contact, capacity, for: Contact.bytes, length)
    _ = try Contact(secret: secret(secretKey), peer: key(peerKey), in: state)
  }
}

/// Writes the string that the two people compare to rule out a man in the middle. `*size` is set to
/// its bytes with the final 0, also when they do not fit.
///
/// Errors: EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY.
@_cdecl("ew_contact_fingerprint")
public func ew_contact_fingerprint(
  _ contact: UnsafeRawPointer?, _ length: Int, _ text: UnsafeMutablePointer<CChar>?,
  _ capacity: Int, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let text = try room(text, capacity, for: Contact.fingerprintBytes, size)
    try Contact(bytes(contact, length)).writeFingerprint(to: text)
  }
}
