/// Something that keeps sound from getting through.
struct Finding {
  /// Its name in `--json`.
  let code: String
  let cause: String
  let advice: String
}

/// What was measured, and what follows from it.
struct Checkup {
  let rate: Int
  /// Nil for a recording that was made elsewhere.
  let volume: Int?
  let heardSweep: Bool
  let bands: [BandReading]
  var trials: [Trial]
  /// Only a recording that was made elsewhere has the test tone.
  var tone: ToneReading?

  /// Limits on a band's noise, in dB. A working microphone gives more than the first, and only a
  /// very noisy room gives more than the second.
  private static let silenceDB = -92
  private static let dinDB = -35
  /// A band this far below the strongest is dead.
  private static let deadDB = 35
  /// The SNR in dB that a band needs. It is high because the sweep puts all its power into one band
  /// at a time, whereas a frame spreads it over many.
  private static let goodSNR = 20
  /// A microphone's own noise is nearly flat, so a drop of this many dB between bands shows a
  /// filter. WebRTC's removes 20 dB or more.
  private static let filteredDB = 15
  /// Between devices that lie still, the tone's level varies by less than this many dB.
  private static let strayDB = 3

  var isSilent: Bool { !heardSweep && bands.allSatisfy { $0.noiseDB <= Self.silenceDB } }

  /// The profile to recommend. It is a bulk profile only if no other got through.
  func best() -> Trial? { best { !$0.isBulk } ?? best(among: \.isBulk) }

  /// The fastest trial with enough margin, or else the trial with the most margin.
  func best(among isWanted: (Profile) -> Bool) -> Trial? {
    let working = trials.filter { $0.works && isWanted($0.profile) }
    return working.filter(\.hasMargin).max { $0.profile.bytesPerSecond < $1.profile.bytesPerSecond }
      ?? working.max { $0.marginDB ?? 0 < $1.marginDB ?? 0 }
  }

  /// Whether the path itself passes nothing there, as opposed to noise covering it.
  func isDead(_ band: BandReading) -> Bool {
    guard let strongest = bands.compactMap(\.levelDB).max() else { return false }
    return band.levelDB.map { $0 <= strongest - Self.deadDB }
      ?? (band.noiseDB <= strongest - Self.goodSNR)
  }

  func isNoisy(_ band: BandReading) -> Bool {
    heardSweep && !isDead(band) && band.snrDB ?? 0 < Self.goodSNR
  }

  /// The likeliest cause first.
  var findings: [Finding] {
    guard heardSweep || best() != nil else { return [nothingHeard] }
    let found = [suppression, clipping ?? gainControl, noise, deadBands].compactMap(\.self)
    return (found.isEmpty && trials.allSatisfy { !$0.works } ? [garbled] : found)
      + [lowRate].compactMap(\.self)
  }

  private var louder: String {
    volume ?? 100 < 100 ? "turn the speaker up or raise --volume" : "turn the speaker up"
  }

  private var nothingHeard: Finding {
    if isSilent {
      return Finding(
        code: "silent-microphone", cause: "the microphone gives only silence",
        advice: Trouble.silence.advice)
    }
    if bands.contains(where: { $0.noiseDB > Self.dinDB }) {
      return Finding(
        code: "noise", cause: "the room is too noisy to hear the speaker at all",
        advice: "Find a quieter place, move closer, or \(louder). Check that it plays.")
    }
    return Finding(
      code: "speaker-not-heard", cause: "the microphone hears the room, but not the speaker",
      advice: "Unmute the speaker, unplug headphones, turn echo cancelling off, or choose another "
        + "speaker ('ew devices').")
  }

  /// Tells a filter from a weak speaker. Both make a band dead, but only a filter after the
  /// microphone also removes that band's noise.
  private var suppression: Finding? {
    let inaudible = bands.filter { $0.hertz.lowerBound >= Profile.lowestInaudibleHertz }
    guard let quietest = bands.filter({ !isDead($0) }).map(\.noiseDB).min(), !inaudible.isEmpty,
      inaudible.allSatisfy({ isDead($0) && $0.noiseDB <= quietest - Self.filteredDB })
    else { return nil }
    return Finding(
      code: "noise-suppression",
      cause: "noise suppression or a like filter removes the inaudible band, and even its noise",
      advice: "Turn off the microphone's noise suppression and echo cancelling, or use an audible "
        + "profile." + (volume == nil ? " A lossy codec does the same, so record without one." : "")
    )
  }

