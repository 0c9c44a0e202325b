import Glibc

/// A complex number, as its real and imaginary parts.
package typealias Phasor = SIMD2<Double>

extension Phasor {
  package var power: Double { x * x + y * y }
  package var conjugate: Phasor { Phasor(x, -y) }

  package func times(_ other: Phasor) -> Phasor {
    Phasor(x * other.x - y * other.y, x * other.y + y * other.x)
  }
}

/// A floating-point FFT. Measurements need more dynamic range than the core's fixed-point one has.
package struct Fourier {
  /// A power of two.
  package let size: Int
  private let turns: [Phasor]

  package init(atLeast count: Int) {
    let size = 1 << (Int.bitWidth - (max(count, 2) - 1).leadingZeroBitCount)
    self.size = size
    turns = (0..<size / 2).map {
      let angle = -2 * Double.pi * Double($0) / Double(size)
      return Phasor(cos(angle), sin(angle))
    }
  }

  /// The input is padded with zeros.
  package func transform(_ input: [Phasor]) -> [Phasor] {
    var values = [Phasor](repeating: .zero, count: size)
    var reversed = 0
    for value in input {
      values[reversed] = value
      var bit = size / 2
      while reversed & bit != 0 { (reversed, bit) = (reversed ^ bit, bit / 2) }
      reversed |= bit
    }
    for stage in 0..<size.trailingZeroBitCount {
      let (half, step) = (1 << stage, size >> (stage + 1))
      for start in stride(from: 0, to: size, by: 2 * half) {
        for offset in 0..<half {
          let even = values[start + offset]
          let odd = values[start + offset + half].times(turns[offset * step])
          values[start + offset] = even + odd
          values[start + offset + half] = even - odd
        }
      }
    }
    return values
  }
}

/// Measures the power at each frequency in stretches of sound of one length.
package struct Spectrum {
  private let fourier: Fourier
  private let window: [Double]

  package init(length: Int, leastBins: Int = 1) {
    fourier = Fourier(atLeast: max(length, 2 * leastBins))
    let hann = (0..<length).map { pow(sin(Double.pi * (Double($0) + 0.5) / Double(length)), 2) }
    let scale = 2 / (Double(fourier.size) * hann.reduce(0) { $0 + $1 * $1 }).squareRoot()
    window = hann.map { $0 * scale }
  }

  package var length: Int { window.count }

  /// The power in each bin from 0 Hz to half the sample rate. A full-scale sine's bins add up to 1.
  package func powers(of sound: ArraySlice<Float>) -> [Double] {
    let windowed = zip(sound, window).map { Phasor(Double($0) * $1, 0) }
    return fourier.transform(windowed).prefix(fourier.size / 2).map(\.power)
  }
}

package func decibels(_ power: Double) -> Double { 10 * log10(power) }
