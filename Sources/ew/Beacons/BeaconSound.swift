extension Profile {
  /// Throws if the rate is too low for beacons. `subject` names the device or file in the error.
  static func checkCarriesBeacons(_ rate: Int, of subject: String, status: ExitStatus) throws {
    guard rate < silentFar.lowestRate else { return }
    throw Problem(
      "\(subject) has a sample rate of \(rate) Hz, too low for beacons, which sound from "
        + "\(silentFar.band.lowerBound / 1000) to \(silentFar.band.upperBound / 1000) kHz",
      advice: "They need a rate of 44100 Hz or more, from the speaker to the recording.",
      status: status)
  }
}

/// A beacon's sound for a length of time, block by block.
final class BeaconSound {
  private let beacon: Beacon
  /// The samples that are still wanted; nil for no end.
  private var remaining: Int?
  private var hasSounded = false

  private static let blockSamples = 2048

  init(_ row: BeaconRow, rate: Int, volume: Int, seconds: Double?) throws {
    beacon = try Beacon(row.address, key: row.key, rate: rate, volume: volume)
    remaining = seconds.map { Int(($0 * Double(rate)).rounded()) }
  }

  /// The samples to play from `moment` on. The result is empty once the time is up, except that a
  /// frame is always finished and at least one is played.
  func nextBlock(at moment: Timestamp) -> [Int16] {
    let left = remaining ?? .max
    let count = left > 0 ? min(left, Self.blockSamples) : Self.blockSamples
    let block = beacon.pull(count, atUnixMilliseconds: moment.unixMilliseconds)
    if left <= 0, !beacon.isSounding, hasSounded { return [] }
    hasSounded = hasSounded || beacon.isSounding
    remaining? -= count
    return block
  }
}
