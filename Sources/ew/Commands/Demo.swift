extension Command {
  static let demo = Command(
    name: "demo", summary: "Watch a whole payment, in which no money moves",
    details: """
      Makes a certificate issuer, a terminal and a wallet, pays with a test card, and
      tells each step with its time. The air is simulated, unless --live plays it aloud.
      The exit status is 1 if the payment does not complete.
      With --live, it gives up if the offer is not heard within 20 seconds.
      """,
    options: [.live, .silent, .rung, .record, .json] + Option.devices,
    examples: [
      Example("ew demo", "in simulated air, at once"),
      Example("ew demo --live", "through the speaker and the microphone"),
      Example("ew demo --profile tap --record payment.wav", "keep the sound"),
    ],
    action: demonstrate)
}

extension Option {
  fileprivate static let live = Option(name: "live", help: "play and listen through ALSA")
  fileprivate static let silent = Option(name: "silent", help: "keep all sound above 17 kHz")
  fileprivate static let rung = Option(
    name: "profile", letter: "p", value: "NAME",
    help: "use only this one, such as tap (default: fastest first)",
    completion: Option.profile.completion)
  fileprivate static let record = Option(
    name: "record", value: "FILE", help: "save all that was played as an audio file")
}

private func demonstrate(_ arguments: Arguments) throws {
  let profiles = try arguments.rungs()
  if !arguments.has(.live), let option = Option.devices.first(where: arguments.has) {
    throw Problem("\(option.long) has no use in simulated air", advice: "Add --live.")
  }
  guard let path = arguments[.record] else {
    return try report(pay(arguments, on: profiles).result, asJSON: arguments.has(.json))
  }
  guard path != "-" else {
    throw Problem("--record cannot share standard output", advice: "Name a file, such as pay.wav.")
  }
  let format = try SoundFormat.of(path)
  var result: DemoPayment.Result?
  // The file is opened first, so that a bad path is refused before anything is played.
  try Destination(path).write { file in
    let run = try pay(arguments, on: profiles)
    var blocks = [run.sound].makeIterator()
    try SoundEncoder.encode(to: file, as: format, rate: run.rate) { blocks.next() ?? [] }
    result = run.result
  }
  if let result { try report(result, asJSON: arguments.has(.json)) }
}

private func pay(_ arguments: Arguments, on profiles: [Profile]) throws -> (
  result: DemoPayment.Result, sound: [Int16], rate: Int
) {
  let (isLive, isNarrated) = (arguments.has(.live), !arguments.has(.json))
  let isSilent = arguments.has(.silent) || profiles.contains(where: Link.silentProfiles.contains)
  let loop: any SoundLoop = isLive ? try arguments.duplex(isSilent: isSilent) : SimulatedAir()
  let air =
    isLive
    ? "live from '\(arguments.speaker)' to '\(arguments.microphone)'"
    : "in simulated air with \(SimulatedAir.latencyMilliseconds) ms of latency"
  Console.say("A payment by sound, \(air). No money moves.")

  for profile in profiles { try profile.checkFits(loop.lowerRate) }
  let payment = try DemoPayment(on: loop, profiles: profiles) { seconds, who, what in
    guard isNarrated else { return }
    let (time, gap) = (fixed(seconds, places: 2), String(repeating: " ", count: 9 - who.count))
    try Console.output("\(seconds < 10 ? " " : "")\(time) s  \(who)\(gap) \(what)\n")
  }
  return (try payment.run(isSilent: isSilent), payment.recording, loop.speakerRate)
}

private func report(_ result: DemoPayment.Result, asJSON: Bool) throws {
  let kind = result.status
  if asJSON {
    try Console.output(
      JSON.line([
        "outcome": .text(kind.description),
        "sound_seconds": .decimal(result.soundSeconds, places: 3),
        "seconds_after_approval": .decimal(result.secondsAfterApproval, places: 3),
        "retries": .integer(result.retries),
      ]))
  } else if kind == .approved {
    let repeats = result.retries > 0 ? ", not counting \(counted(result.retries, "repeat"))" : ""
    try Console.output(
      "The payment took \(fixed(result.soundSeconds, places: 2)) s of sound\(repeats). "
        + "The receipt came \(fixed(result.secondsAfterApproval, places: 2)) s after approval.\n")
  }
  guard kind == .approved else {
    throw Problem(
      "the payment ended as \(kind)", advice: "Run 'ew doctor'.", status: .nothingHeard)
  }
}

extension Arguments {
  /// The single profile that --profile restricts the payment to, or an empty list.
  fileprivate func rungs() throws -> [Profile] {
    guard let name = self[.rung]?.text else { return [] }
    let profile = try Profile.named(name)
    let allowed = (has(.silent) ? [] : Link.audibleProfiles) + Link.silentProfiles
    guard allowed.contains(profile) else {
      throw Problem(
        "\(has(.silent) ? "a silent" : "a") payment cannot use profile \(profile.name)",
        advice: "Choose one of: \(allowed.map(\.name).joined(separator: ", ")).")
    }
    return [profile]
  }
}
