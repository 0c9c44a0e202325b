import EWABI
import EWTypes

extension Profile {
  /// What beacons play on.
  static let beacon = all.filter { $0.bit == EW_PROFILE_SILENT_FAR }[0]

  /// `subject` is what has that rate.
  static func checkCarriesBeacons(_ rate: Int, of subject: String, status: ExitStatus) throws {
    guard rate < beacon.lowestRate else { return }
    throw Problem(
      "\(subject) has a sample rate of \(rate) Hz, too low for beacons, which sound from "
        + "\(beacon.band.lowerBound / 1000) to \(beacon.band.upperBound / 1000) kHz",
      advice: "They need a rate of 44100 Hz or more, from the speaker to the recording.",
      status: status)
  }
}

/// The core's beacon: its frames and the silence between them, block by block.
final class BeaconSound {
  private let object: CoreObject
  /// The samples that are still wanted; nil for no end.
  private var remaining: Int?
  private var hasSounded = false

  private static let blockSamples = 2048

  init(_ beacon: BeaconRow, rate: Int, volume: Int, seconds: Double?) throws {
    var (size, address) = (0, beacon.address.raw)
    try checked(ew_beacon_size(UInt32(rate), &size))
    object = try CoreObject(size: size) {
      ew_beacon_init($0, size, &address, beacon.key.pointer, UInt32(rate), &$1)
    }
    remaining = seconds.map { Int(($0 * Double(rate)).rounded()) }
    try checked(ew_beacon_set_volume(object.handle, UInt32(volume)))
  }

  deinit { _ = ew_beacon_wipe(object.handle) }

  /// The samples that will sound from `moment` on. Nil once the time is up, but not within a frame
  /// or before the first.
  func nextBlock(at moment: Moment) throws -> [Int16]? {
    let left = remaining ?? .max
    var block = [Int16](
      repeating: 0, count: left > 0 ? min(left, Self.blockSamples) : Self.blockSamples)
    var sounding = 0
    try checked(ew_beacon_poll(object.handle, moment.unixMilliseconds))
    try checked(ew_beacon_pull(object.handle, &block, block.count, &sounding))
    if left <= 0, sounding == 0, hasSounded { return nil }
    hasSounded = hasSounded || sounding > 0
    remaining? -= block.count
    return block
  }
}

extension Moment {
  /// As the core takes it.
  var unixMilliseconds: UInt64 { UInt64(clamping: milliseconds) }
}
