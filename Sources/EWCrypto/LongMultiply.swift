#if EW_NO_LONG_MULTIPLY
  import EWBase

  /// A branch-free 64-bit multiplication, for a processor whose multiplier gives only 32 bits.
  ///
  /// The compiler calls this for every 64-bit product in the core. Libgcc's version branches on a
  /// carry, which would leak secrets through timing. The symbol is local to the archive, so the
  /// rest of a program still uses its own toolchain's.
  @c(__aeabi_lmul) @used
  public func longMultiply(_ a: UInt64, _ b: UInt64) -> UInt64 {
    let (a0, a1) = (a.low & 0xFFFF, a.low &>> 16)
    let (b0, b1) = (b.low & 0xFFFF, b.low &>> 16)
    // A product of two halves, plus two more halves, just fits a word. So no sum here has a carry.
    let bottom = a0 &* b0
    let first = a1 &* b0 &+ bottom &>> 16
    let second = a0 &* b1 &+ first & 0xFFFF
    let top = a1 &* b1 &+ first &>> 16 &+ second &>> 16
    return (top &+ a.high &* b.low &+ a.low &* b.high).wide &<< 32 | (a.low &* b.low).wide
  }
#endif
