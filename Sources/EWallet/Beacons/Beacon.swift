/// The inaudible sound of a beacon, block by block: its address, and a code that changes every
/// 30 s. It plays on `Profile.silentFar`.
public final class Beacon {
  /// Whether the last block held part of a frame. Stop when it is false, to avoid a click.
  public private(set) var isSounding = false
  private let object: CoreObject
  private let rate: Int

  /// Give each beacon a random key of its own.
  ///
  /// - Throws: `key`, `rate`, `band`, and `argument` for the volume.
  public init(
    _ address: BeaconAddress, key: SecretKey, rate: Int = Modem.defaultRate,
    volume: Int = Modem.defaultVolume
  ) throws {
    var raw = address.raw
    object = try key.withPointer { key in
      try CoreObject {
        ew_beacon_size(unsigned(rate), &$0)
      } initialize: {
        ew_beacon_init($0, $1, &raw, key, unsigned(rate), &$2)
      }
    }
    self.rate = rate
    try checked(ew_beacon_set_volume(object.handle, unsigned(volume)))
  }

  /// The next `count` samples, with the silence between frames. `time` is when the first of them
  /// will sound, which must be right to a few seconds.
  public func pull(_ count: Int, atUnixMilliseconds time: UInt64) -> [Int16] {
    var sound: [Int16] = []
    isSounding = false
    // The core falls silent unless it is told the time at least once for each second of sound.
    while sound.count < count {
      var block = [Int16](repeating: 0, count: min(count - sound.count, rate / 2))
      var sounding = 0
      assured(ew_beacon_poll(object.handle, time &+ UInt64(1000 * sound.count / rate)))
      assured(ew_beacon_pull(object.handle, &block, block.count, &sounding))
      isSounding = isSounding || sounding > 0
      sound += block
    }
    return sound
  }
}
