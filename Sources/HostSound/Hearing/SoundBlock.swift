/// Interleaved samples, as a file or a device gives them.
package enum SoundBlock {
  case integers([Int16])
  case floats([Float])

  /// The sound of each channel, where 1 is full scale. NaN and infinity become zero.
  package func split(into channels: Int) -> [[Float]] {
    let all: [Float] =
      switch self {
      case .integers(let samples): samples.map { Float($0) / 32768 }
      case .floats(let samples): samples.map { $0.isFinite ? $0 : 0 }
      }
    return (0..<channels).map { all.channel($0, of: channels) }
  }

  /// One channel in 16 bits. Floating point goes through that channel's leveller.
  func samples(_ channel: Int, through levellers: inout [Leveller], withinFrame: Bool)
    -> [Int16]
  {
    let count = levellers.count
    return switch self {
    case .integers(let all): all.channel(channel, of: count)
    case .floats(let all):
      levellers[channel].exchange(all.channel(channel, of: count), withinFrame: withinFrame)
    }
  }
}

extension Array {
  /// Extracts one channel from interleaved samples.
  package func channel(_ channel: Int, of channels: Int) -> Self {
    channels == 1 ? self : (0..<count / channels).map { self[$0 * channels + channel] }
  }
}
