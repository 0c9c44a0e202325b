extension Option {
  static let profile = Option(
    name: "profile", letter: "p", value: "NAME",
    help: "one of 'ew profiles' (default: \(Profile.tap))",
    completion: .words(Profile.all.map(\.name)))
  static let profileFilter = Option(
    name: "profile", letter: "p", value: "NAMES",
    help: "listen only for these, such as tap,tones (default: all)",
    completion: .list(Profile.all.map(\.name)))
  static let rate = Option(
    name: "rate", letter: "r", value: "HZ",
    help: "sample rate, such as 44100 or 44.1k (default: \(Modem.defaultRate))")
  static let volume = Option(
    name: "volume", value: "PERCENT",
    help: "peak level, from 1 to 100 (default: \(Modem.defaultVolume))")
  static let redundancy = Option(
    name: "redundancy", value: "PERCENT",
    help: "how much of a long message may be lost (default: \(Modem.defaultRedundancy))")
  /// Every live command takes all three, so that one set of options serves them all.
  static let devices = [device, speaker, microphone]
  fileprivate static let device = Option(
    name: "device", letter: "d", value: "NAME", help: "one of 'ew devices' (default: default)")
  fileprivate static let speaker = Option(
    name: "speaker", value: "NAME", help: "play any sound on this device instead")
  fileprivate static let microphone = Option(
    name: "microphone", value: "NAME", help: "record any sound from this device instead")
  static let json = Option(name: "json", help: "print one JSON object a line")
}

extension Operand {
  static let text = Operand(name: "TEXT", isRequired: false)
}

extension Arguments {
  var speaker: String { (self[.speaker] ?? self[.device])?.text ?? "default" }
  var microphone: String { (self[.microphone] ?? self[.device])?.text ?? "default" }

  func duplex(isSilent: Bool) throws -> Duplex {
    try Duplex(speaker: speaker, microphone: microphone, isSilent: isSilent)
  }

  func rate() throws -> Int {
    try integer(
      .rate, in: Modem.rates, units: ["hz": 1, "k": 1000, "khz": 1000],
      expected:
        "a rate from \(Modem.rates.lowerBound) to \(Modem.rates.upperBound) Hz, such as 44100 or 44.1k"
    )
      ?? Modem.defaultRate
  }

  func volume() throws -> Int {
    try integer(.volume, in: 1...100, units: ["%": 1], expected: "a whole percentage from 1 to 100")
      ?? Modem.defaultVolume
  }

  /// The profiles given with --profile. An empty list means all of them.
  func wantedProfiles() throws -> [Profile] {
    try (values[.profileFilter] ?? []).flatMap {
      try $0.text.filter { $0 != " " }.split(separator: ",", omittingEmptySubsequences: false)
        .map { try Profile.named(String($0)) }
    }
  }

  func sendingProfile() throws -> Profile {
    let profile = try Profile.named(self[.profile]?.text ?? Profile.tap.name)
    try profile.checkFits(rate())
    return profile
  }

  /// Checks the options first, so that nobody types a message in vain.
  func transmission() throws -> Transmission {
    let (profile, volume) = try (sendingProfile(), volume())
    let redundancy = try integer(
      .redundancy, in: 0...Modem.maxRedundancy, units: ["%": 1],
      expected: "a whole percentage from 0 to \(Modem.maxRedundancy)")
    return Transmission(
      try payload(), profile: profile, volume: volume,
      redundancy: redundancy ?? Modem.defaultRedundancy)
  }

  private func payload() throws -> [UInt8] {
    let limit = Modem.maxPayload
    let text = operands.first.flatMap { $0 == "-" ? nil : $0.bytes }
    if text == nil, File.standardInput.isTerminal {
      Console.say("Type the message, then Ctrl-D on a line of its own.")
    }
    let payload = try text ?? File.standardInput.read(upTo: limit + 1)
    guard !payload.isEmpty else {
      throw Problem("the payload is empty", advice: "Give it as TEXT, or on standard input.")
    }
    guard payload.count <= limit else {
      throw Problem(
        "the payload is too long: a message holds at most \(limit) bytes",
        advice: "Shorten it, or split it into several messages.")
    }
    return payload
  }
}
