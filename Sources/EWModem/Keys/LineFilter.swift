import EWBase
import EWSignal

/// Removes DC, mains hum and dial tone from sound at 8 kHz.
struct LineFilter {
  /// A second-order notch, about 150 Hz wide.
  private struct Notch {
    static var radius: Int32 { 30802 }  // of the poles: 0.94 in Q15

    let cosine: Int32  // Q15, which is 2 cos(w) in Q14
    var inputs: (Int32, Int32) = (0, 0)
    var outputs: (Int32, Int32) = (0, 0)

    init(hertz: Int) { cosine = Angle(hertz, over: 8000).precisePhasor.re }

    mutating func apply(_ input: Int32) -> Int32 {
      let fedBack = outputs.0.times(cosine, bits: 14) &- outputs.1.times(Self.radius, bits: 15)
      let fedForward = input &- inputs.0.times(cosine, bits: 14) &+ inputs.1
      let output = (fedForward &+ fedBack).times(Self.radius, bits: 15)
      (inputs, outputs) = ((input, inputs.0), (output, outputs.0))
      return output
    }
  }

  /// Further fractional bits, since a notch amplifies its own rounding.
  private static var guardBits: Int32 { 8 }

  private var rumble: Int32 = 0
  // North America's dial tone. Europe's, at 425 Hz, falls in the second notch too.
  private var lower = Notch(hertz: 350)
  private var upper = Notch(hertz: 440)

  mutating func apply(_ sample: Int32) -> Int32 {
    let rest = sample &<< Self.guardBits &- rumble
    rumble &+= rest &>> 3  // all below about 170 Hz
    return upper.apply(lower.apply(rest)) &>> Self.guardBits
  }
}
