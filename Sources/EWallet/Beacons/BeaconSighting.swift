/// A beacon that was heard. Anyone can play any address, so verify the code with the address's
/// `accepts`.
public struct BeaconSighting: Equatable, Sendable {
  /// How close a beacon is, going by its level.
  public enum Proximity: String, Sendable {
    /// Within about half a metre.
    case immediate
    /// Within about a metre and a half.
    case near
    case far
  }

  /// A guess at the level 1 m away, in dB, for a small speaker and a phone.
  public static let defaultLevel = Int(EW_BEACON_DEFAULT_LEVEL)

  /// Which beacon it claims to be.
  public let address: BeaconAddress
  /// Eight bytes.
  public let code: [UInt8]
  /// How close it seems.
  public let proximity: Proximity

  /// Reads what a receiver heard on `Profile.silentFar`. Nil if that is no beacon's frame.
  /// `levelAtOneMetre` is the `levelDB` that this microphone gives there, from -120 to 0.
  ///
  /// - Throws: `version` for a newer kind of beacon, and `argument` for the level.
  public init?(_ reception: Reception, levelAtOneMetre: Int = defaultLevel) throws {
    guard let payload = reception.payload else { return nil }
    var (raw, found) = (ew_reception(), ew_beacon_sighting())
    raw.size = structSize(ew_reception.self)
    raw.profile = reception.profile.bit
    raw.level_db = Int32(clamping: reception.levelDB)
    raw.length = UInt32(payload.count)
    found.size = structSize(ew_beacon_sighting.self)
    let result = payload.withUnsafeBufferPointer {
      raw.payload = $0.baseAddress
      return ew_beacon_read(&raw, Int32(clamping: levelAtOneMetre), &found)
    }
    guard result != EW_ERROR_NOT_A_BEACON else { return nil }
    try checked(result)
    address = try BeaconAddress(
      uuid: Array(field: found.address.uuid), major: found.address.major, minor: found.address.minor
    )
    code = Array(field: found.code)
    proximity =
      switch found.proximity {
      case EW_PROXIMITY_IMMEDIATE: .immediate
      case EW_PROXIMITY_NEAR: .near
      default: .far
      }
  }
}
