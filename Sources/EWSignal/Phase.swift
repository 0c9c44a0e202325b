import EWBase

/// An angle in 256ths of a turn. Correlating phases alone needs no multiplication, and gives a loud
/// part of the band no more weight than a faint one.
public struct Phase: Sendable {
  @usableFromInline var turns: UInt8

  @inlinable @inline(__always)
  init(turns: UInt8) { self.turns = turns }

  @inlinable @inline(__always)
  public init(_ angle: Angle) { turns = UInt8(truncatingIfNeeded: angle.turns &>> 24) }

  /// The direction of `z`, whose parts are below 2^24, to within 5 degrees. It uses the diamond
  /// angle |y| / (|x| + |y|), which takes one division.
  @inlinable @inline(__always)
  public init(roughlyOf z: Complex) {
    // Inverting the bits negates a number, to within 1.
    let (isLeft, isBelow) = (z.re &>> 31, z.im &>> 31)
    let (x, y) = (UInt32(bitPattern: z.re ^ isLeft), UInt32(bitPattern: z.im ^ isBelow))
    let inQuadrant = Int32(bitPattern: (y &<< 6) / ((x &+ y) | 1))
    turns = UInt8(truncatingIfNeeded: inQuadrant ^ (isLeft & 127) ^ isBelow)
  }

  @inlinable @inline(__always)
  public init(quarters: Int) { turns = UInt8(truncatingIfNeeded: quarters &<< 6) }

  @inlinable public static var zero: Phase { Phase(turns: 0) }

  /// From -128 to 127.
  @inlinable @inline(__always) public var signed: Int32 { Int32(Int8(bitPattern: turns)) }

  @inlinable @inline(__always)
  public static func + (a: Phase, b: Phase) -> Phase { Phase(turns: a.turns &+ b.turns) }

  @inlinable @inline(__always)
  public static func - (a: Phase, b: Phase) -> Phase { Phase(turns: a.turns &- b.turns) }

  @inlinable @inline(__always)
  public static func * (phase: Phase, count: Int) -> Phase {
    Phase(turns: phase.turns &* UInt8(truncatingIfNeeded: count))
  }
}

/// A sum of up to 511 unit phasors. Both parts share one word, so that each term is one addition.
public struct PhasorSum: Sendable {
  /// The length of one phasor.
  public static var unit: Int32 { 64 }

  @usableFromInline var packed: Int32 = 0

  @inlinable @inline(__always)
  public init() {}

  /// The sum of the phasors of `phases[i] + turns[i]`, for i below `count`. Both regions must be
  /// word-aligned, and padded with zeros to a whole word.
  @inline(never) @_optimize(speed)
  public init(_ phases: Region<Phase>, turnedBy turns: Region<Phase>, count: Int) {
    let words = (count &+ 3) &>> 2
    precondition(4 &* words <= min(phases.count, turns.count))
    // Cancel in advance what the padding will add.
    packed = Int32(truncatingIfNeeded: count &- 4 &* words) &* packedPhasors[0]
    for word in 0..<words {
      // Add four phases at once. A carry from one byte to the next is an error of only 1/256 of a
      // turn.
      let four =
        UnsafeRawPointer(phases.base).load(fromByteOffset: 4 &* word, as: UInt32.self)
        &+ UnsafeRawPointer(turns.base).load(fromByteOffset: 4 &* word, as: UInt32.self)
      for i in 0..<4 { add(Phase(turns: UInt8(truncatingIfNeeded: four &>> (8 &* i)))) }
    }
  }

  @inlinable @inline(__always)
  public mutating func add(_ phase: Phase) {
    packed &+= packedPhasors[unchecked: Int(phase.turns &>> 2)]
  }

  @inlinable @inline(__always)
  public var value: Complex { Complex((packed &<< 16) &>> 16, (packed &+ 0x8000) &>> 16) }
}
