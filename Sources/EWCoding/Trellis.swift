#if !EW_ARM_DSP
  /// The path metrics of an encoder's eight states, at twice the scale of soft bits.
  ///
  /// They have 16 bits, so that one step is a handful of vector instructions. They cannot overflow.
  /// A branch metric is at most 223: 48 for each of two soft bits, and 127 of extrinsic
  /// information. Any state can reach any other in three steps, so a normalised metric is within
  /// 6 * 223 of state 0. Over a window of 128 steps, a forward and a backward metric thus add up to
  /// at most (128 + 12) * 223 = 31,220.
  struct Trellis {
    typealias Lanes = SIMD8<Int16>

    var states: Lanes

    static var unknown: Trellis { Trellis(states: .zero) }
    /// The encoder is known to be in state 0. -4000 stands for minus infinity.
    static var zeroState: Trellis {
      Trellis(states: Lanes(0, -4000, -4000, -4000, -4000, -4000, -4000, -4000))
    }

    /// For each state, the metric of the branch that shifts a 0 into the register. The other branch
    /// has both bits inverted, so its metric is the negative.
    @inline(__always)
    static func branchMetrics(_ soft: SoftPair) -> Lanes {
      Lanes(1, -1, -1, 1, 1, -1, -1, 1) &* soft.data
        &+ Lanes(1, -1, 1, -1, -1, 1, -1, 1) &* soft.parity
    }

    @inline(__always)
    mutating func stepForward(_ branchMetrics: Lanes) {
      let (zero, one) = (states &+ branchMetrics, states &- branchMetrics)
      states = Self.larger(
        Lanes(lowHalf: zero.evenHalf, highHalf: one.evenHalf),
        Lanes(lowHalf: zero.oddHalf, highHalf: one.oddHalf))
    }

    /// One step of the backward recursion. Returns the LLR of the step's data bit.
    @inline(__always)
    mutating func stepBack(_ branchMetrics: Lanes, from before: Trellis) -> Int16 {
      let zero = Self.zip(states.lowHalf, states.lowHalf) &+ branchMetrics
      let one = Self.zip(states.highHalf, states.highHalf) &- branchMetrics
      states = Self.larger(zero, one)
      // In a state whose feedback is 1, the branch that shifts in a 0 has a data bit of 1.
      let swap = (zero ^ one) & Lanes(0, -1, -1, 0, 0, -1, -1, 0)
      let (ifZero, ifOne) = (before.states &+ (zero ^ swap), before.states &+ (one ^ swap))
      // Both maxima at once, in alternate lanes.
      var best = Self.larger(
        Self.zip(ifZero.lowHalf, ifOne.lowHalf), Self.zip(ifZero.highHalf, ifOne.highHalf))
      best = Self.larger(best, Lanes(lowHalf: best.highHalf, highHalf: best.lowHalf))
      return (max(best[0], best[2]) &- max(best[1], best[3])) &>> 1
    }

    /// The standard library's `pointwiseMax` does not compile without a heap.
    @inline(__always)
    private static func larger(_ a: Lanes, _ b: Lanes) -> Lanes {
      a.replacing(with: b, where: b .> a)
    }

    @inline(__always)
    private static func zip(_ a: SIMD4<Int16>, _ b: SIMD4<Int16>) -> Lanes {
      Lanes(a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3])
    }

    /// Subtracts state 0 from all, which changes no decision.
    @inline(__always)
    mutating func normalize() { states &-= states[0] }
  }
#endif

/// The soft bits of one step in one word, with the data bit's in the low half.
struct SoftPair {
  let bits: Int32

  @inline(__always)
  init(data: Int16, parity: Int16) { bits = Int32(data) & 0xFFFF | Int32(parity) &<< 16 }

  @inline(__always) var data: Int16 { Int16(truncatingIfNeeded: bits) }
  @inline(__always) var parity: Int16 { Int16(truncatingIfNeeded: bits &>> 16) }
}

/// A trellis as it is stored in an arena, whose alignment is too small for a vector type.
struct StoredTrellis {
  private var halves: (UInt64, UInt64)

  @inline(__always)
  init(_ trellis: Trellis) { halves = unsafeBitCast(trellis, to: (UInt64, UInt64).self) }

  @inline(__always)
  var trellis: Trellis { unsafeBitCast(halves, to: Trellis.self) }
}
