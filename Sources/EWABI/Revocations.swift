// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWExchange
import EWTypes

/// Writes the bytes that a certificate issuer must sign to revoke terminals. To make the list,
/// append their signature, from ew_issuer_sign() or from your own signer. `*length` is set to the
/// number of bytes, also when they do not fit.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_ARGUMENT above EW_MAX_REVOKED.
@_cdecl("ew_revocations_prepare")
public func ew_revocations_prepare(
  _ revocations: UnsafePointer<ew_revocations>?, _ toSign: UnsafeMutableRawPointer?,
  _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    _ = try output(length, clearedTo: 0)
    var given = try sizedInput(revocations).pointee
    guard given.count >= 0, given.count <= Revocations.maxKeys else { throw .argument }
    let (issuer, keys) = (try secret(&given.issuer), try bytes(given.keys, 32 * given.count))
    let needed = Revocations.signedBytes(keys: given.count)
    var writer = ByteWriter(try room(toSign, capacity, for: needed, length))
    Revocations.write(issuer: issuer, number: given.number, keys: keys, to: &writer)
  }
}

/// Signs the bytes from ew_revocations_prepare() or ew_certificate_prepare() with a certificate
/// issuer's secret key.
///
/// Errors: EW_ERROR_KEY.
@_cdecl("ew_issuer_sign")
public func ew_issuer_sign(
  _ issuerSecret: UnsafePointer<ew_key>?, _ toSign: UnsafeRawPointer?, _ length: Int,
  _ signature: UnsafeMutablePointer<ew_signature>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (message, seed) = (try bytes(toSign, length), try secret(issuerSecret))
    let signed = Ed25519.sign(message.span, seed: seed)
    try aligned(signature).pointee = unsafeBitCast(signed, to: ew_signature.self)
  }
}

/// Checks a revocation list against `issuerCount` trusted public keys, and fills in `*revocations`,
/// whose `keys` then point into the list.
///
/// A wallet must never go back to an older list. So first call this with a null `held` to learn the
/// `issuer`. If you have a stored list from that issuer, call again with it as `held` before you
/// replace it.
///
/// Errors: EW_ERROR_REVOCATIONS, EW_ERROR_VERSION, EW_ERROR_UNTRUSTED, EW_ERROR_OLDER_REVOCATIONS,
/// and EW_ERROR_ARGUMENT above EW_MAX_ISSUERS or if `held` is another certificate issuer's.
@_cdecl("ew_revocations_check")
public func ew_revocations_check(
  _ list: UnsafeRawPointer?, _ length: Int, _ held: UnsafeRawPointer?, _ heldLength: Int,
  _ issuers: UnsafePointer<ew_key>?, _ issuerCount: Int,
  _ revocations: UnsafeMutablePointer<ew_revocations>?
) -> Int32 {
  result { () throws(Failure) in
    let (out, list) = (try sizedStruct(revocations), try Revocations(bytes(list, length)))
    try list.verify(issuers: issuerKeys(issuers, issuerCount))
    if heldLength != 0 { try list.check(replacing: Revocations(bytes(held, heldLength))) }
    let issuer = list.issuer
    let read = ew_revocations(
      size: 0, number: list.number, issuer: ew_key(Bytes(issuer.span)),
      keys: UnsafeRawPointer(list.keys.base).assumingMemoryBound(to: ew_key.self),
      count: list.keys.count / 32)
    fillIn(out, with: read)
  }
}
