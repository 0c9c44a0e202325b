/// A secret yes or no that can be combined with others, for reading secret text without a branch.
public struct Mask {
  private let bits: UInt32

  public static var no: Mask { Mask(bits: 0) }

  private init(bits: UInt32) { self.bits = bits }

  private init(highestBitOf word: UInt32) {
    bits = Choice(lowestBitOf: word &>> 31).pick(.max, else: 0)
  }

  public init(_ a: UInt32, equals b: UInt32) { self.init(highestBitOf: ~(a ^ b) & ((a ^ b) &- 1)) }

  /// Both are below 2^31.
  public init(_ a: UInt32, isBelow b: UInt32) { self.init(highestBitOf: a &- b) }

  /// All three are below 2^31, and the ends are included.
  public init(_ a: UInt32, from low: UInt32, to high: UInt32) {
    self.init(highestBitOf: ~((a &- low) | (high &- a)))
  }

  public static func & (a: Mask, b: Mask) -> Mask { Mask(bits: a.bits & b.bits) }
  public static func | (a: Mask, b: Mask) -> Mask { Mask(bits: a.bits | b.bits) }
  public static prefix func ~ (a: Mask) -> Mask { Mask(bits: ~a.bits) }

  public func pick(_ yes: UInt32, else no: UInt32) -> UInt32 { (bits & yes) | (~bits & no) }

  /// 1 for yes and 0 for no.
  public var count: UInt32 { bits & 1 }

  /// Declassifies the answer, so that code may branch on it.
  public func reveal() -> Bool {
    let byte: Bytes<1> = [UInt8(truncatingIfNeeded: bits)]
    return !isZero(byte.span)
  }
}
