extension Command {
  static let playBeacon = Command(
    name: "play", summary: "Play a beacon, or write it as an audio file",
    details: """
      It follows the clock, which must be right to a few seconds. With --seconds it
      stops at the end of a frame, so it may run a little longer. A file's codes
      are valid only at the time that it was written for.
      A file holds up to 6 hours. If the clock is not set, it warns and plays anyway.
      The key is read only at the start.
      """,
    operands: [BeaconTasks.name],
    options: Option.devices + [.rate, .volume, .length, .soundFile, .start] + Option.ofVault,
    examples: [
      Example("ew beacon play door", "until Ctrl-C"),
      Example("ew beacon play door --seconds 10 -o door.wav", "the next ten seconds"),
    ],
    action: { arguments in
      try Profile.checkCarriesBeacons(arguments.rate(), of: "the sound", status: .badInput)
      // This is only a warning, since a machine that has just booted may get the time later.
      if !arguments.has(.start), (try? Day.today()) == nil {
        Console.say("ew: this machine's clock is not set, so no code is valid until it is")
      }
      if let path = arguments[.soundFile] {
        try writeBeacon(to: path, arguments)
      } else {
        try playBeaconLive(arguments)
      }
    })
}

extension Option {
  fileprivate static let length = Option(
    name: "seconds", value: "SECONDS", help: "stop after this long, such as 30 or 5m")
  fileprivate static let soundFile = Option(
    name: "output", letter: "o", value: "FILE", help: "write a file; - is WAV on standard output")
  fileprivate static let start = Option.at(help: "when the file begins")
}

/// WAV's limit of 4 GiB is 6.2 hours of 16-bit samples at 96 kHz.
private let longestFileHours = 6

private func writeBeacon(to path: Word, _ arguments: Arguments) throws {
  for option in Option.devices { try arguments.refuse(option, with: .soundFile) }
  guard let seconds = try arguments.seconds(.length), seconds <= Double(3600 * longestFileHours)
  else { throw Problem("a file needs --seconds, of \(longestFileHours) hours at most") }
  let (rate, volume, given) = try (arguments.rate(), arguments.volume(), arguments.moment(.start))
  let (format, destination) = try (SoundFormat.of(path), Destination(path))
  let beacon = try VaultSession.run(.beacon, arguments) {
    try $0.checkIsNoVaultFile(path)
    return try $0.vault().beacon(arguments.operands[0]).value
  }
  let sound = try BeaconSound(beacon, rate: rate, volume: volume, seconds: seconds)
  let start = given ?? .now
  var (written, progress) = (0, ProgressLine())
  try destination.write { file in
    try SoundEncoder.encode(to: file, as: format, rate: rate) {
      let elapsed = Double(written) / Double(rate)
      progress.update("Encoding \(bar(filled: elapsed / seconds)) \(clockTime(elapsed))")
      let block = sound.nextBlock(at: start.adding(seconds: elapsed))
      written += block.count
      return block
    }
  }
}

private func playBeaconLive(_ arguments: Arguments) throws {
  guard !arguments.has(.start) else {
    throw Problem("--at needs --output", advice: "A live beacon follows the clock.")
  }
  let (seconds, volume) = try (arguments.seconds(.length), arguments.volume())
  // This may run for months, so the vault does not stay unlocked.
  let beacon = try VaultSession.run(.beacon, arguments) {
    try $0.vault().beacon(arguments.operands[0]).value
  }
  let speaker = try Speaker(device: arguments.speaker, preferredRate: arguments.rate())
  try Profile.checkCarriesBeacons(speaker.rate, of: "device '\(speaker.name)'", status: .badInput)
  let sound = try BeaconSound(beacon, rate: speaker.rate, volume: volume, seconds: seconds)
  Console.say("Playing \(beacon.name), \(beacon.address.text), on '\(speaker.name)'.")
  do {
    while try !speaker.play(nextBlock: { sound.nextBlock(at: speaker.nextMoment) }) {
      Console.say("ew: the sound broke off (underrun); still playing")
    }
  } catch is Interruption {
    // Ctrl-C is how a beacon usually ends.
  }
}
