import EWBase

/// A received codeword, as one log-likelihood ratio (LLR) for each bit. An LLR is ln(P(0) / P(1)),
/// here in quarters of a nat.
public struct SoftBits {
  /// LLRs saturate at 12 nats, so that the code can still overrule a bit that is confidently wrong.
  public static var limit: Int32 { 48 }

  private let llr: Region<Int8>

  public init() { llr = .empty }

  /// `capacity` is the most bits of a codeword that are ever sent. The rest stay unknown.
  public init(capacity: Int, in arena: inout Arena) { llr = arena.take(capacity) }

  /// Takes as many of `other`'s first bits as there is room for. The rest stay unknown.
  public func copy(from other: SoftBits) {
    for i in llr.indices { llr[i] = Int8(truncatingIfNeeded: other[i]) }
  }

  public func clear() { llr.fill(with: 0) }

  /// Adds an LLR to any that the bit already has, since a codeword's bits may be sent repeatedly.
  public func add(_ heard: Int32, at index: Int) {
    let sum = Int32(llr[index]) + heard.clamped(to: Self.limit)
    llr[index] = Int8(sum.clamped(to: Self.limit))
  }

  /// Adds another reception of the codeword's first `count` bits.
  public func add(_ other: SoftBits, count: Int) {
    for i in 0..<count { add(Int32(other[i]), at: i) }
  }

  /// Whether the first `count` bits are likely to be another reception of `other`'s codeword.
  ///
  /// It divides their correlation by what it would be if all signs agreed. The result is near 0 for
  /// unrelated codewords, and above 1/2 for two receptions whose sum could be decoded. The
  /// threshold is half way.
  public func resembles(_ other: SoftBits, count: Int) -> Bool {
    var correlation: Int32 = 0
    var most: Int32 = 0
    for i in 0..<count {
      let product = Int32(self[i]) &* Int32(other[i])
      correlation &+= product
      most &+= max(product, 0 &- product)
    }
    return correlation > most / 4
  }

  @inline(__always)
  subscript(index: Int) -> Int16 {
    UInt(bitPattern: index) < UInt(bitPattern: llr.count) ? Int16(llr[index]) : 0
  }
}
