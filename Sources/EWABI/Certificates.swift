// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWExchange
import EWTypes

// The 183 in this file's buffer types is `Certificate.maxBytes`.

/// Sets `*publicKey` to the Ed25519 key by which wallets and clients trust a certificate issuer.
///
/// Errors: EW_ERROR_KEY for a secret of zeros.
@_cdecl("ew_issuer_public_key")
public func ew_issuer_public_key(
  _ secretKey: UnsafePointer<ew_key>?, _ publicKey: UnsafeMutablePointer<ew_key>?
) -> Int32 {
  secretly { () throws(Failure) in
    try aligned(publicKey).pointee = ew_key(Ed25519.publicKey(of: secret(secretKey)))
  }
}

/// Sets `*publicKey` to the X25519 key that a certificate issuer certifies for a terminal or a
/// service. The secret need never leave that device.
///
/// Errors: EW_ERROR_KEY for a secret of zeros.
@_cdecl("ew_service_public_key")
public func ew_service_public_key(
  _ secretKey: UnsafePointer<ew_key>?, _ publicKey: UnsafeMutablePointer<ew_key>?
) -> Int32 {
  secretly { () throws(Failure) in
    try aligned(publicKey).pointee = ew_key(X25519.publicKey(of: secret(secretKey)))
  }
}

/// Signs an identity with a certificate issuer's secret key. `*length` is set to the bytes in the
/// certificate, also when they do not fit; EW_CERTIFICATE_MAX_SIZE are enough.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_DATE, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_certificate_issue")
public func ew_certificate_issue(
  _ issuerSecret: UnsafePointer<ew_key>?, _ identity: UnsafePointer<ew_identity>?,
  _ certificate: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let (length, out) = (try output(length, clearedTo: 0), try bytes(certificate, capacity))
    let identity = try Identity(identity)
    try withBuffer(Bytes<183>.self) { buffer throws(Failure) in
      let signed = try Certificate(issuing: identity, issuerSeed: secret(issuerSecret), in: buffer)
      length.pointee = signed.size
      guard length.pointee <= out.count else { throw .capacity }
      out.copy(from: buffer.prefix(signed.size))
    }
  }
}

/// Writes the bytes that a certificate issuer must sign to certify an identity. Use it when the
/// issuer's secret key is elsewhere, such as in a hardware security module. `issuer` is its public
/// key. `*length` is set to the number of bytes, also when they do not fit; EW_CERTIFICATE_MAX_SIZE
/// are enough.
///
/// Errors: those of ew_certificate_issue().
@_cdecl("ew_certificate_prepare")
public func ew_certificate_prepare(
  _ issuer: UnsafePointer<ew_key>?, _ identity: UnsafePointer<ew_identity>?,
  _ toSign: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (length, out) = (try output(length, clearedTo: 0), try bytes(toSign, capacity))
    try withBuffer(Bytes<183>.self) { buffer throws(Failure) in
      try Certificate(unsigned: Identity(identity), issuer: secret(issuer), in: buffer)
        .withSignedBytes { signed in
          length.pointee = signed.count
          if signed.count <= out.count { out.copy(from: signed) }
        }
    }
    guard length.pointee <= out.count else { throw .capacity }
  }
}

/// Makes the certificate from the identity that you gave to ew_certificate_prepare() and the
/// signature of the bytes that it wrote. The result is the same as ew_certificate_issue()'s.
///
/// Errors: those of ew_certificate_issue(), and EW_ERROR_CERTIFICATE if the signature is wrong.
@_cdecl("ew_certificate_finish")
public func ew_certificate_finish(
  _ issuer: UnsafePointer<ew_key>?, _ identity: UnsafePointer<ew_identity>?,
  _ signature: UnsafePointer<ew_signature>?, _ certificate: UnsafeMutableRawPointer?,
  _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    _ = try output(length, clearedTo: 0)
    try withBuffer(Bytes<183>.self) { buffer throws(Failure) in
      let made = try Certificate(unsigned: Identity(identity), issuer: secret(issuer), in: buffer)
      made.attach(unsafeBitCast(try input(signature).pointee, to: Bytes<64>.self))
      try made.verify(issuers: issuerKeys(issuer, 1))
      try room(certificate, capacity, for: made.size, length).copy(from: buffer.prefix(made.size))
    }
  }
}

/// Checks a certificate as a wallet would, against `issuerCount` trusted public keys, and fills in
/// `*identity`. The identity is also filled in for EW_ERROR_CERTIFICATE_EXPIRED.
///
/// You may pass the bytes from ew_line_parse(), which begin with the certificate issuer's key. That
/// key is trusted only if it is also among `issuers`.
///
/// Errors: EW_ERROR_VERSION, EW_ERROR_CERTIFICATE, EW_ERROR_UNTRUSTED,
/// EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_ARGUMENT above
/// EW_MAX_ISSUERS.
@_cdecl("ew_certificate_check")
public func ew_certificate_check(
  _ certificate: UnsafeRawPointer?, _ length: Int, _ issuers: UnsafePointer<ew_key>?,
  _ issuerCount: Int, _ today: UInt32, _ identity: UnsafeMutablePointer<ew_identity>?
) -> Int32 {
  result { () throws(Failure) in
    let (identity, today) = (try sizedStruct(identity), try Day(today: today))
    let certificate = try Certificate(storedOrFromLine: bytes(certificate, length))
    try certificate.verify(issuers: issuerKeys(issuers, issuerCount))
    fillIn(identity, with: ew_identity(certificate.identity))
    try certificate.check(today: today)
  }
}
