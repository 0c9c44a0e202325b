/// The log likelihoods of an encoder's eight states, at twice the scale of soft bits.
///
/// Subtracting state 0 at every step keeps them within a few thousand, so 16 bits are enough and
/// one step is a handful of vector instructions.
struct Trellis {
  typealias Lanes = SIMD8<Int16>

  var states: Lanes

  static var unknown: Trellis { Trellis(states: .zero) }
  static var atRest: Trellis { Trellis(states: Lanes(0, -4000, -4000, -4000, -4000, -4000, -4000, -4000)) }

  /// For each state, what its branch that shifts a 0 into the register gains from a step's soft
  /// bits. The other branch has both bits inverted, and loses as much.
  @inline(__always)
  static func gains(data: Int16, parity: Int16) -> Lanes {
    Lanes(1, -1, -1, 1, 1, -1, -1, 1) &* data &+ Lanes(1, -1, 1, -1, -1, 1, -1, 1) &* parity
  }

  @inline(__always)
  mutating func stepForward(_ gains: Lanes) {
    let (zero, one) = (states &+ gains, states &- gains)
    settle(
      Lanes(lowHalf: zero.evenHalf, highHalf: one.evenHalf),
      Lanes(lowHalf: zero.oddHalf, highHalf: one.oddHalf))
  }

  /// Steps back, and returns the log odds that the step's data bit is 0.
  @inline(__always) @discardableResult
  mutating func stepBack(_ gains: Lanes, from before: Trellis) -> Int16 {
    let s = states
    let zero = Lanes(s[0], s[0], s[1], s[1], s[2], s[2], s[3], s[3]) &+ gains
    let one = Lanes(s[4], s[4], s[5], s[5], s[6], s[6], s[7], s[7]) &- gains
    settle(zero, one)
    // Where the feedback is 1, it is a data bit of 1 that shifts in a 0.
    let swap = (zero ^ one) & Lanes(0, -1, -1, 0, 0, -1, -1, 0)
    let (ifZero, ifOne) = (before.states &+ (zero ^ swap), before.states &+ (one ^ swap))
    return (ifZero.max() &- ifOne.max()) &>> 1
  }

  @inline(__always)
  private mutating func settle(_ a: Lanes, _ b: Lanes) {
    let best = a.replacing(with: b, where: b .> a)
    states = best &- best[0]
  }
}

/// A trellis in an arena, which aligns to less than a vector needs.
struct StoredTrellis {
  private var halves: (UInt64, UInt64)

  @inline(__always)
  init(_ trellis: Trellis) { halves = unsafeBitCast(trellis.states, to: (UInt64, UInt64).self) }

  @inline(__always)
  var trellis: Trellis { Trellis(states: unsafeBitCast(halves, to: Trellis.Lanes.self)) }
}
