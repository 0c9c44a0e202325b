/// Whatever listens to a microphone and plays on a speaker.
package protocol Talker {
  func push(_ samples: [Int16]) throws
  /// Up to `count` samples: fewer where a sound ends, and none while there is nothing to say.
  func pull(_ count: Int) throws -> [Int16]
}

extension Link: Talker {}

/// Carries sound between a talker and a real or simulated device, one block at a time.
package protocol SoundLoop: AnyObject {
  var microphoneRate: Int { get }
  var speakerRate: Int { get }
  /// A monotonic clock.
  var seconds: Double { get }

  /// Moves about one block each way, and hands control back.
  func step(_ talker: some Talker) throws
}

extension SoundLoop {
  /// The speaker's samples in 10 ms.
  package var block: Int { speakerRate / 100 }
  /// The lower of the two sample rates, which limits the usable band.
  package var lowerRate: Int { min(microphoneRate, speakerRate) }
  /// The clock as the core's polls take it.
  package var milliseconds: UInt32 { UInt32(truncatingIfNeeded: Int((seconds * 1000).rounded())) }

  /// If `profiles` is empty, the link gets every profile that fits the sample rates.
  package func link(profiles: [Profile] = [], volume: Int = Modem.defaultVolume) throws -> Link {
    try Link(rate: microphoneRate, speakerRate: speakerRate, profiles: profiles, volume: volume)
  }
}

/// A speaker and a microphone at once, each at its own rate, with little delay.
///
/// Each step waits for the microphone. The speaker is refilled according to how much it still has
/// queued, so the delay does not grow if the two clocks differ. Sound lost to a stall is not
/// reported, because an exchange retries.
package final class Duplex: SoundLoop {
  private let speaker: PCM
  private let microphone: PCM
  private let clock = Stopwatch()
  /// The recent power of each microphone channel, and the channel that is in use.
  private var powers: [Double]
  private var channel = 0
  private var unplayed: ArraySlice<Int16> = []

  /// The speaker is kept this many 10 ms blocks ahead. The caller may take nearly that long between
  /// steps without an underrun.
  private static let leadBlocks = 10
  /// Lets an amplifier wake, and a sound server settle, before the first frame.
  private static let warmUpSeconds = 0.3

  /// With `isSilent`, both rates must reach the silent band.
  package init(speaker speakerName: String, microphone microphoneName: String, isSilent: Bool)
    throws
  {
    microphone = try PCM(
      microphoneName, for: .capture, preferredRate: Modem.defaultRate, periodMilliseconds: 10)
    speaker = try PCM(
      speakerName, for: .playback, preferredRate: Modem.defaultRate, periodMilliseconds: 10,
      bufferMilliseconds: 10 * UInt32(Self.leadBlocks))
    powers = Array(repeating: 0, count: microphone.channels)
    if isSilent { for profile in Link.silentProfiles { try profile.checkFits(lowerRate) } }
    try idle(for: Self.warmUpSeconds)
  }

  package var microphoneRate: Int { microphone.rate }
  package var speakerRate: Int { speaker.rate }
  package var seconds: Double { clock.seconds }

  /// Waits for the microphone's next block, but a tenth of a second at most.
  package func step(_ talker: some Talker) throws {
    try Interruption.check()
    try feedSpeaker(from: talker)
    if let samples = try microphone.read(frames: microphoneRate / 100), !samples.isEmpty {
      try talker.push(mono(samples))
    }
  }

  /// Plays silence and ignores the microphone, which also lets the last sound leave the speaker.
  package func idle(for length: Double) throws {
    let end = seconds + length
    while seconds < end { try step(Silence()) }
  }

  private func feedSpeaker(from talker: some Talker) throws {
    for _ in 0..<Self.leadBlocks {
      guard let queued = try speaker.queuedFrames() else { continue }
      guard queued + block <= min(Self.leadBlocks * block, speaker.bufferFrames) || queued == 0
      else { return }
      if unplayed.isEmpty {
        let sound = try talker.pull(block)
        unplayed = try speaker.arrange(sound + repeatElement(0, count: block - sound.count))
        if unplayed.isEmpty { continue }  // A converter gives its sound in batches.
      }
      guard let count = try speaker.write(unplayed) else { continue }
      if count == 0 { return }
      unplayed = unplayed.dropFirst(count)
    }
  }

  /// Picks one channel instead of mixing, since two microphones may be in opposite phase. It
  /// changes channel only when another is 10 dB louder. The factor 0.98 averages the power over
  /// about 50 blocks, or half a second.
  private func mono(_ samples: [Int16]) -> [Int16] {
    let channels = powers.indices.map { samples.channel($0, of: powers.count) }
    for (c, sound) in channels.enumerated() {
      powers[c] = sound.reduce(0.98 * powers[c]) { $0 + Double($1) * Double($1) }
    }
    channel = powers.firstIndex { $0 > 10 * powers[channel] } ?? channel
    return channels[channel]
  }
}

private struct Silence: Talker {
  func push(_ samples: [Int16]) {}
  func pull(_ count: Int) -> [Int16] { [] }
}
