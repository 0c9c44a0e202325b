import EWBase

/// Max-log-MAP decoding of a turbo code, a window at a time so that the caller can spread the work
/// out and stop as soon as its checksum holds.
public struct TurboDecoder: ~Copyable {
  /// Trellis steps decoded at a time. A window's backward recursion starts from the metrics that
  /// the same encoder's previous pass left at that boundary.
  private static var window: Int { 128 }

  private var code = TurboCode(bytes: 1)
  /// The passes completed so far. A pass decodes one encoder, so it is half an iteration.
  public private(set) var passes = 0
  /// The next window of the current pass, and the forward metrics at its start.
  private var window = 0
  private var forward = StoredTrellis(.zeroState)
  /// The last pass's extrinsic information for each data bit.
  private let extrinsic: Region<Int8>
  private let windowEnds: Region<StoredTrellis>
  private let decisions: Region<UInt8>

  public init(maxBytes: Int, in arena: inout Arena) {
    extrinsic = arena.take(8 * maxBytes)
    windowEnds = arena.take(2 * ((8 * maxBytes - 1) / Self.window))
    decisions = arena.take(maxBytes)
  }

  public static var scratchBytes: Int { Arena.measure { _ = Workspace(&$0) } }

  /// The hard decisions. They are valid from the end of one pass to the start of the next.
  public var data: Region<UInt8> { decisions.prefix(code.dataBits / 8) }

  @inline(never)
  public mutating func begin(_ code: TurboCode) {
    precondition(code.dataBits <= extrinsic.count)
    self.code = code
    (passes, window) = (0, 0)
    extrinsic.prefix(code.dataBits).fill(with: 0)
    windowEnds.fill(with: StoredTrellis(.unknown))
  }

  /// Decodes one window, for one of the two encoders in turn. True if that completed a pass.
  public mutating func advance(over heard: SoftBits, scratch: Scratch) -> Bool {
    let work = scratch.carve(Workspace.init)
    let (encoder, first) = (passes & 1, window * Self.window)
    let steps = work.steps.prefix(code.dataBits - first)
    let isLast = first + steps.count == code.dataBits
    if window == 0 {
      forward = StoredTrellis(.zeroState)
      decisions.fill(with: 0)
    }
    var backward =
      isLast ? end(of: encoder, heard, work) : windowEnds[2 * window + encoder]
    gather(steps, from: first, encoder, heard)
    Self.walk(steps, &forward, &backward, work.before)
    scatter(steps)
    if window > 0 { windowEnds[2 * (window - 1) + encoder] = backward }
    (passes, window) = isLast ? (passes + 1, 0) : (passes, window + 1)
    return isLast
  }

  public mutating func pass(over heard: SoftBits, scratch: Scratch) {
    while !advance(over: heard, scratch: scratch) {}
  }

  /// The backward metrics at the end of the data, from the tail that returns the encoder to state
  /// 0.
  private func end(of encoder: Int, _ heard: SoftBits, _ work: Workspace) -> StoredTrellis {
    let steps = work.steps.prefix(TurboCode.tailSteps)
    for i in steps.indices {
      let index = code.tailIndex(encoder: encoder, step: i)
      steps[i].soft = SoftPair(data: heard[index], parity: heard[index &+ 1])
    }
    var (unused, backward) = (forward, StoredTrellis(.zeroState))
    Self.walk(steps, &unused, &backward, work.before)
    return backward
  }

  @inline(never)
  private func gather(_ steps: Region<Step>, from first: Int, _ encoder: Int, _ heard: SoftBits) {
    for i in steps.indices {
      let index = code.dataIndex(encoder: encoder, step: first &+ i)
      steps[i].index = UInt16(truncatingIfNeeded: index)
      steps[i].soft = SoftPair(
        data: heard[index] &+ Int16(extrinsic.base[index]),
        parity: heard[code.parityIndex(encoder: encoder, step: first &+ i)])
    }
  }

  @inline(never)
  private static func walk(
    _ steps: Region<Step>, _ forward: inout StoredTrellis, _ backward: inout StoredTrellis,
    _ before: Region<StoredTrellis>
  ) {
    let (step, before) = (steps.base, before.base)
    var trellis = forward.trellis
    for i in steps.indices {
      before[i] = StoredTrellis(trellis)
      trellis.stepForward(Trellis.branchMetrics(step[i].soft))
    }
    trellis.normalize()
    forward = StoredTrellis(trellis)
    trellis = backward.trellis
    var i = steps.count
    while i > 0 {
      i &-= 1
      step[i].posterior = trellis.stepBack(
        Trellis.branchMetrics(step[i].soft), from: before[i].trellis)
    }
    trellis.normalize()
    backward = StoredTrellis(trellis)
  }

  @inline(never)
  private func scatter(_ steps: Region<Step>) {
    for i in steps.indices {
      let (step, index) = (steps[i], Int(steps[i].index))
      if step.posterior < 0 { decisions.base[index &>> 3] |= 0x80 &>> UInt8(index & 7) }
      // Max-log-MAP overestimates extrinsic information. Scaling it by 3/4 is the usual remedy.
      let scaled = (Int32(step.posterior) &- Int32(step.soft.data)) &* 3 / 4
      extrinsic.base[index] = Int8(truncatingIfNeeded: scaled.clamped(to: 127))
    }
  }

  private struct Step {
    var soft: SoftPair
    var index: UInt16
    var posterior: Int16
  }

  private struct Workspace {
    let steps: Region<Step>
    let before: Region<StoredTrellis>

    init(_ arena: inout Arena) {
      steps = arena.take(TurboDecoder.window)
      before = arena.take(TurboDecoder.window)
    }
  }
}
