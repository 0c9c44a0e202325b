/// Plays and records the tests. No step assumes how long sound takes to come back: the sweep is
/// searched for, and its delay then tells how long to wait for the frames.
struct Examination {
  let speaker: Speaker
  let recorder: Recorder
  /// Percent of full scale.
  let volume: Int

  /// In seconds.
  private static let settling = 0.3
  private static let quiet = 0.7
  private static let longestDelay = 4.0
  private static let pause = 0.2
  private static let slack = 0.5

  private static let attempts = 3

  /// The lower of the two devices' rates, which limits the band.
  var rate: Int { min(speaker.rate, recorder.rate) }

  func run(_ profiles: [Profile]) throws -> Checkup {
    Console.showStatus("Listening to the room")
    let room = try recording(of: []) { try recorder.sound(after: Self.settling + Self.quiet) }
    Console.showStatus("Playing a sweep")
    let (bands, delay) = try survey(room: room)
    // Random, so that no other sender's frame can pass for one.
    let trials = profiles.map { Trial($0) { _ in .random(in: 0...255) } }
    var checkup = Checkup(
      rate: rate, volume: volume, heardSweep: delay != nil, bands: bands, trials: trials)
    if checkup.isSilent { return checkup }

    Console.showStatus("Trying \(counted(profiles.count, "profile"))")
    let sound = try recording(of: checkup.trials.flatMap(frame)) {
      try recorder.sound(after: recorder.seconds + (delay ?? Self.longestDelay) + Self.slack)
    }
    for index in checkup.trials.indices {
      try checkup.trials[index].judge(sound, rate: recorder.rate)
    }
    return checkup
  }

  /// Plays the sweep and measures each band. The delay runs from the end of playback to the end of
  /// the sweep in the recording, and is nil if the sweep was not found.
  private func survey(room: [[Float]]) throws -> (bands: [BandReading], delay: Double?) {
    let sweep = Sweep(rate: rate)
    let played = sweep.sound(rate: speaker.rate).map { Int16($0 * 32767 * Double(volume) / 100) }
    var found: (channel: Int, start: Double)?
    var playingEnded = 0.0
    let heard = try recording(of: played) {
      playingEnded = recorder.seconds
      for wait in stride(from: 0, through: Self.longestDelay, by: 1) {
        found = sweep.find(in: try recorder.sound(after: playingEnded + wait), rate: recorder.rate)
        if let found { return try recorder.sound(after: found.start + sweep.seconds + Self.pause) }
      }
      return []
    }

    func sample(_ seconds: Double) -> Int { Int(seconds * Double(recorder.rate)) }
    let spectrum = Spectrum(length: sample(Self.quiet))
    let quiet = room.map { spectrum.powers(of: $0.suffix(spectrum.length)) }
    let liveliest = quiet.indices.max { quiet[$0].reduce(0, +) < quiet[$1].reduce(0, +) } ?? 0
    let bands = sweep.bands.map { band in
      let passage = found.map { channel, start in
        heard[channel].prefix(sample(start + sweep.time(at: band.upperBound)))
          .dropFirst(sample(start + sweep.time(at: band.lowerBound)))
      }
      return BandReading(
        hertz: band, quiet: quiet[found?.channel ?? liveliest], passage: passage,
        rate: recorder.rate)
    }
    return (bands, found.map { max(0, $0.start + sweep.seconds - playingEnded) })
  }

  /// The trial's frame, followed by a pause in which its echo fades.
  private func frame(of trial: Trial) throws -> [Int16] {
    try trial.sound(rate: speaker.rate, volume: volume)
      + repeatElement(0, count: Int(Self.pause * Double(speaker.rate)))
  }

  /// Starts a new recording, plays `sound` and lets `collect` fetch the result. It starts again
  /// after an underrun or overrun, which would otherwise look like a fault of the room.
  private func recording(of sound: [Int16], collect: () throws -> [[Float]]) throws -> [[Float]] {
    for _ in 1...Self.attempts {
      recorder.rewind()
      var blocks = [sound]
      guard try sound.isEmpty || speaker.play(nextBlock: { blocks.popLast() ?? [] }) else {
        continue
      }
      let heard = try collect()
      if !recorder.hasGap { return heard }
    }
    throw Problem(
      "the sound broke off (underrun or overrun) \(Self.attempts) times",
      advice: "This machine is too busy for sound. Close other programs, and try again.")
  }
}
