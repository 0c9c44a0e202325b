import EWBase
import EWSignal

/// Turns messages into samples, in blocks of any size.
public struct Sender: ~Copyable {
  public static var defaultVolume: UInt32 { 70 }
  public static var maxPayload: Int { FrameHeader.maxLength }

  private let profiles: ProfileSet
  private let rate: SampleRate
  private var volume = Sender.defaultVolume
  private var player: FramePlayer
  private var resampler: Resampler
  /// The samples of the message that are still to be pulled.
  public private(set) var remaining = 0

  /// The arena's memory must be zero.
  public init(_ profiles: ProfileSet, _ rate: SampleRate, in arena: inout Arena) {
    self.profiles = profiles
    self.rate = rate
    player = FramePlayer(for: profiles, in: &arena)
    resampler = Resampler(from: SampleRate.air, to: rate.hertz, bandLimited: true, in: &arena)
  }

  /// In percent of full scale, from the next message on.
  public mutating func setVolume(_ percent: UInt32) throws(Failure) {
    guard percent >= 1, percent <= 100 else { throw .argument }
    volume = percent
  }

  public mutating func start(_ payload: Region<UInt8>, on profile: Profile) throws(Failure) {
    guard rate.covers(profile) else { throw .band }
    guard profiles.contains(profile) else { throw .profile }
    guard payload.count > 0 else { throw .empty }
    guard payload.count <= Self.maxPayload else { throw .tooLong }
    guard remaining == 0 else { throw .busy }
    player.payload.copy(from: payload)
    player.start(
      FrameHeader(profile: profile, content: .message, length: payload.count),
      peak: Int32(volume * 32767 / 100))
    resampler.reset()
    let ringing = rate.isAir ? 0 : Resampler.taps
    remaining = Int(rate.samples(fromAir: (player.remaining + ringing).wide).low)
  }

  /// Writes the message's next samples, and returns how many there were.
  public mutating func pull(into samples: Region<Int16>) -> Int {
    let block = samples.prefix(remaining)
    for i in block.indices { block[i] = rate.isAir ? player.next() : nextResampled() }
    remaining -= block.count
    return block.count
  }

  private mutating func nextResampled() -> Int16 {
    while true {
      if let sample = resampler.take() { return sample }
      resampler.put(player.next())
    }
  }
}
