import EWBase
import EWSignal

/// Turns messages into samples, in blocks of any size.
public struct Sender: ~Copyable {
  public static var defaultVolume: UInt32 { 70 }
  public static var defaultRedundancy: UInt32 { 10 }
  public static var maxRedundancy: UInt32 { 50 }
  public static var maxPayload: Int { LongMessage.maxLength }

  private let profiles: ProfileSet
  private let rate: SampleRate
  private let longest: Int
  private var volume = Sender.defaultVolume
  private var redundancy = Sender.defaultRedundancy
  private var player: MessagePlayer
  var bulk: BulkOutput?
  private var isPlayingBulk = false
  private var resampler: Resampler
  private var isResampling = false
  /// The samples of the message that are still to be pulled.
  public private(set) var remaining = 0

  /// `longest` is the most bytes in a message. The arena's memory must be zero.
  ///
  /// `shared` must have at least `sharedBytes`. The sender uses it only while a message is being
  /// pulled, and a receiver may use it at other times.
  public init(
    _ profiles: ProfileSet, _ rate: SampleRate, longest: Int, shared: Scratch? = nil,
    in arena: inout Arena
  ) {
    self.profiles = profiles
    self.rate = rate
    self.longest = longest
    let shaping = shared ?? Scratch(bytes: Self.sharedBytes(for: profiles), in: &arena)
    player = MessagePlayer(for: profiles, longest: longest, shaping: shaping, in: &arena)
    resampler = Resampler(from: SampleRate.air, to: rate.hertz, bandLimited: true, in: &arena)
  }

  /// Until this is called, a message must fit one frame, whatever `longest` is.
  public mutating func addLongMessages() { player.long = LongOutput() }

  public static func sharedBytes(for profiles: ProfileSet) -> Int {
    FramePlayer.shapingBytes(for: profiles)
  }

  /// In percent of full scale, from the next message on.
  public mutating func setVolume(_ percent: UInt32) throws(Failure) {
    guard percent >= 1, percent <= 100 else { throw .argument }
    volume = percent
  }

  /// The percentage of a long message's frames that may be lost, from the next message on.
  public mutating func setRedundancy(_ percent: UInt32) throws(Failure) {
    guard percent <= Self.maxRedundancy else { throw .argument }
    redundancy = percent
  }

  /// A payload that is too long for one frame is borrowed until it has been pulled to its end.
  /// `rateErrorPPM`, within 2% either way, plays it that much faster, to suit a listener's clock.
  public mutating func start(_ payload: Region<UInt8>, on profile: Profile, rateErrorPPM: Int32 = 0)
    throws(Failure)
  {
    guard profiles.contains(profile) else { throw rate.covers(profile) ? .profile : .band }
    try admit(payload)
    isPlayingBulk = false
    let samples = player.start(payload, on: profile, peak: peak, redundancy: Int(redundancy))
    play(samples, rateErrorPPM: rateErrorPPM)
  }

  /// As `start`, for the bit of a `Profile` or of a `BulkProfile`.
  public mutating func start(_ payload: Region<UInt8>, onBit bit: UInt32) throws(Failure) {
    guard let bulk, bulk.profiles & bit != 0, bit & (bit &- 1) == 0 else {
      return try start(payload, on: Profile(bit: bit))
    }
    try admit(payload)
    isPlayingBulk = true
    play(bulk.start(payload, onBit: bit, peak: peak, redundancy: Int(redundancy)), rateErrorPPM: 0)
  }

  private var peak: Int32 { Int32(volume * 32767 / 100) }

  private func admit(_ payload: Region<UInt8>) throws(Failure) {
    guard payload.count > 0 else { throw .empty }
    let most = player.long == nil ? min(longest, FrameHeader.maxLength) : longest
    guard payload.count <= most else { throw .tooLong }
    guard remaining == 0 else { throw .busy }
  }

  /// Starts playing a message whose length at the air rate is `samples`.
  private mutating func play(_ samples: Int, rateErrorPPM: Int32) {
    // Rounding to whole hertz leaves 21 ppm at most.
    let airRate = SampleRate.air + rateErrorPPM * (SampleRate.air / 1000) / 1000
    resampler.reset(inputRate: airRate)
    isResampling = airRate != rate.hertz
    let played = (samples + (isResampling ? Resampler.taps : 0)).wide
    remaining = Int(((played &* rate.hertz.wide + airRate.wide - 1) / airRate.wide).low)
  }

  /// Drops the rest of the message. Fade the sound out first, or it clicks.
  public mutating func stop() { remaining = 0 }

  /// Writes the message's next samples, and returns how many there were.
  public mutating func pull(into samples: Region<Int16>) -> Int {
    let block = samples.prefix(remaining)
    for i in block.indices { block[i] = isResampling ? nextResampled() : next() }
    remaining -= block.count
    return block.count
  }

  private mutating func next() -> Int16 {
    if isPlayingBulk, let bulk { return bulk.next() }
    return player.next()
  }

  private mutating func nextResampled() -> Int16 {
    while true {
      if let sample = resampler.take() { return sample }
      resampler.put(next())
    }
  }
}
