/// Signatures, from RFC 8032. Any 32 random bytes are a seed.
public enum Ed25519 {
  @inline(never)
  public static func publicKey(of seed: Bytes<32>) -> Bytes<32> {
    var expanded = SHA512.hash(seed.span)
    var secret = Limbs(clamping: expanded.span)
    let key = EdwardsPoint.timesBase(secret)
    wipe(&expanded)
    wipe(&secret)
    return key
  }

  /// Derives the public key anew, because signing with a wrong one would give the secret away.
  @inline(never)
  public static func sign(_ message: Span<UInt8>, seed: Bytes<32>) -> Bytes<64> {
    var expanded = SHA512.hash(seed.span)
    var secret = Limbs(clamping: expanded.span)
    let key = EdwardsPoint.timesBase(secret)
    var nonce = scalar(hashing: expanded.span.extracting(last: 32), Span(), message)
    let commitment = EdwardsPoint.timesBase(nonce)
    let challenge = scalar(hashing: commitment.span, key.span, message)
    let response = Scalar.multiply(challenge, secret, adding: nonce).bytes
    wipe(&expanded)
    wipe(&secret)
    wipe(&nonce)
    return Bytes<64> { $0 < 32 ? commitment[$0] : response[$0 - 32] }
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
    guard Scalar.isReduced(response), let negatedKey = EdwardsPoint(negating: publicKey) else {
      return false
    }
    let challenge = scalar(hashing: commitment, publicKey.span, message)
    let expected = negatedKey.times(challenge, plusBaseTimes: response)
    return isEqual(expected.span, commitment)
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
