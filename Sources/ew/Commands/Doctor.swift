extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Find out why sound is not getting through",
    details: """
      Records the room, plays a sweep and a frame of each profile, and recommends
      one. It takes about 15 seconds, and is as loud as 'ew send'. To measure other
      devices, play the file of --output on one, record it on another, and give the
      recording as FILE. The exit status is 1 if no profile gets through.
      The sound may take up to 4 seconds to reach the microphone.
      """,
    operands: [Operand(name: "FILE", isRequired: false)],
    options: Option.devices + [.profileFilter, .rate, .volume, .json, .picture, .testSound],
    examples: [
      Example("ew doctor", "this machine's speaker and microphone"),
      Example("ew doctor --microphone hw:1 --volume 30", "another microphone, quietly"),
      Example("ew doctor -o test.wav", "a test sound, for a phone to play"),
      Example("ew doctor --picture phones.png recording.flac", "what another phone heard of it"),
    ],
    action: { arguments in
      if let path = arguments[.testSound] { return try writeTestSound(to: path, arguments) }
      var checkup: Checkup?
      try arguments.withPicture(.picture) { file in
        checkup = try arguments.operands.isEmpty ? examine(arguments) : examineFile(arguments)
        if let checkup { try file?.write(checkup.png()) }
      }
      if let checkup { try Console.output(arguments.has(.json) ? checkup.jsonLines : checkup.text) }
      if checkup?.best() == nil { throw Problem("no profile got through", status: .nothingHeard) }
    })
}

extension Option {
  fileprivate static let picture = Option(
    name: "picture", value: "OUT.png", help: "draw the response and the margins")
  fileprivate static let testSound = Option(
    name: "output", letter: "o", value: "FILE", help: "only write the test sound")
}

private func writeTestSound(to path: Word, _ arguments: Arguments) throws {
  for option in Option.devices + [.profileFilter, .rate, .json, .picture] {
    try arguments.refuse(option, with: .testSound)
  }
  guard arguments.operands.isEmpty else { throw Problem("--output cannot be used with a FILE") }
  let (format, test) = try (SoundFormat.of(path), TestSound(volume: arguments.volume()))
  guard !format.isLossy else {
    throw Problem("a lossy codec would spoil the test sound", advice: "Name a .wav or .flac file.")
  }
  var blocks = [test.stereo]
  try Destination(path).write {
    try SoundEncoder.encode(to: $0, as: format, rate: TestSound.rate, channels: 2) {
      blocks.popLast() ?? []
    }
  }
}

private func examineFile(_ arguments: Arguments) throws -> Checkup {
  try arguments.refuse(Option.devices + [.rate, .volume], "cannot be used with a FILE")
  let wanted = try arguments.wantedProfiles()
  let (recording, test) = try (Recording(arguments.operands[0]), TestSound())
  let profiles = try fastestFirst(wanted, at: recording.rate)
  return try Take(of: test, in: recording).checkup(of: test, profiles: profiles)
}

private func examine(_ arguments: Arguments) throws -> Checkup {
  let (wanted, rate, volume) = try (
    arguments.wantedProfiles(), arguments.rate(), arguments.volume()
  )
  let speaker = try Speaker(device: arguments.speaker, preferredRate: rate)
  let microphone = try Microphone(device: arguments.microphone, preferredRate: rate)
  let profiles = try fastestFirst(wanted, at: min(speaker.rate, microphone.rate))
  Console.say(
    "Playing on '\(speaker.name)' at \(speaker.rate) Hz and volume \(volume), "
      + "recording from '\(microphone.name)' at \(microphone.rate) Hz.")
  return try Recorder.run(microphone) {
    try Examination(speaker: speaker, recorder: $0, volume: volume).run(profiles)
  }
}

private func fastestFirst(_ wanted: [Profile], at rate: Int) throws -> [Profile] {
  try Profile.all.filter(Profile.choose(wanted, at: rate).contains)
    .sorted { $0.bytesPerSecond > $1.bytesPerSecond }
}
