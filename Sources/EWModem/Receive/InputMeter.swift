import EWBase
import EWSignal

/// Watches the raw input, a tenth of a second at a time, to say why nothing is heard.
public struct InputMeter {
  /// Mu-law and 8-bit recordings clip a little below full scale.
  private static var clipLevel: Int32 { 32000 }
  /// Below what a working microphone gives in a quiet room.
  private static var silenceDB: Int32 { -70 }

  private struct Stretch {
    var count: Int32 = 0
    var sum: Int32 = 0
    var squares: Int64 = 0
    var clipped: Int32 = 0

    /// Without any DC offset. A full-scale sine has a mean square of 2^29.
    var levelDB: Int32 {
      let count = max(count, 1).wide
      let power = Decibels(power: (squares &* count - sum.wide &* sum.wide) / count &* 256 / count)
      return (power - Decibels(power: 1 &<< 37)).rounded
    }

    @inline(never)
    mutating func add(_ samples: Region<Int16>) {
      // The squares are summed in two 32-bit words, since 64-bit sums do not vectorise. `high` sums
      // their upper halves, and `low` the whole squares modulo 2^32. The sum of the lower halves
      // can be recovered from those, because with at most 9,600 samples it is below 2^32.
      var (low, high): (UInt32, UInt32) = (0, 0)
      var (sum, clipped) = (sum, clipped)
      var i = 0
      while i < samples.count {
        let sample = Int32(samples.base[i])
        let square = UInt32(bitPattern: sample &* sample)
        sum &+= sample
        low &+= square
        high &+= square &>> 16
        clipped &+= UInt32(bitPattern: sample &+ (clipLevel - 1)) > 2 * (clipLevel - 1) ? 1 : 0
        i &+= 1
      }
      (self.sum, self.clipped) = (sum, clipped)
      squares &+= Int64(bitPattern: high.wide &<< 16 &+ (low &- high &<< 16).wide)
      count += Int32(samples.count)
    }

    var clips: Bool { clipped > count / 100 && clipped > 2 }
  }

  private let length: Int32
  private var current = Stretch()
  private var last = Stretch()
  private var heardSound = false
  private var heardClipping = false

  init(_ rate: SampleRate) { length = rate.hertz / 10 }

  public var levelDB: Int32 { last.levelDB }
  public var isClipping: Bool { last.clips }

  /// Whether the input has stayed silent, and whether it has clipped, since `forget`.
  var wasSilent: Bool { !heardSound && current.levelDB < Self.silenceDB }
  var hasClipped: Bool { heardClipping || current.clips }

  mutating func forget() {
    (heardSound, heardClipping) = (false, false)
    current = Stretch()
  }

  mutating func add(_ samples: Region<Int16>) {
    var rest = samples
    while rest.count > 0 {
      let run = rest.prefix(Int(length - current.count))
      current.add(run)
      rest = rest.dropFirst(run.count)
      guard current.count == length else { continue }
      (heardSound, heardClipping) = (!wasSilent, hasClipped)
      (last, current) = (current, Stretch())
    }
  }
}
