/// A frequency band and a waveform, which trade speed against range.
public struct Profile: Hashable, Sendable, CustomStringConvertible {
  /// Such as "tap".
  public let name: String
  /// A few words on where to use it.
  public let use: String
  /// In hertz.
  public let band: ClosedRange<Int>
  /// The lowest sample rate that covers the band.
  public let lowestRate: Int
  /// For a message of 128 bytes, or of 16,384 on a bulk profile.
  public let bytesPerSecond: Int
  let bit: UInt32

  /// Whether it is meant for long messages only.
  public var isBulk: Bool { self == .bulk || self == .bulkDense }
  public var description: String { name }

  /// Every profile. Later versions may add some.
  public static let all: [Profile] = {
    var profiles: [Profile] = []
    var info = ew_profile_info()
    info.size = structSize(ew_profile_info.self)
    while ew_bulk_profile_at(UInt32(profiles.count), &info) == EW_OK {
      profiles.append(
        Profile(
          name: String(cString: info.name), use: String(cString: info.use),
          band: Int(info.low_hz)...Int(info.high_hz), lowestRate: Int(info.min_rate),
          bytesPerSecond: Int(info.bytes_per_second), bit: info.profile))
    }
    return profiles
  }()

  /// A phone held near a till; the usual choice.
  public static let tap = with(EW_PROFILE_TAP)[0]
  /// Slow, and gets through nearly anywhere.
  public static let tones = with(EW_PROFILE_TONES)[0]
  /// Fast, for devices lying side by side.
  public static let desk = with(EW_PROFILE_DESK)[0]
  /// As `tap`, but faster. It needs a speaker that reaches 15 kHz.
  public static let counter = with(EW_PROFILE_COUNTER)[0]
  /// A metre or so apart.
  public static let room = with(EW_PROFILE_ROOM)[0]
  /// Across an echoing room.
  public static let hall = with(EW_PROFILE_HALL)[0]
  /// Close by, in a din.
  public static let noisy = with(EW_PROFILE_NOISY)[0]
  /// Inaudible, near a till.
  public static let silent = with(EW_PROFILE_SILENT)[0]
  /// Inaudible, across a room. Beacons play on it.
  public static let silentFar = with(EW_PROFILE_SILENT_FAR)[0]
  /// A telephone line, or any 8 kHz path.
  public static let landline = with(EW_PROFILE_LANDLINE)[0]
  /// Long messages between devices that lie still.
  public static let bulk = with(EW_PROFILE_BULK)[0]
  /// Twice as fast as `bulk`. It needs a good speaker and little echo.
  public static let bulkDense = with(EW_PROFILE_BULK_DENSE)[0]

  static func with(_ bits: UInt32) -> [Profile] { all.filter { $0.bit & bits != 0 } }
}

extension [Profile] {
  /// The profiles' bits for a receiver or a link. Both listening options are always on, because any
  /// device that runs this module has the memory and CPU time for them.
  var listeningBits: UInt32 { reduce(EW_LISTEN_ANY_CLOCK | EW_LISTEN_ADD_REPEATS) { $0 | $1.bit } }
}
