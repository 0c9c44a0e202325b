import CALSA

/// An ALSA device, open for interleaved 16-bit samples at a rate that the core takes.
///
/// ALSA may convert the format but never the rate, because its linear resampler aliases inaudible
/// tones into audible ones. libsoxr resamples for a card that has none of the core's rates.
///
/// A call returns nil if an underrun, an overrun or a suspend broke the stream. The device has then
/// been recovered, and can be used again.
final class PCM {
  enum Direction { case playback, capture }

  let name: String
  let rate: Int
  let channels: Int
  let bufferFrames: Int
  private let handle: OpaquePointer
  private let cardRate: Int
  private let converter: RateConverter?
  private var idleWaits = 0
  private var sinceWrite: Stopwatch?

  private static let waitMilliseconds: Int32 = 100
  /// 50 waits of 100 ms: a device that moves no sound for five seconds has failed.
  private static let mostIdleWaits = 50
  private static let longestWriteSeconds = 0.25

  /// Short periods keep the delay low, and a long buffer rides out a busy machine.
  init(
    _ name: String, for direction: Direction, preferredRate: Int,
    periodMilliseconds: UInt32 = 20, bufferMilliseconds: UInt32 = 500
  ) throws {
    let times = (period: 1000 * periodMilliseconds, buffer: 1000 * bufferMilliseconds)
    silence_alsa()
    var handle = try Self.open(name, direction)
    var format = Self.configure(handle, preferredRate, times)
    if format == nil {
      snd_pcm_close(handle)
      handle = try Self.open("plug:'\(name)'", direction)
      format = Self.configure(handle, preferredRate, times)
    }
    guard let format else {
      snd_pcm_close(handle)
      throw Problem(
        "device '\(name)' offers no sample format that can be used",
        advice: "Choose another from 'ew devices'.")
    }
    (self.name, self.handle) = (name, handle)
    (cardRate, channels) = format
    rate = cardRate > Modem.rates.upperBound ? preferredRate : max(cardRate, Modem.rates.lowerBound)
    var (buffer, period): (UInt, UInt) = (0, 0)
    snd_pcm_get_params(handle, &buffer, &period)
    bufferFrames = Int(buffer) * rate / cardRate
    converter =
      switch direction {
      case _ where rate == cardRate: nil
      case .playback: try RateConverter(from: rate, to: cardRate, channels: 1)
      case .capture: try RateConverter(from: cardRate, to: rate, channels: channels)
      }
  }

  deinit { snd_pcm_close(handle) }

  /// Reads up to about that many frames. The result is empty if none came within a tenth of a
  /// second.
  func read(frames: Int) throws -> [Int16]? {
    let frames = frames * cardRate / rate
    var samples = [Int16](repeating: 0, count: frames * channels)
    let count = try moved(snd_pcm_readi(handle, &samples, UInt(frames)))
    return try count.map { try converted(Array(samples.prefix($0))) }
  }

  /// Resamples and interleaves mono sound for `write`. Only the first channel gets the sound, since
  /// two speakers would cancel each other in places.
  func arrange(_ mono: [Int16]) throws -> ArraySlice<Int16> {
    let sound = try converted(mono)
    var samples = [Int16](repeating: 0, count: sound.count * channels)
    for (frame, sample) in sound.enumerated() { samples[frame * channels] = sample }
    return samples[...]
  }

  private func converted(_ samples: [Int16]) throws -> [Int16] {
    guard let converter, !samples.isEmpty else { return samples }
    return try converter.convert(samples.map(Float.init)).map { Int16(clamping: Int($0.rounded())) }
  }

  /// Returns the number of samples written, which is 0 if there was no room within a tenth of a
  /// second.
  func write(_ samples: ArraySlice<Int16>) throws -> Int? {
    let bufferSeconds = Double(bufferFrames) / Double(rate)
    // PulseAudio does not report the underrun of a process that was stopped. So a gap between
    // writes that is longer than the buffer counts as one.
    if let sinceWrite, sinceWrite.seconds > max(bufferSeconds, Self.longestWriteSeconds) {
      self.sinceWrite = nil
      snd_pcm_drop(handle)
      if case let error = snd_pcm_prepare(handle), error < 0 { throw lost(error) }
      return nil
    }
    sinceWrite = Stopwatch()
    return try samples.withUnsafeBufferPointer {
      try moved(snd_pcm_writei(handle, $0.baseAddress, UInt($0.count / channels)))
    }
  }

  /// The frames that wait to be played.
  func queuedFrames() throws -> Int? {
    let room = snd_pcm_avail(handle)
    if room >= 0 { return max(0, bufferFrames - room * rate / cardRate) }
    try recover(from: Int32(room))
    return nil
  }

