import EWSignal
import Foundation

typealias Exact = (re: Double, im: Double)

func distance(_ z: Complex, _ exact: Exact) -> Double {
  hypot(Double(z.re) - exact.re, Double(z.im) - exact.im)
}

/// The Fourier sum by its definition, at `frequency` turns a point, with phase 0 at `origin`.
func fourierSum(_ points: [Complex], at frequency: Double, origin: Int = 0) -> Exact {
  var sum: Exact = (0, 0)
  for (n, z) in points.enumerated() {
    let angle = -2 * Double.pi * frequency * Double(n - origin)
    let (x, y, c, s) = (Double(z.re), Double(z.im), cos(angle), sin(angle))
    sum.re += x * c - y * s
    sum.im += x * s + y * c
  }
  return sum
}

/// The power of the errors over that of the exact values, in decibels.
func errorDB(_ found: [Complex], _ exact: [Exact]) -> Double {
  precondition(found.count == exact.count)
  let error = zip(found, exact).reduce(0) { $0 + pow(distance($1.0, $1.1), 2) }
  return 10 * log10(error / exact.reduce(0) { $0 + pow(distance(.zero, $1), 2) })
}
