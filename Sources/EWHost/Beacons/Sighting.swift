import EWABI
import EWTypes

/// A beacon that was heard. Nothing of it has been verified.
struct Sighting {
  let address: BeaconAddress
  let code: [UInt8]
  let proximity: String
  let levelDB: Int
  /// Seconds from the start of the input.
  let time: Double

  /// Nil for any other message. Throws EW_ERROR_VERSION for a newer kind of beacon.
  init?(_ reception: Reception, levelAtOneMetre: Int) throws {
    guard let payload = reception.payload else { return nil }
    var (raw, found) = (ew_reception(), ew_beacon_sighting())
    (raw.size, found.size) = (structSize(ew_reception.self), structSize(ew_beacon_sighting.self))
    (raw.profile, raw.level_db) = (reception.profile.bit, Int32(reception.levelDB))
    let result = payload.withUnsafeBufferPointer {
      (raw.payload, raw.length) = ($0.baseAddress, UInt32($0.count))
      return ew_beacon_read(&raw, Int32(levelAtOneMetre), &found)
    }
    guard result != EW_ERROR_NOT_A_BEACON else { return nil }
    try checked(result)
    address = BeaconAddress(found.address)
    code = withUnsafeBytes(of: found.code) { Array($0) }
    proximity =
      switch found.proximity {
      case EW_PROXIMITY_IMMEDIATE: "immediate"
      case EW_PROXIMITY_NEAR: "near"
      default: "far"
      }
    (levelDB, time) = (reception.levelDB, reception.time.lowerBound)
  }

  var text: String { "\(address.text) \(hex(code)) \(proximity) \(levelDB) dB" }

  var json: [JSON.Field] {
    address.json + [
      ("code", .text(hex(code))), ("proximity", .text(proximity)),
      ("level_db", .integer(levelDB)), ("time", .decimal(time, places: 4)),
    ]
  }
}
