import EWBase

/// An element of GF(2^16), modulo x^16 + x^12 + x^3 + x + 1. It needs no stored tables.
struct Galois {
  private static var modulus: UInt32 { 0x1100B }

  private let bits: UInt32

  /// `numerator / denominator`. Both are below 2^16, and the denominator is not 0.
  init(_ numerator: Int, over denominator: Int) {
    // The binary extended Euclidean algorithm. Throughout, a is the quotient times u, and b is the
    // quotient times v, so a is the quotient once u is 1.
    var (u, a) = (UInt32(denominator), UInt32(numerator))
    var (v, b) = (Self.modulus, UInt32(0))
    while u > 1 {
      if u & 1 == 1 {
        if u < v { (u, a, v, b) = (v, b, u, a) }
        (u, a) = (u ^ v, a ^ b)
      }
      (u, a) = (u >> 1, (a & 1 == 1 ? a ^ Self.modulus : a) >> 1)
    }
    bits = a
  }

  private init(bits: UInt32) { self.bits = bits }

  /// Multiplies each little-endian word of `words` by this.
  // Adding (this + 1) times a word to that word gives this times the word.
  func scale(_ words: Region<UInt8>) { Galois(bits: bits ^ 1).add(words, to: words) }

  /// Adds this times each little-endian word of `source` to that of `target`.
  @inline(never)
  func add(_ source: Region<UInt8>, to target: Region<UInt8>) {
    precondition(source.count == target.count)
    // The product with each value of each of a word's four nibbles.
    var products = InlineArray<64, UInt16>(repeating: 0)
    var power = bits
    for bit in 0..<16 {
      let (row, weight) = (16 &* (bit >> 2), 1 &<< (bit & 3))
      for lower in 0..<weight {
        products[row &+ weight &+ lower] = products[row &+ lower] ^ UInt16(power & 0xFFFF)
      }
      power = power & 0x8000 == 0 ? power << 1 : power << 1 ^ Self.modulus
    }
    for word in 0..<source.count / 2 {
      let (from, to) = (source.base + 2 &* word, target.base + 2 &* word)
      let (low, high) = (Int(from[0]), Int(from[1]))
      let product =
        products[low & 15] ^ products[16 | low >> 4]
        ^ products[32 | high & 15] ^ products[48 | high >> 4]
      to[0] ^= UInt8(product & 0xFF)
      to[1] ^= UInt8(product >> 8)
    }
  }
}
