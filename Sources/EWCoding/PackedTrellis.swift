#if EW_ARM_DSP
  import _Builtin_intrinsics.arm.acle

  /// The trellis of Trellis.swift for a Cortex-M4, which has no vectors but works on two 16-bit
  /// numbers at once. The results are the same.
  struct Trellis {
    // Each holds the two states that it is named for.
    private var s02: Pair
    private var s13: Pair
    private var s46: Pair
    private var s57: Pair

    static var unknown: Trellis { Trellis(others: 0) }
    static var zeroState: Trellis { Trellis(others: -4000) }

    private init(others: Int16) {
      let both = Pair(others, others)
      (s02, s13, s46, s57) = (Pair(0, others), both, both, both)
    }

    /// The branch metrics of states 0 and 2, and of states 4 and 6. The next odd state's is the
    /// negative of each.
    @inline(__always)
    static func branchMetrics(_ soft: SoftPair) -> (lower: Pair, upper: Pair) {
      let lower = Pair(bits: __qsax(soft.bits, soft.bits))  // parity plus data, and minus it
      return (lower, Pair(0, 0) - lower.swapped)
    }

    @inline(__always)
    mutating func stepForward(_ branchMetrics: (lower: Pair, upper: Pair)) {
      let n01 = Pair.larger(s02 + branchMetrics.lower, s13 - branchMetrics.lower)
      let n45 = Pair.larger(s02 - branchMetrics.lower, s13 + branchMetrics.lower)
      let n23 = Pair.larger(s46 + branchMetrics.upper, s57 - branchMetrics.upper)
      let n67 = Pair.larger(s46 - branchMetrics.upper, s57 + branchMetrics.upper)
      (s02, s13) = Pair.zip(n01, n23)
      (s46, s57) = Pair.zip(n45, n67)
    }

    /// One step of the backward recursion. Returns the LLR of the step's data bit.
    @inline(__always)
    mutating func stepBack(_ branchMetrics: (lower: Pair, upper: Pair), from before: Trellis)
      -> Int16
    {
      let (s01, s23) = Pair.zip(s02, s13)
      let (s45, s67) = Pair.zip(s46, s57)
      let lower = Self.back(s01, s45, branchMetrics.lower, before.s02, before.s13)
      let upper = Self.back(s23, s67, branchMetrics.upper, before.s46, before.s57)
      (s02, s13, s46, s57) = (lower.even, lower.odd, upper.even, upper.odd)
      let best = Pair.larger(lower.best, upper.best)
      return (best.low &- best.high) &>> 1
    }

    /// The backward metrics of four states, from those of their successors. `best` is the best path
    /// metric through them for a data bit of 0, and for one of 1.
    @inline(__always)
    private static func back(_ zero: Pair, _ one: Pair, _ metric: Pair, _ even: Pair, _ odd: Pair)
      -> (even: Pair, odd: Pair, best: Pair)
    {
      let (evenZero, evenOne, oddZero, oddOne) = (
        zero + metric, one - metric, zero - metric, one + metric
      )
      // In a state whose feedback is 1, the branch that shifts in a 0 has a data bit of 1.
      let straight = Pair.larger(even + evenZero, odd + oddOne)
      let crossed = Pair.larger(even + evenOne, odd + oddZero)
      return (
        Pair.larger(evenZero, evenOne), Pair.larger(oddZero, oddOne),
        Pair.larger(straight, crossed.swapped)
      )
    }

    @inline(__always)
    mutating func normalize() {
      let first = Pair(s02.low, s02.low)
      (s02, s13, s46, s57) = (s02 - first, s13 - first, s46 - first, s57 - first)
    }
  }

  /// Two 16-bit numbers in one register.
  struct Pair {
    private let bits: Int32

    @inline(__always) init(bits: Int32) { self.bits = bits }

    @inline(__always) init(_ low: Int16, _ high: Int16) {
      bits = Int32(low) & 0xFFFF | Int32(high) &<< 16
    }

    @inline(__always) var low: Int16 { Int16(truncatingIfNeeded: bits) }
    @inline(__always) var high: Int16 { Int16(truncatingIfNeeded: bits &>> 16) }
    @inline(__always) var swapped: Pair { Pair(high, low) }

    @inline(__always) static func + (a: Pair, b: Pair) -> Pair {
      Pair(bits: __qadd16(a.bits, b.bits))
    }

    @inline(__always) static func - (a: Pair, b: Pair) -> Pair {
      Pair(bits: __qsub16(a.bits, b.bits))
    }

    @inline(__always) static func larger(_ a: Pair, _ b: Pair) -> Pair {
      _ = __ssub16(a.bits, b.bits)  // sets the flags that choose
      return Pair(
        bits: Int32(bitPattern: __sel(UInt32(bitPattern: a.bits), UInt32(bitPattern: b.bits))))
    }

    @inline(__always) static func zip(_ a: Pair, _ b: Pair) -> (lows: Pair, highs: Pair) {
      (Pair(a.low, b.low), Pair(a.high, b.high))
    }
  }
#endif
