/// Key agreement on Curve25519, from RFC 7748. Any 32 random bytes are a secret.
public enum X25519 {
  @inline(never)
  public static func publicKey(of secret: Bytes<32>) -> Bytes<32> {
    multiply(Field([9, 0, 0, 0, 0, 0, 0, 0]), by: secret)
  }

  /// Nil if the result is all zeros, as it is for a `peer` of small order whatever the secret.
  /// That is a public verdict.
  @inline(never)
  public static func sharedSecret(_ secret: Bytes<32>, with peer: Bytes<32>) -> Bytes<32>? {
    let shared = multiply(Field(peer), by: secret)
    return isZero(shared.span) ? nil : shared
  }

  /// The Montgomery ladder.
  @inline(never)
  private static func multiply(_ u: Field, by secret: Bytes<32>) -> Bytes<32> {
    var scalar = Limbs(clamping: secret.span)
    var (low, high) = (Rung(x: .one, z: .zero), Rung(x: u, z: .one))
    var previous: UInt32 = 0
    for index in (0..<255).reversed() {
      let bit = scalar.shifted(to: index)
      let choice = Choice(lowestBitOf: bit ^ previous)
      low.x.swap(with: &high.x, if: choice)
      low.z.swap(with: &high.z, if: choice)
      previous = bit
      climb(&low, &high, difference: u)
    }
    // A clamped scalar is even, so no swap is left to undo.
    let result = (low.x * low.z.inverse()).bytes
    wipe(&scalar)
    wipe(&low)
    wipe(&high)
    return result
  }

  /// A point whose u coordinate is x / z.
  private struct Rung: BitwiseCopyable {
    var x: Field
    var z: Field
  }

  /// Adds `low` to `high`, and doubles `low`.
  @inline(never)
  private static func climb(_ low: inout Rung, _ high: inout Rung, difference u: Field) {
    let (a, b) = (low.x + low.z, low.x - low.z)
    let (da, cb) = ((high.x - high.z) * a, (high.x + high.z) * b)
    high.x = (da + cb).squared
    high.z = u * (da - cb).squared
    let (aa, bb) = (a.squared, b.squared)
    let e = aa - bb
    low.x = aa * bb
    low.z = e * (aa + e.times(121_665))
  }
}

extension Limbs {
  /// The first 32 bytes as a secret scalar: a multiple of 8 whose highest bit is bit 254.
  init(clamping bytes: Span<UInt8>) {
    self.init(littleEndian: bytes)
    self[0] &= ~7
    self[7] = (self[7] & 0x3FFF_FFFF) | 0x4000_0000
  }
}
