import EWBase
import EWSignal

/// How a reader wants its sound analysed.
public struct ToneLayout {
  /// The rate that the sound is converted to.
  let rate: Int
  /// Samples from one frame to the next.
  let hop: Int
  let toneCount: Int

  /// 20 ms, which puts the Hann window's first null 100 Hz from each tone.
  var window: Int { rate / 50 }
}

/// A few frequencies, measured once a frame by the Goertzel bank under a Hann window.
public struct ToneSpectrum {
  /// Fractional bits of the samples, which keep the rounding far below the quietest sound.
  static var fraction: Int32 { 3 }

  private let layout: ToneLayout
  private let bank: GoertzelBank
  private let weights: Region<Int16>  // Q15
  private let recent: Region<Int32>
  private let weighted: Region<Int32>
  private var filled: Int

  init(_ layout: ToneLayout, in arena: inout Arena) {
    self.layout = layout
    bank = GoertzelBank(capacity: layout.toneCount, in: &arena)
    weights = arena.take(layout.window) { index, _ in
      Int16((32768 - Angle(index, over: layout.window).precisePhasor.re.clamped(to: 32766)) / 2)
    }
    recent = arena.take(layout.window)
    weighted = arena.take(layout.hop)
    filled = layout.window - layout.hop
  }

  /// The power of all the sound in the frame. For a lone sine it equals that of its tone.
  private(set) var power: Int64 = 0

  /// A sine of peak A, before its fractional bits, gives a magnitude of 2 A `window`.
  subscript(tone: Int) -> Complex { bank[tone] }

  func tune(_ tone: Int, to hertz: Int) { bank.tune(tone, to: Angle(hertz, over: layout.rate)) }

  mutating func reset() {
    recent.fill(with: 0)
    filled = layout.window - layout.hop
  }

  /// True if the sample completes a frame.
  mutating func add(_ sample: Int32) -> Bool {
    recent[filled] = sample
    filled += 1
    guard filled == layout.window else { return false }
    bank.reset()
    var sum: Int64 = 0
    for first in stride(from: 0, to: layout.window, by: layout.hop) {
      for i in weighted.indices {
        weighted[i] = recent[first + i].times(Int32(weights[first + i]), bits: 15)
        sum &+= weighted[i].wide &* weighted[i].wide
      }
      bank.feed(weighted, to: layout.toneCount)
    }
    // Under a Hann window of n samples, a sine's squared Fourier sum is n / 3 times its energy.
    power = sum &* (layout.window / 3).wide
    recent.copy(from: recent.dropFirst(layout.hop))
    filled -= layout.hop
    return true
  }
}