  private var gainControl: Finding? {
    guard let drift = tone?.driftDB, let step = tone?.stepErrorDB,
      max(abs(drift), abs(step)) >= Self.strayDB
    else { return nil }
    return Finding(
      code: "gain-control", cause: "gain control, noise suppression or a limiter changes the level",
      advice: "Turn off voice processing and sound effects, turn the speaker down, and keep both "
        + "devices still.")
  }

  /// Clipping must show in two bands, since a single clap can clip one.
  private var clipping: Finding? {
    guard bands.count(where: \.clips) > 1 else { return nil }
    let lower = volume.map { $0 > 1 ? "Try '--volume \(max($0 / 3, 1))'. " : "" } ?? ""
    return Finding(
      code: "clipping", cause: "the sound is too loud, and clips",
      advice: lower + "Turn the speaker or the microphone's gain down, or move them apart.")
  }

  /// Noise is reported only if a profile that uses a noisy band lacks margin.
  private var noise: Finding? {
    let noisy = bands.filter(isNoisy)
    let suffers = trials.contains { trial in
      !trial.hasMargin && noisy.contains { $0.hertz.overlaps(trial.profile.band) }
    }
    guard suffers else { return nil }
    return Finding(
      code: "noise", cause: "the speaker is too faint for the noise at \(spans(of: noisy))",
      advice: "Move closer, \(louder), or find a quieter place.")
  }

  private var deadBands: Finding? {
    let dead = bands.filter(isDead)
    guard let lowest = dead.first else { return nil }
    if lowest.hertz.lowerBound >= Profile.lowestInaudibleHertz {
      return Finding(
        code: "no-ultrasound", cause: "ultrasound does not get through at \(spans(of: dead))",
        advice: "Use an audible profile, or another speaker or microphone."
          + (volume == nil ? " A lossy codec also removes it, so record without one." : ""))
    }
    return Finding(
      code: "dead-band", cause: "next to nothing gets through at \(spans(of: dead))",
      advice: "Headsets and voice filters narrow the band. Turn them off, choose another device, "
        + "or use a profile outside it.")
  }

  private var lowRate: Finding? {
    let names = Profile.all.filter { $0.lowestRate > rate }.map(\.name)
    guard !names.isEmpty else { return nil }
    return Finding(
      code: "low-rate",
      cause: "a sample rate of \(rate) Hz is too low for: \(names.joined(separator: ", "))",
      advice: "For those, use a device that runs at \(Modem.defaultRate) Hz"
        + (volume == nil ? "." : ", and that --rate."))
  }

  private var garbled: Finding {
    Finding(
      code: "garbled", cause: "the sweep arrives well, but frames do not",
      advice: "Turn off noise suppression and other sound effects, or move closer for less echo.")
  }

  /// Such as "0.3-1, 7.5-20 kHz".
  private func spans(of bands: [BandReading]) -> String {
    let (lows, highs) = (bands.map(\.hertz.lowerBound), bands.map(\.hertz.upperBound))
    return zip(lows.filter { !highs.contains($0) }, highs.filter { !lows.contains($0) })
      .map { kilohertz($0...$1) }.joined(separator: ", ") + " kHz"
  }
}

extension Profile {
  static let lowestInaudibleHertz = 17000

  var isInaudible: Bool { band.lowerBound >= Self.lowestInaudibleHertz }
}

/// Such as "3.5-10".
func kilohertz(_ band: ClosedRange<Int>) -> String {
  [band.lowerBound, band.upperBound]
    .map { $0 % 1000 == 0 ? "\($0 / 1000)" : fixed(Double($0) / 1000, places: 1) }
    .joined(separator: "-")
}
