import Glibc

/// A linear sweep through every band that the sample rate covers.
struct Sweep {
  let bands: [ClosedRange<Int>]

  private static let edges = [
    300, 1000, 2000, 3500, 5500, 7500, 10000, 12500, 15000, 17000, 18500, 20000,
  ]
  private static let hertzPerSecond = 10000.0
  /// The sweep extends this far beyond the outer bands, to fade in and out without a click.
  private static let fadeHertz = 200.0
  /// The least ratio of the correlation's peak to its RMS that counts as a match. Noise alone
  /// reaches about 6.
  private static let leastClarity = 12.0

  init(rate: Int) {
    let edges = Self.edges.filter { $0 * 100 <= rate * 47 }
    bands = zip(edges, edges.dropFirst()).map { $0...$1 }
  }

  var seconds: Double { time(at: bands[bands.count - 1].upperBound + Int(Self.fadeHertz)) }

  private var lowestHertz: Double { Double(bands[0].lowerBound) - Self.fadeHertz }

  /// When the sweep passes this frequency, in seconds from its start.
  func time(at hertz: Int) -> Double { (Double(hertz) - lowestHertz) / Self.hertzPerSecond }

  /// The sweep's samples, with an amplitude of 1.
  func sound(rate: Int) -> [Double] {
    let (end, lowest) = (seconds, lowestHertz)
    return (0..<Int(end * Double(rate))).map {
      let time = Double($0) / Double(rate)
      let fade = min(1, min(time, end - time) * Self.hertzPerSecond / Self.fadeHertz)
      return fade * sin(2 * Double.pi * time * (lowest + Self.hertzPerSecond * time / 2))
    }
  }

  /// Finds the channel with the clearest sweep, and the time in seconds at which it starts there.
  func find(in channels: [[Float]], rate: Int) -> (channel: Int, start: Double)? {
    let played = sound(rate: rate).map { Phasor($0, 0) }
    let fourier = Fourier(atLeast: channels[0].count + played.count)
    let pattern = fourier.transform(played)
    var best: (channel: Int, start: Double)?
    var bestClarity = Self.leastClarity
    for (channel, sound) in channels.enumerated() {
      // The recording's spectrum is whitened before correlating, so that a hum or a whistle weighs
      // no more than any other frequency.
      let product = zip(fourier.transform(sound.map { Phasor(Double($0), 0) }), pattern).map {
        $0.conjugate.times($1) / ($0.power.squareRoot() + 1e-9)
      }
      let match = fourier.transform(product).map(\.power)
      guard let lag = sound.indices.max(by: { match[$0] < match[$1] }) else { continue }
      let clarity = (match[lag] * Double(match.count) / match.reduce(1e-9, +)).squareRoot()
      if clarity > bestClarity {
        (best, bestClarity) = ((channel, Double(lag) / Double(rate)), clarity)
      }
    }
    return best
  }
}
