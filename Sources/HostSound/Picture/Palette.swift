import Glibc

/// Red, green and blue, from 0 to 255.
typealias Colour = SIMD3<Double>

/// The indices of a picture's colour table: first the ramp, then the shades of each ink.
enum Palette {
  enum Ink: Int, CaseIterable {
    case text, faint, good, bad

    fileprivate var colour: Colour {
      switch self {
      case .text: Colour(226, 228, 238)
      case .faint: Colour(140, 144, 165)
      case .good: Colour(94, 240, 200)
      case .bad: Colour(255, 255, 255)
      }
    }
  }

  private static let paper = Colour(20, 21, 31)
  private static let steps = 48
  private static let shades = 16

  static var colours: [Colour] {
    var colours = (0..<steps).map { rampColour(Double($0) / Double(steps - 1)) }
    for ink in Ink.allCases {
      let step: Colour = (ink.colour - paper) / Double(shades - 1)
      for shade in 0..<shades { colours.append(paper + step * Double(shade)) }
    }
    return colours
  }

  static let background = shade(of: .text, cover: 0)

  /// From dark at 0 to bright at 1.
  static func ramp(_ fraction: Double) -> UInt8 { UInt8(place(fraction, among: steps)) }

  /// The ink blended with the background. `cover` is its opacity, from 0 to 1.
  static func shade(of ink: Ink, cover: Double = 1) -> UInt8 {
    UInt8(steps + ink.rawValue * shades + place(cover, among: shades))
  }

  private static func place(_ fraction: Double, among count: Int) -> Int {
    Int((min(max(fraction, 0), 1) * Double(count - 1)).rounded())
  }

  /// A spiral through the Oklab colour space, from indigo through red to pale yellow. Its lightness
  /// rises evenly, so equal steps look equal, also in greyscale. The constants are the matrices
  /// from Oklab to linear sRGB, and then sRGB's transfer curve.
  private static func rampColour(_ fraction: Double) -> Colour {
    let lightness = 0.13 + 0.85 * fraction
    let chroma = 0.04 + 0.15 * sin(Double.pi * 0.92 * fraction)
    let hue = (275 + 190 * pow(fraction, 1.35)) * Double.pi / 180
    let redness: Colour = Colour(0.3963, -0.1056, -0.0895) * cos(hue)
    let yellowness: Colour = Colour(0.2158, -0.0639, -1.2915) * sin(hue)
    let roots: Colour = (redness + yellowness) * chroma + lightness
    let cones = roots * roots * roots
    func encoded(_ weights: Colour) -> Double {
      let light = min(max((weights * cones).sum(), 0), 1)
      return 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055)
    }
    return Colour(
      encoded([4.0767, -3.3077, 0.2310]), encoded([-1.2684, 2.6098, -0.3413]),
      encoded([-0.0042, -0.7034, 1.7076]))
  }
}
