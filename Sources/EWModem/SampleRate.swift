import EWBase

/// The rate of a device's samples.
public struct SampleRate: Sendable {
  /// The air rate, at which the waveforms are defined and positions are counted. A device's samples
  /// are converted from it and to it.
  static var air: Int32 { 48000 }
  static var lowest: Int32 { 8000 }
  static var highest: Int32 { 96000 }

  public let hertz: Int32

  public init(_ hertz: UInt32) throws(Failure) {
    guard hertz >= Self.lowest, hertz <= Self.highest else { throw .rate }
    self.hertz = Int32(hertz)
  }

  private init(valid hertz: Int32) { self.hertz = hertz }

  public func covers(_ profile: Profile) -> Bool { profile.lowestRate <= hertz }

  /// The rate by which a link chooses its profiles. Many PDM microphones give 15,625 Hz in place of
  /// 16 kHz. That still holds a band up to 7,500 Hz, although the filters weaken its top.
  public var asJudgedByLink: SampleRate {
    (15625..<16000).contains(hertz) ? SampleRate(valid: 16000) : self
  }

  /// A number of samples at the air rate as one at this rate, rounded up.
  func samples(fromAir count: Int64) -> Int64 {
    // Whole seconds first, so that no running time overflows the product.
    let (seconds, rest) = count.quotientAndRemainder(dividingBy: Self.air.wide)
    return seconds &* hertz.wide &+ (rest &* hertz.wide &+ (Self.air - 1).wide) / Self.air.wide
  }
}
