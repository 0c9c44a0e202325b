import EWBase
import EWSignal

/// The spectrum of the latest window, which all detectors on its grid share. It lives in scratch
/// memory.
struct ScanSpectrum {
  /// The bins below this are in several families' bands.
  private static var sharedBins: Int { 96 }

  let bins: RealSpectrum
  /// Zero until a detector has asked.
  private let directions: Region<Complex>

  init(of history: borrowing History, on grid: Grid, scratch: Scratch) {
    let points: Region<Complex> = scratch.carve { $0.take(Self.points(for: grid)) }
    bins = history.spectrum(endingAt: history.now, in: points.dropFirst(Self.sharedBins))
    directions = points.prefix(Self.sharedBins)
    directions.fill(with: .zero)
  }

  static func points(for grid: Grid) -> Int { sharedBins + grid.size / 2 }

  @inline(__always)
  func direction(at bin: Int) -> Complex {
    let isShared = bin < directions.count
    if isShared, directions[bin] != .zero { return directions[bin] }
    let direction = bins[bin].direction
    if isShared { directions[bin] = direction }
    return direction
  }
}
