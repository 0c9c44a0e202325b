#if EW_ARM_DSP
  import _Builtin_intrinsics.arm.acle
#endif

/// The dot product of `count` samples and taps. `count` must be a multiple of 16.
///
/// Taps are kept two to a word, so that a Cortex-M4 can load them in pairs. It loads the samples in
/// aligned pairs too, and so may read one more on each side.
@inline(__always)
func dot(_ samples: UnsafePointer<Int16>, _ taps: UnsafePointer<Int32>, count: Int) -> Int32 {
  var sum: Int32 = 0
  #if EW_ARM_DSP
    for run in 0..<count / 16 { sum = addSixteen(samples + 16 &* run, taps + 8 &* run, to: sum) }
  #else
    for i in 0..<count { sum &+= Int32(samples[i]) &* taps[tap: i] }
  #endif
  return sum
}

/// The same for complex taps, whose imaginary parts follow the real ones. The samples begin on a
/// word.
@inline(__always)
func complexDot(_ samples: UnsafePointer<Int16>, _ taps: UnsafePointer<Int32>, count: Int)
  -> Complex
{
  #if EW_ARM_DSP
    var sum = Complex.zero
    for run in 0..<count / 8 {
      let (pairs, re) = (UnsafeRawPointer(samples + 8 &* run), taps + 4 &* run)
      @inline(__always) func add(_ i: Int, to sum: Complex) -> Complex {
        let pair = pairs.load(fromByteOffset: 4 &* i, as: Int32.self)
        return Complex(__smlad(pair, re[i], sum.re), __smlad(pair, re[count / 2 &+ i], sum.im))
      }
      sum = add(3, to: add(2, to: add(1, to: add(0, to: sum))))
    }
    return sum
  #else
    Complex(dot(samples, taps, count: count), dot(samples, taps + count / 2, count: count))
  #endif
}

#if EW_ARM_DSP
  @inline(never) @_optimize(speed)
  private func addSixteen(
    _ samples: UnsafePointer<Int16>, _ taps: UnsafePointer<Int32>, to start: Int32
  ) -> Int32 {
    let address = UInt(bitPattern: samples)
    let pairs = UnsafePointer<Int32>(bitPattern: address & ~2).unsafelyUnwrapped
    var sum = start
    if address & 2 == 0 {
      for i in 0..<8 { sum = __smlad(pairs[i], taps[i], sum) }
    } else {
      // The samples are not word-aligned. Each pair is built, swapped, from the halves of two
      // words, and `smladx` swaps it back.
      for i in 0..<8 { sum = __smladx(pairs[i] & -1 << 16 | pairs[i &+ 1] & 0xFFFF, taps[i], sum) }
    }
    return sum
  }
#endif

extension UnsafePointer<Int32> {
  @inline(__always)
  subscript(tap index: Int) -> Int32 {
    Int32(UnsafeRawPointer(self).load(fromByteOffset: 2 &* index, as: Int16.self))
  }
}

extension Span where Element == Int32 {
  /// Runs `body` on a table of taps.
  @inline(__always)
  func withTaps<Result>(_ body: (UnsafePointer<Int32>) -> Result) -> Result {
    withUnsafeBufferPointer { body($0.baseAddress.unsafelyUnwrapped) }
  }
}
