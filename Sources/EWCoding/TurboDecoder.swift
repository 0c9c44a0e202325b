import EWBase

/// Max-log-MAP decoding of a turbo code, one pass at a time so that the caller can spread the work
/// out and stop as soon as its checksum holds.
public struct TurboDecoder: ~Copyable {
  /// Steps decoded at a time. Each window starts its backward walk from what the last pass found.
  private static var window: Int { 128 }

  private var code = TurboCode(bytes: 1)
  public private(set) var passes = 0
  /// What the last pass learned about each data bit, beyond what it was told.
  private let learned: Region<Int8>
  private let windowEnds: Region<StoredTrellis>
  private let decisions: Region<UInt8>

  public init(maxBytes: Int, in arena: inout Arena) {
    learned = arena.take(8 * maxBytes)
    windowEnds = arena.take(2 * (8 * maxBytes).dividedRoundingUp(by: Self.window))
    decisions = arena.take(maxBytes)
  }

  public static var scratchBytes: Int { Arena.measure { _ = Workspace(&$0) } }

  /// The likeliest data after the last pass.
  public var data: Region<UInt8> { decisions.prefix(code.dataBits / 8) }

  public mutating func begin(_ code: TurboCode) {
    self.code = code
    passes = 0
    learned.prefix(code.dataBits).fill(with: 0)
    windowEnds.fill(with: StoredTrellis(.unknown))
  }

  /// Decodes for one of the two encoders, each in turn.
  public mutating func pass(over heard: SoftBits, scratch: Scratch) {
    let work = scratch.carve(Workspace.init)
    let encoder = passes & 1
    passes += 1
    let windows = code.dataBits.dividedRoundingUp(by: Self.window)
    windowEnds[2 * (windows - 1) + encoder] = StoredTrellis(end(of: encoder, heard))
    var forward = Trellis.atRest
    for window in 0..<windows {
      let steps = work.steps.prefix(code.dataBits - window * Self.window)
      gather(steps, from: window * Self.window, encoder, heard)
      var backward = windowEnds[2 * window + encoder].trellis
      walk(steps, &forward, &backward, work.before)
      if window > 0 { windowEnds[2 * (window - 1) + encoder] = StoredTrellis(backward) }
      scatter(steps)
    }
  }

  private func end(of encoder: Int, _ heard: SoftBits) -> Trellis {
    var trellis = Trellis.atRest
    for step in (0..<TurboCode.tailSteps).reversed() {
      let index = code.tailIndex(encoder: encoder, step: step)
      trellis.stepBack(Trellis.gains(data: heard[index], parity: heard[index + 1]), from: .unknown)
    }
    return trellis
  }

  private func gather(_ steps: Region<Step>, from first: Int, _ encoder: Int, _ heard: SoftBits) {
    for i in steps.indices {
      let index = code.dataIndex(encoder: encoder, step: first &+ i)
      steps[i] = Step(
        index: Int16(truncatingIfNeeded: index), data: heard[index] &+ Int16(learned[index]),
        parity: heard[code.parityIndex(encoder: encoder, step: first &+ i)], verdict: 0)
    }
  }

  @inline(never)
  private func walk(
    _ steps: Region<Step>, _ forward: inout Trellis, _ backward: inout Trellis,
    _ before: Region<StoredTrellis>
  ) {
    let (step, before) = (steps.base, before.base)
    var trellis = forward
    for i in steps.indices {
      before[i] = StoredTrellis(trellis)
      trellis.stepForward(Trellis.gains(data: step[i].data, parity: step[i].parity))
    }
    forward = trellis
    trellis = backward
    for i in steps.indices.reversed() {
      let gains = Trellis.gains(data: step[i].data, parity: step[i].parity)
      step[i].verdict = trellis.stepBack(gains, from: before[i].trellis)
    }
    backward = trellis
  }

  private func scatter(_ steps: Region<Step>) {
    for i in steps.indices {
      let step = steps[i]
      decisions.setBit(Int(step.index), to: step.verdict < 0 ? 1 : 0)
      // Max-log decoding is too sure of itself; three quarters is the usual remedy.
      let news = Int32(step.verdict &- step.data) &* 3 / 4
      learned[Int(step.index)] = Int8(truncatingIfNeeded: news.clamped(to: 127))
    }
  }

  private struct Step {
    var index: Int16
    var data: Int16
    var parity: Int16
    var verdict: Int16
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
