import EWBase

/// A way of sending, named for where to use it. The raw value is the profile's bit in the C
/// interface, so it never changes.
public enum Profile: UInt8, Sendable {
  case tap, tones, desk, counter, room, hall, noisy, silent, silentFar, landline

  public static var count: Int { 10 }

  /// One line of the table.
  struct Row {
    var name: StaticString
    var use: StaticString
    /// The preamble, the header's format and the band.
    var family: Family
    /// Tells the family's profiles apart, in the header.
    var variant: UInt8 = 0
    /// What each carrier holds in an OFDM payload.
    var constellation = Constellation.qpsk
    /// The most data bits in a hundred sent. Filling the last symbol makes it fewer.
    var codeRate: Int
    /// Where the envelope is limited, in percent of its RMS. Lower is louder, and more distorted.
    var crest: Int32
  }

  var row: Row {
    switch self {
    case .tap:
      Row(name: "tap", use: "a phone held near a till", family: .tap, codeRate: 57, crest: 140)
    case .tones:
      Row(name: "tones", use: "slow, but nearly anywhere", family: .tones, codeRate: 58, crest: 110)
    case .desk:
      Row(
        name: "desk", use: "devices lying side by side", family: .wide, variant: 1,
        constellation: .qam16, codeRate: 64, crest: 180)
    case .counter:
      Row(
        name: "counter", use: "a good phone held near a till", family: .wide, codeRate: 64,
        crest: 150)
    case .room:
      Row(
        name: "room", use: "a metre or so apart", family: .room, constellation: .bpsk, codeRate: 30,
        crest: 120)
    case .hall:
      Row(name: "hall", use: "across an echoing room", family: .hall, codeRate: 64, crest: 130)
    case .noisy:
      Row(
        name: "noisy", use: "close by, in a din", family: .noisy, constellation: .bpsk,
        codeRate: 31, crest: 110)
    case .silent:
      Row(name: "silent", use: "inaudible, near a till", family: .silent, codeRate: 72, crest: 150)
    case .silentFar:
      Row(
        name: "silent-far", use: "inaudible, across a room", family: .silentFar, codeRate: 60,
        crest: 100)
    case .landline:
      Row(
        name: "landline", use: "a telephone line", family: .landline, constellation: .qam16,
        codeRate: 70, crest: 185)
    }
  }

  var family: Family { row.family }
  var layout: Layout { family.layout }

  public var name: StaticString { row.name }
  public var use: StaticString { row.use }
  public var band: Band { layout.band }

  /// The band must end where the resampler's filter begins to fall, at 0.47 of the rate.
  public var lowestRate: Int {
    max(band.highHz.dividedRoundingUp(by: 47) * 100, Int(SampleRate.lowest))
  }

  /// For a payload of 128 bytes.
  public var bytesPerSecond: Int {
    128 * Int(SampleRate.air) / FramePlan(self, length: 128).samples
  }

  public init(bit: UInt32) throws(Failure) {
    guard bit.nonzeroBitCount == 1, let profile = Profile(rawValue: UInt8(bit.trailingZeroBitCount))
    else { throw .profile }
    self = profile
  }
}

public struct Band: Sendable {
  public var lowHz: Int
  public var highHz: Int
}
