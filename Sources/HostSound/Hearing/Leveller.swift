/// Fits one channel of floating-point samples into 16 bits.
///
/// Ordinary levels pass unchanged. Sound beyond full scale, or so quiet that rounding would harm
/// it, is scaled by a power of two. The output lags by one block, so that the gain is already
/// right where a frame begins.
struct Leveller {
  /// Levels and the gain are powers of two, so one step is 6.02 dB. Full scale is level 0.
  private var gain = 0
  private var held: [Float] = []
  private var heldLevel: Int?
  private var followsSilence = true
  private var quietBlocks = 0

  private static let ordinaryLevels = -9...0
  private static let loweredLevel = -2
  /// Quiet sound is raised only to -36 dB, because it may be just the hiss before a louder message.
  private static let raisedLevel = -6
  private static let blocksBeforeRaising = 4

  var gainDB: Int { Int((Double(gain) * 6.0206).rounded()) }

  /// Takes a block and returns the previous one. Within a frame, the gain changes only to avoid
  /// heavy clipping.
  mutating func exchange(_ block: [Float], withinFrame: Bool) -> [Int16] {
    let level = Self.level(of: block)
    if let loudest = [level, heldLevel].compactMap(\.self).max() {
      adjust(to: loudest, withinFrame: withinFrame)
    } else if !withinFrame {
      followsSilence = true
    }
    let scale = Double(sign: .plus, exponent: gain + 15, significand: 1)
    let samples = held.map { sample -> Int16 in
      guard sample.isFinite else { return 0 }
      return Int16(min(max(Double(sample) * scale, -32768), 32767).rounded(.toNearestOrEven))
    }
    (held, heldLevel) = (block, level)
    return samples
  }

  private mutating func adjust(to level: Int, withinFrame: Bool) {
    quietBlocks = level + gain < Self.ordinaryLevels.lowerBound ? quietBlocks + 1 : 0
    let isTooLoud = level + gain > (withinFrame ? 1 : 0)
    let isTooQuiet = quietBlocks >= Self.blocksBeforeRaising && !withinFrame
    if isTooLoud || isTooQuiet || followsSilence {
      let target = level > 0 ? Self.loweredLevel : Self.raisedLevel
      gain = Self.ordinaryLevels.contains(level) ? 0 : target - level
    }
    followsSilence = false
  }

  /// Returns the power of two that bounds all but 1/64 of the samples, or nil for silence. The
  /// loudest are ignored so that a click does not set the gain.
  private static func level(of block: [Float]) -> Int? {
    var counts = [Int](repeating: 0, count: 256)
    for sample in block where sample.isNormal {
      counts[Int((abs(sample).bitPattern - 1) >> 23)] += 1  // less one, so that 1.0 is level 0
    }
    var louder = 0
    for exponent in counts.indices.reversed() {
      louder += counts[exponent]
      if louder > block.count / 64 { return exponent - 126 }
    }
    return nil
  }
}
