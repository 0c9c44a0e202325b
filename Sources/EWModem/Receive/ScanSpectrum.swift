import EWBase
import EWSignal

/// The spectrum of the latest window, which all detectors on its grid and in its band share. It
/// lives in scratch memory.
///
/// A rate error moves tones off their bins, so it is read at half bins. The difference of two
/// neighbouring bins is the transform half way between them, under a sine window.
struct ScanSpectrum {
  /// The grid, band and bins that one transform covers.
  struct Scope {
    let grid: Grid
    let isInaudible: Bool
    var bins: Range<Int>
    /// Whether any detector tries a rate error.
    var hasHalfBins: Bool
  }

  private let scope: Scope
  private let points: Region<ShortComplex>
  private let work: Region<ShortComplex>
  /// One for each half bin.
  private let phases: Region<Phase>
  /// Scratch memory for a detector: one phase for each bin, and two more.
  let spare: Region<Phase>

  @inline(never)
  init(_ scope: Scope, _ plan: HistoryPlan, in arena: inout Arena) {
    self.scope = scope
    let count = plan.points(in: scope.grid.size, isInaudible: scope.isInaudible)
    points = arena.take(count)
    work = arena.take(count)
    phases = arena.take(2 &* scope.bins.count)
    spare = arena.take(scope.bins.count &+ 2)
  }

  /// The values of the scope's bins.
  var values: Region<ShortComplex> {
    let origin = History.origin(size: scope.grid.size, isInaudible: scope.isInaudible)
    return points.dropFirst(scope.bins.lowerBound &- origin).prefix(scope.bins.count)
  }

  @inline(never)
  func transform(_ history: borrowing History) {
    history.readLatest(isInaudible: scope.isInaudible, into: scope.isInaudible ? work : points)
    if scope.isInaudible {
      ShortFFT.forward(work, into: points)
    } else {
      ShortFFT.forwardReal(points, bins: scope.bins, work: work)
    }
    let (values, phases) = (values, phases.base)
    for k in values.indices { phases[2 &* k] = Phase(roughlyOf: values.base[k].value) }
    guard scope.hasHalfBins else { return }
    for k in 1..<values.count {
      phases[2 &* k &- 1] = Phase(roughlyOf: values.base[k].value - values.base[k &- 1].value)
    }
  }

  /// The spectrum at the half bins that a detector reads. Their range is checked here, once.
  @inline(__always)
  func view(of bins: Range<Int>, at rateError: Skew) -> View {
    let first = 2 &* scope.bins.lowerBound
    precondition(rateError.halfBin(of: bins.lowerBound) >= first)
    precondition(rateError.halfBin(of: bins.upperBound &- 1) <= 2 &* scope.bins.upperBound &- 2)
    return View(values: values.base - scope.bins.lowerBound, phases: phases.base - first)
  }

  struct View {
    fileprivate let values: UnsafePointer<ShortComplex>
    fileprivate let phases: UnsafePointer<Phase>

    @inline(__always)
    func phase(at halfBin: Int) -> Phase { phases[halfBin] }

    /// The magnitude, as max + min / 2. It is below 2^16, and within 6% of a constant times the
    /// true one. A half bin is scaled by 181 / 256, or 1 / sqrt(2), so that its noise equals a
    /// whole bin's.
    @inline(__always)
    func amplitude(at halfBin: Int) -> UInt32 {
      let (k, isBetween) = (halfBin &>> 1, halfBin & 1 == 1)
      let z = isBetween ? values[k &+ 1].value - values[k].value : values[k].value
      let (x, y) = (z.re ^ z.re &>> 31, z.im ^ z.im &>> 31)
      let size = UInt32(bitPattern: x &+ y &- min(x, y) &>> 1)
      return isBetween ? (size &* 181) &>> 8 : size
    }
  }
}
