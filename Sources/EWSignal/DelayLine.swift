import EWBase

#if EW_ARM_DSP
  import _Builtin_intrinsics.arm.acle
#endif

/// A ring of the latest samples. Its first `span` places are repeated after its last, so that a
/// filter of up to that many taps never has to wrap.
public struct DelayLine<Sample> {
  @usableFromInline let storage: Region<Sample>
  /// At most 8191, so that a place in Q18 fits 31 bits.
  public let capacity: Int
  @usableFromInline var head = 0

  /// The arena's memory must be zero.
  @inlinable
  public init(capacity: Int, span: Int, in arena: inout Arena) {
    self.capacity = capacity
    storage = arena.take(capacity + span)
  }

  /// The places from the next sample's to the end of the ring. Fill the first few, then `commit`.
  @inlinable
  public var vacancy: Region<Sample> { Region(storage.base + head, count: capacity &- head) }

  @inlinable
  public mutating func commit(_ count: Int) {
    let repeats = storage.dropFirst(capacity &+ head).prefix(count)
    if repeats.count > 0 { repeats.copy(from: vacancy.prefix(repeats.count)) }
    head = count < capacity &- head ? head &+ count : 0
  }

  /// The samples from the one that is `age` old, where the newest has age 1, to the end of the
  /// storage. The run is at least `span` long, so a filter need not wrap.
  @inlinable
  public func run(fromAge age: Int) -> Region<Sample> {
    storage.dropFirst(head >= age ? head &- age : head &- age &+ capacity)
  }

  /// Gives `body` the latest `count` samples in one or two contiguous runs, each with its offset.
  /// `body` may read one sample past the end of a run.
  @inlinable @inline(__always)
  public func forEachRun(
    inLatest count: Int, skipping newest: Int = 0, _ body: (Region<Sample>, Int) -> Void
  ) {
    var done = 0
    repeat {
      let run = run(fromAge: count &+ newest &- done)
      let length = min(run.count &- 1, count &- done)
      body(Region(run.base, count: length), done)
      done &+= length
    } while done < count
  }

  /// A cursor for the interpolator, whose output lies `age` (Q18) before the next sample. The age
  /// is clamped to what the ring holds.
  func cursor(age: Int32, step: Skew) -> Cursor {
    let limit = Int32(capacity) &<< 18
    // Half a row of the interpolator's table is added, so that rounding down finds the nearest.
    let back = min(max(age &+ Int32(interpolatorTaps / 2 - 1) &<< 18 &- 1 << 11, 1), limit)
    let place = Int32(head) &<< 18 &- back
    return Cursor(
      place: place < 0 ? place &+ limit : place, step: 1 << 18 &+ step.q18, limit: limit)
  }
}

extension DelayLine where Sample == Int16 {
  /// Fills `differences` with the latest first differences, saturated. Their number, the line's
  /// dimensions and the samples in each `commit` must be even.
  #if !EW_ARM_DSP
    @_optimize(speed)
  #endif
  @inline(never)
  public func readLatest(differences: Region<Int16>) {
    forEachRun(inLatest: differences.count, skipping: 1) { run, first in
      #if EW_ARM_DSP
        // Two at a time. A run begins in the upper half of a word.
        let pairs = UnsafeRawPointer(run.base - 1).assumingMemoryBound(to: Int32.self)
        let out = UnsafeMutableRawPointer(differences.base + first)
          .assumingMemoryBound(to: Int32.self)
        var before = pairs[0]
        for i in 0..<run.count &>> 1 {
          let pair = pairs[i &+ 1]
          out[i] = __qsub16(pair, (before &>> 16) & 0xFFFF | pair &<< 16)
          before = pair
        }
      #else
        var before = Int32(run.base[0])
        for i in run.indices {
          let sample = Int32(run.base[i &+ 1])
          differences.base[first &+ i] = Int16(saturating: sample &- before)
          before = sample
        }
      #endif
    }
  }
}

/// A place between the samples of a delay line, which moves on in steps of about one sample.
struct Cursor {
  /// All Q18. `place` is that of the filter's first tap.
  private var place: Int32
  private let step: Int32
  private let limit: Int32

  init(place: Int32, step: Int32, limit: Int32) {
    self.place = place
    self.step = step
    self.limit = limit
  }

  /// The sample under the first tap.
  @inline(__always) var index: Int { Int(place &>> 18) }

  /// The row of an interpolator's table.
  @inline(__always) var row: Int { Int(place &>> 12) & 63 }

  /// The fractional position, as an angle in which one sample is a whole turn.
  @inline(__always) var fraction: Angle {
    Angle(turns: UInt32(bitPattern: place &- 1 << 11) &<< 14)
  }

  @inline(__always)
  mutating func advance() {
    place &+= step
    if place >= limit { place &-= limit }
  }
}
