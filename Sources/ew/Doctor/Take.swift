/// The first complete test sound in a recording. Any one of its frames is enough to locate it.
struct Take {
  let rate: Int
  private let channels: [[Float]]
  /// `origin` is the index in `channels` at which the test sound starts. `pace` is the number of
  /// recorded samples in one second of the player's clock.
  private let origin: Double
  private let pace: Double

  private static let mostChannels = 8
  /// Seconds by which a player or recorder that stutters may have moved a frame.
  private static let slack = 1.0

  /// However long the recording is, only a little more than the test sound is held.
  init(of test: TestSound, in recording: Recording) throws {
    let (name, count, rate) = (recording.file.name, recording.file.channels, recording.rate)
    guard count <= Self.mostChannels else {
      throw Problem(
        "\(name) has \(count) channels", advice: "Give one with \(Self.mostChannels) at most.")
    }
    let listener = try Listener(wanted: [], rate: rate, channels: count)
    let kept = Int((test.seconds + 5) * Double(rate))
    var channels = [[Float]](repeating: [], count: count)
    var (dropped, wasCut) = (0, false)
    var found: (origin: Double, pace: Double)?
    var progress = ProgressLine()
    while let block = try recording.nextBlock() {
      for (index, sound) in block.split(into: count).enumerated() { channels[index] += sound }
      if let (origin, pace) = found {
        if Double(channels[0].count) < origin + pace * (test.seconds + Self.slack) { continue }
        break
      }
      progress.update("Looking for the test sound, \(clockTime(listener.seconds))")
      if channels[0].count > 2 * kept {
        for index in channels.indices { channels[index].removeFirst(kept) }
        dropped += kept
      }
      for heard in listener.hear(block) where found == nil {
        guard let frame = test.frames.first(where: { $0.trial.isOurs(heard) }) else { continue }
        let pace = Double(rate) / (1 + Double(heard.rateErrorPPM) / 1e6)
        let origin =
          heard.time.lowerBound * Double(rate) - Double(dropped) - pace * frame.time.lowerBound
        wasCut = origin + pace * TestSound.quiet.lowerBound < 0
        if !wasCut { found = (origin, pace) }
      }
    }
    recording.file.reportDamage()
    guard let found,
      Double(channels[0].count) >= found.origin + found.pace * (test.seconds - TestSound.pause)
    else {
      guard found == nil, !wasCut else {
        throw Problem(
          "\(name) lacks the \(wasCut ? "start" : "end") of the test sound",
          advice: "Record from before it is played until it has ended, silence included.",
          status: .nothingHeard)
      }
      throw Problem(
        "the test sound is not in \(name), or no profile got through",
        advice: "Play the file of 'ew doctor -o test.wav' close by, and record all of it.",
        status: .nothingHeard)
    }
    (self.rate, self.channels, origin, pace) = (rate, channels, found.origin, found.pace)
  }

  func checkup(of test: TestSound, profiles: [Profile]) throws -> Checkup {
    // The tone is measured on each channel, and the channel where it is loudest is reported.
    let tones = channels.map { channel in ToneReading(rate: rate) { excerpt($0, of: channel) } }
    let best = tones.indices.max { tones[$0].power < tones[$1].power } ?? 0
    let room = excerpt(TestSound.quiet, of: channels[best])
    let quiet = Spectrum(length: room.count).powers(of: room)
    let sweep = Sweep(rate: rate)
    let bands = sweep.bands.map { band in
      let (start, end) = (sweep.time(at: band.lowerBound), sweep.time(at: band.upperBound))
      let time = TestSound.sweepStart + start..<TestSound.sweepStart + end
      return BandReading(
        hertz: band, quiet: quiet, passage: excerpt(time, of: channels[best]), rate: rate)
    }
    let trials = try profiles.flatMap { profile in
      try test.frames.filter { $0.trial.profile == profile }.map { frame in
        var trial = frame.trial
        let time = frame.time.lowerBound - Self.slack..<frame.time.upperBound + Self.slack
        try trial.judge(channels.map { levelled(excerpt(time, of: $0)) }, rate: rate)
        return trial
      }
    }
    return Checkup(
      rate: rate, volume: nil, heardSweep: true, bands: bands, trials: trials, tone: tones[best])
  }

  private func excerpt(_ time: Range<Double>, of channel: [Float]) -> ArraySlice<Float> {
    channel.prefix(Int(origin + pace * time.upperBound))
      .dropFirst(Int(origin + pace * time.lowerBound))
  }

  /// Scales the peak to half of full scale, so that a recording of any level fits in 16 bits.
  private func levelled(_ sound: ArraySlice<Float>) -> [Float] {
    let peak = sound.reduce(Float.leastNormalMagnitude) { max($0, abs($1)) }
    return sound.map { $0 / peak / 2 }
  }
}
