/// Signatures, from RFC 8032. Any 32 random bytes are a seed.
public enum Ed25519 {
  @inline(never)
  public static func publicKey(of seed: Bytes<32>) -> Bytes<32> {
    var expanded = SHA512.hash(seed.span)
    var secret = Limbs(clamping: expanded.span)
    let key = timesBase(secret)
    wipe(&expanded)
    wipe(&secret)
    return key
  }

  /// Derives the public key anew, because signing with a wrong one would give the secret away.
  @inline(never)
  public static func sign(_ message: Span<UInt8>, seed: Bytes<32>) -> Bytes<64> {
    var expanded = SHA512.hash(seed.span)
    var secret = Limbs(clamping: expanded.span)
    let key = timesBase(secret)
    var nonce = scalar(hashing: expanded.span.extracting(last: 32), Span(), message)
    let commitment = timesBase(nonce)
    let challenge = scalar(hashing: commitment.span, key.span, message)
    let response = Scalar.multiply(challenge, secret, adding: nonce).bytes
    wipe(&expanded)
    wipe(&secret)
    wipe(&nonce)
    var signature = Bytes<64>(repeating: 0)
    signature.store(commitment.span, at: 0)
    signature.store(response.span, at: 32)
    return signature
  }

  /// Checks R = S B - k A, with no cofactor. Refuses an S of L or more, any encoding of R or of the
  /// key but the canonical one, and a key of small order.
  ///
  /// The time that it takes depends on all three arguments, which must be public.
  @inline(never)
  public static func verify(_ signature: Span<UInt8>, of message: Span<UInt8>, publicKey: Bytes<32>)
    -> Bool
  {
    guard signature.count == 64 else { return false }
    let commitment = signature.extracting(first: 32)
    let response = Limbs(littleEndian: signature.extracting(last: 32))
    var point = EdwardsPoint()
    guard Scalar.isReduced(response), point.becomeNegative(ofKey: publicKey) else { return false }
    point.multiply(
      by: scalar(hashing: commitment, publicKey.span, message), addingBaseTimes: response)
    let expected = point.bytes
    return isEqual(expected.span, commitment)
  }

  @inline(never)
  private static func timesBase(_ scalar: Limbs) -> Bytes<32> {
    var point = EdwardsPoint()
    point.becomeBase(times: scalar)
    defer { wipe(&point) }
    return point.bytes
  }

  @inline(never)
  private static func scalar(hashing a: Span<UInt8>, _ b: Span<UInt8>, _ c: Span<UInt8>) -> Limbs {
    var hash = SHA512()
    hash.update(a)
    hash.update(b)
    hash.update(c)
    var digest = hash.finish()
    let scalar = Scalar.reduce(DoubleLimbs(littleEndian: digest.span))
    wipe(&digest)
    return scalar
  }
}
