import EWBase

/// A 256-bit number, with its least significant word first.
///
/// A product of two limbs plus two more just fits 64 bits, which is a Cortex-M4's UMAAL
/// instruction.
typealias Limbs = InlineArray<8, UInt32>
typealias DoubleLimbs = InlineArray<16, UInt32>

extension InlineArray where Element == UInt32 {
  @inline(never)
  init(littleEndian bytes: Span<UInt8>) { self.init { bytes.word(at: 4 &* $0) } }

  /// A word whose lowest bit is bit `index` of the number.
  @inline(__always)
  func shifted(to index: Int) -> UInt32 { self[index &>> 5] &>> UInt32(index & 31) }
}

extension Limbs {
  var bytes: Bytes<32> {
    var bytes = Bytes<32>(repeating: 0)
    for index in 0..<8 { bytes.store(self[index], at: 4 * index) }
    return bytes
  }

  @inline(__always)
  mutating func replace(with other: Limbs, if choice: Choice) {
    for index in 0..<8 { self[index] = choice.pick(other[index], else: self[index]) }
  }
}

extension DoubleLimbs {
  /// Adds a × b to a number whose upper half is zero.
  @inline(__always)
  mutating func addProduct(_ a: Limbs, _ b: Limbs) {
    // Without spans, Swift copies both arrays for each limb that it reads.
    let a = a.span
    let b = b.span
    #if EW_NO_LONG_MULTIPLY
      // Schoolbook multiplication on 16-bit halves, whose products fit a word. It is much faster
      // than calling `longMultiply`.
      var halves = unsafeBitCast(self, to: InlineArray<32, UInt16>.self)
      for row in 0..<16 {
        let factor = a.half(row)
        var carry: UInt32 = 0
        for column in 0..<16 {
          let sum = factor &* b.half(column) &+ UInt32(halves[row &+ column]) &+ carry
          halves[row &+ column] = UInt16(truncatingIfNeeded: sum)
          carry = sum &>> 16
        }
        halves[row &+ 16] = UInt16(truncatingIfNeeded: carry)
      }
      self = unsafeBitCast(halves, to: Self.self)
    #else
      for row in 0..<8 {
        let factor = a[row].wide
        var carry: UInt32 = 0
        for column in 0..<8 {
          let sum = factor &* b[column].wide &+ self[row &+ column].wide &+ carry.wide
          (self[row &+ column], carry) = (sum.low, sum.high)
        }
        self[row &+ 8] = carry
      }
    #endif
  }
}

extension Span<UInt32> {
  /// The sixteen bits at that place, counting from the least significant.
  @inline(__always)
  fileprivate func half(_ index: Int) -> UInt32 {
    UInt32(bytes.unsafeLoad(fromUncheckedByteOffset: 2 &* index, as: UInt16.self))
  }
}
