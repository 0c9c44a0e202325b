import EWBase
import EWModem

/// Carrier sense for one band: tracks the frames and long messages that the link must not play
/// over. Positions count the caller's samples.
struct Traffic {
  /// The bytes in a beacon's frame.
  private static var beaconBytes: Int { 30 }

  private let hertz: Int32
  /// Frames that began before this were cut short, or are echoes.
  private var clearedUpTo = Int64.min
  private var longProfile = Profile.tap
  /// Where the long message is due to end, and where it times out unless more of it is heard.
  private var (longEnd, longLapse): (Int64, Int64) = (0, 0)
  /// The lengths of the last message that this side played, and of the last damaged frame from
  /// another device.
  private var ownLength: UInt8 = 0
  private var damagedLength: UInt8 = 0

  init(_ rate: SampleRate) { hertz = rate.hertz }

  func hasLongMessage(at position: Int64) -> Bool { position < min(longEnd, longLapse) }

  /// Whether the link must wait for an arriving frame to end before it plays.
  func awaits(_ profile: Profile, _ start: Int64, length: Int?) -> Bool {
    start > clearedUpTo && !Self.mayBeBeacon(profile, length)
  }

  mutating func noteOwn(length: Int) { ownLength = UInt8(clamping: length) }

  mutating func takeDamagedLength() -> Int? {
    defer { damagedLength = 0 }
    return damagedLength > 0 ? Int(damagedLength) : nil
  }

  mutating func note(_ event: Event, at position: Int64) {
    // A side's own echo is often damaged, as it overdrives the microphone.
    if event.kind == .damaged, event.parts == 0, event.length != Int(ownLength),
      !Self.mayBeBeacon(event.profile, event.length)
    {
      damagedLength = UInt8(clamping: event.length)
    }
    if event.parts > 0, let profile = event.profile {
      (longProfile, longEnd) = (profile, event.end)
      renewLong(at: position)
    }
    guard event.kind == .message || event.kind == .progress,
      !Self.mayBeBeacon(event.profile, event.length)
    else { return }
    // This frame was decoded, so no earlier frame is still sounding. The 10 ms of margin allow for
    // another that begins right at its end.
    clearedUpTo = max(clearedUpTo, min(event.end, position) &- (hertz / 100).wide)
  }

  /// Extends a long message's timeout while frames arrive on its profile. That covers damaged
  /// frames, and spares, which give no event.
  mutating func follow(_ receiver: borrowing Receiver, at position: Int64) {
    guard hasLongMessage(at: position), receiver.arriving.contains(longProfile) else { return }
    renewLong(at: position)
  }

  mutating func clear(at position: Int64) { (clearedUpTo, longEnd) = (position, position) }

  /// Sets the timeout to three full frames from now, rounded up to seconds, as that many may be
  /// lost.
  @inline(never)
  private mutating func renewLong(at position: Int64) {
    longLapse = position &+ (Int(hertz) * (1 + 3 * 255 / longProfile.bytesPerSecond)).wide
  }

  /// The link plays over beacons, because they are far away and may never leave a pause.
  private static func mayBeBeacon(_ profile: Profile?, _ length: Int?) -> Bool {
    profile == .silentFar && length ?? beaconBytes == beaconBytes
  }
}
