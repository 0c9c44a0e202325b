import EWBase

/// A way of sending, named for where to use it. The raw value is the profile's bit in the C
/// interface, so it never changes.
public enum Profile: UInt8, Sendable {
  case tap, tones, desk, counter, room, hall, noisy, silent, silentFar, landline

  public static var count: Int { 10 }

  /// A profile's parameters.
  struct Row {
    /// The preamble, the header's format and the band.
    var family: Family
    /// Tells the family's profiles apart, in the header.
    var variant: UInt8 = 0
    /// What each carrier holds in an OFDM payload.
    var constellation = Constellation.bpsk
    /// The highest code rate, in percent. Filling the last symbol with more parity lowers it.
    var codeRate: Int
    /// Where the envelope is limited, in percent of its RMS. Lower is louder, and more distorted.
    var crest: Int32
  }

  var row: Row {
    @inline(never) get {
      switch self {
      case .desk: Row(family: .wide, variant: 1, constellation: .qam16, codeRate: 65, crest: 180)
      case .counter: Row(family: .wide, constellation: .qpsk, codeRate: 56, crest: 140)
      case .tap: Row(family: .tap, constellation: .qpsk, codeRate: 57, crest: 140)
      case .room: Row(family: .room, constellation: .bpsk, codeRate: 24, crest: 110)
      case .noisy: Row(family: .noisy, constellation: .bpsk, codeRate: 31, crest: 100)
      case .hall: Row(family: .hall, codeRate: 64, crest: 130)
      case .tones: Row(family: .tones, codeRate: 58, crest: 110)
      case .silent: Row(family: .silent, constellation: .qpsk, codeRate: 57, crest: 130)
      case .silentFar: Row(family: .silentFar, codeRate: 60, crest: 100)
      case .landline: Row(family: .landline, constellation: .qam16, codeRate: 70, crest: 185)
      }
    }
  }

  private var label: (name: StaticString, use: StaticString) {
    switch self {
    case .desk: ("desk", "devices lying side by side")
    case .counter: ("counter", "a good phone held near a till")
    case .tap: ("tap", "any phone held near a till")
    case .room: ("room", "a metre or so apart")
    case .noisy: ("noisy", "close by, in a din")
    case .hall: ("hall", "across an echoing room")
    case .tones: ("tones", "slow, but nearly anywhere")
    case .silent: ("silent", "inaudible, near a till")
    case .silentFar: ("silent-far", "inaudible, across a room")
    case .landline: ("landline", "a telephone line")
    }
  }

  var family: Family { row.family }
  var layout: Layout { @inline(never) get { family.layout } }

  public var name: StaticString { label.name }
  public var use: StaticString { label.use }
  public var band: Band { @inline(never) get { layout.band } }
  public var lowestRate: Int { band.lowestRate }

  /// For a payload of 128 bytes, preamble included, and rounded down.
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

  /// The band must end where the resampler's filter begins to fall, at 0.47 of the rate.
  public var lowestRate: Int {
    max(highHz.dividedRoundingUp(by: 47) * 100, Int(SampleRate.lowest))
  }
}