  /// Seconds until the next frame that is written will sound; 0 if the device cannot tell.
  var delay: Double {
    var frames = 0
    return snd_pcm_delay(handle, &frames) == 0 ? Double(max(0, frames)) / Double(cardRate) : 0
  }

  /// Waits until all that was written has been played. The device can then play again.
  func drain() throws {
    snd_pcm_nonblock(handle, 0)
    let result = snd_pcm_drain(handle)
    try Interruption.check()
    // An underrun here only means that the last sample has already gone.
    if result < 0, result != -EPIPE { throw lost(result) }
    snd_pcm_nonblock(handle, 1)
    sinceWrite = nil
    if case let error = snd_pcm_prepare(handle), error < 0 { throw lost(error) }
  }

  /// Turns the result of an ALSA read or write into a number of samples. It waits if the device was
  /// not ready, and recovers a broken stream.
  private func moved(_ result: Int) throws -> Int? {
    if result > 0 {
      idleWaits = 0
      return result * channels
    }
    var error = Int32(result)
    if error == 0 || error == -EAGAIN {
      error = snd_pcm_wait(handle, Self.waitMilliseconds)
      if error == 0 { idleWaits += 1 }
      guard idleWaits < Self.mostIdleWaits else { throw lost(-ETIMEDOUT) }
    }
    if error >= 0 || error == -EINTR { return 0 }
    try recover(from: error)
    return nil
  }

  private func recover(from error: Int32) throws {
    guard snd_pcm_recover(handle, error, 1) == 0 else { throw lost(error) }
    sinceWrite = nil
  }

  private func lost(_ error: Int32) -> Problem {
    Problem(
      "device '\(name)' stopped working: \(String(cString: snd_strerror(error)))",
      advice: "Check that it is plugged in, and that the sound server is running.")
  }

  private static func open(_ name: String, _ direction: Direction) throws -> OpaquePointer {
    var handle: OpaquePointer?
    let stream = direction == .playback ? SND_PCM_STREAM_PLAYBACK : SND_PCM_STREAM_CAPTURE
    // Non-blocking, so that a busy device is an error and not a wait without end.
    var mode = SND_PCM_NONBLOCK | SND_PCM_NO_AUTO_RESAMPLE
    // Otherwise ALSA would halve the level on a mono card, by averaging in the silent channel.
    if direction == .playback { mode |= SND_PCM_NO_AUTO_CHANNELS }
    let result = Console.muted { snd_pcm_open(&handle, name, stream, mode) }
    if result >= 0, let handle { return handle }
    let option = direction == .playback ? "--speaker" : "--microphone"
    let list = "See 'ew devices', and choose one with \(option)."
    let (reason, advice) =
      switch -result {
      case EBUSY, EAGAIN: ("it is busy", "Close the program that is using it. " + list)
      case ENOENT, ENODEV, ENXIO: ("there is no such device", list)
      case EACCES, EPERM: ("permission denied", "Check that you are in the 'audio' group.")
      default: (String(cString: snd_strerror(result)), list)
      }
    let verb = direction == .playback ? "play on" : "record from"
    throw Problem("cannot \(verb) device '\(name)': \(reason)", advice: advice)
  }

  private static func configure(
    _ handle: OpaquePointer, _ preferredRate: Int, _ microseconds: (period: UInt32, buffer: UInt32)
  ) -> (rate: Int, channels: Int)? {
    var setup: OpaquePointer?
    guard snd_pcm_hw_params_malloc(&setup) == 0 else { return nil }
    defer { snd_pcm_hw_params_free(setup) }
    // Two channels are asked for in both directions. Some laptops wire their microphones in
    // opposite phase, so a mix would cancel. A sound server would play a mono stream from both
    // speakers.
    var channels: UInt32 = 2
    var rate = UInt32(preferredRate)
    guard snd_pcm_hw_params_any(handle, setup) >= 0,
      snd_pcm_hw_params_set_access(handle, setup, SND_PCM_ACCESS_RW_INTERLEAVED) >= 0,
      snd_pcm_hw_params_set_format(handle, setup, SND_PCM_FORMAT_S16) >= 0,
      snd_pcm_hw_params_set_channels_near(handle, setup, &channels) >= 0,
      snd_pcm_hw_params_set_rate_near(handle, setup, &rate, nil) >= 0
    else { return nil }
    // The period and buffer are only preferences, so a failure to set them is ignored.
    var (periodMicroseconds, bufferMicroseconds) = microseconds
    snd_pcm_hw_params_set_period_time_near(handle, setup, &periodMicroseconds, nil)
    snd_pcm_hw_params_set_buffer_time_near(handle, setup, &bufferMicroseconds, nil)
    return snd_pcm_hw_params(handle, setup) >= 0 ? (Int(rate), Int(channels)) : nil
  }
}
