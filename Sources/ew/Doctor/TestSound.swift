import Glibc

/// What one device plays for another to record: silence, the sweep, a tone that is soft and then
/// loud, and a frame of each profile. The bench page's test-sound.js makes the same.
struct TestSound {
  /// The times of the test sound's parts, in seconds from its start.
  static let quiet = 0.4..<1.1
  static let sweepStart = 1.2
  static let softTone = 3.5..<5.5
  static let loudTone = 5.5..<6.5
  static let pause = 0.2

  static let toneHertz = 2000.0
  static let stepDB = 20.0
  static let rate = Modem.defaultRate

  let frames: [(trial: Trial, time: Range<Double>)]
  private let volume: Int
  private let frameSounds: [[Int16]]

  init(volume: Int = Modem.defaultVolume) throws {
    self.volume = volume
    let trials = Profile.all.map { Trial($0) { UInt8(truncatingIfNeeded: 167 * $0 + 13) } }
    frameSounds = try trials.map { try $0.sound(rate: Self.rate, volume: volume) }
    var end = Self.loudTone.upperBound + Self.pause
    frames = zip(trials, frameSounds).map { trial, sound in
      let start = end + Self.pause
      end = start + Double(sound.count) / Double(Self.rate)
      return (trial, start..<end)
    }
  }

  var seconds: Double { frames[frames.count - 1].time.upperBound + Self.pause }

  /// The test sound in stereo, with the right channel silent. A phone would play a mono file from
  /// both speakers.
  var stereo: [Int16] {
    let rate = Double(Self.rate)
    var samples = [Int16](repeating: 0, count: 2 * Int(seconds * rate))
    func place(_ sound: [Int16], at time: Double) {
      let start = Int((time * rate).rounded())
      for (index, sample) in sound.enumerated() { samples[2 * (start + index)] = sample }
    }
    func scaled(_ sound: [Double]) -> [Int16] {
      sound.map { Int16(($0 * 32767 * Double(volume) / 100).rounded()) }
    }
    place(scaled(Sweep(rate: Self.rate).sound(rate: Self.rate)), at: Self.sweepStart)
    place(scaled(Self.tone), at: Self.softTone.lowerBound)
    for (frame, sound) in zip(frames, frameSounds) { place(sound, at: frame.time.lowerBound) }
    return samples
  }

  /// The tone. Each change of level is ramped over 10 ms, so that it does not click.
  private static var tone: [Double] {
    func ramp(_ seconds: Double) -> Double { min(max(100 * seconds, 0), 1) }
    let soft = pow(10, -stepDB / 20)
    return stride(from: softTone.lowerBound, to: loudTone.upperBound, by: 1 / Double(rate)).map {
      let level =
        soft * ramp($0 - softTone.lowerBound) + (1 - soft) * ramp($0 - loudTone.lowerBound)
      return level * ramp(loudTone.upperBound - $0) * sin(2 * Double.pi * toneHertz * $0)
    }
  }
}
