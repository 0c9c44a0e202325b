/// Key agreement on Curve25519, from RFC 7748. Any 32 random bytes are a secret.
public enum X25519 {
  @inline(never)
  public static func publicKey(of secret: Bytes<32>) -> Bytes<32> {
    multiply(Field([9, 0, 0, 0, 0, 0, 0, 0]), by: secret)
  }

  /// Nil if the result is all zeros, which happens for any `peer` of small order. Whether it is nil
  /// becomes public.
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
      low.cross()
      high.cross()
      high.add(low, difference: u)
      low.double()
    }
    // A clamped scalar is even, so no swap is left to undo.
    let result = low.encode()
    wipe(&scalar)
    wipe(&low)
    wipe(&high)
    return result
  }

  /// A point whose u coordinate is x / z. Like `EdwardsPoint`, it changes in short steps.
  private struct Rung: BitwiseCopyable {
    var x: Field
    var z: Field

    /// Leaves the sum in x and the difference in z, which is how `add` and `double` take points.
    @inline(never)
    mutating func cross() { (x, z) = (x + z, x - z) }

    @inline(never)
    mutating func add(_ other: Rung, difference u: Field) {
      (x, z) = (z * other.x, x * other.z)
      cross()
      (x, z) = (x.squared, u * z.squared)
    }

    @inline(never)
    mutating func double() {
      let (aa, bb) = (x.squared, z.squared)
      let e = aa - bb
      // 121665 is the RFC's a24: (486662 - 2) / 4.
      (x, z) = (aa * bb, e * (aa + e.times(121_665)))
    }

    @inline(never)
    func encode() -> Bytes<32> { (x * z.inverse()).bytes }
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
