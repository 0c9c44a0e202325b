extension Command {
  static let listenForBeacons = Command(
    name: "listen", summary: "Report the beacons that a microphone or an audio file hears",
    details: """
      Each line has an address, a code, a proximity (immediate, near or far) and a
      level. Only --verify needs a vault, and then only valid codes count. The exit
      status is 1 if no beacon was heard, or fewer than --count.
      Keys are read only at the start, so restart it after adding or removing a
      beacon. With a FILE, --timeout counts seconds of sound.
      """,
    operands: [Operand(name: "FILE", isRequired: false)],
    options: Option.devices + [.rate, .sightings, .timeout, .calibration, .verify, .recorded]
      + Option.ofVault + [.json],
    examples: [
      Example("ew beacon listen", "until Ctrl-C"),
      Example("ew beacon listen --verify -n 1 -t 10", "is one of mine here?"),
      Example("ew beacon listen --verify --at '2029-04-30 14:05:09' room.wav", "was one there?"),
    ],
    action: reportBeacons)
}

extension Option {
  fileprivate static let sightings = Option(
    name: "count", letter: "n", value: "N", help: "stop after this many sightings")
  fileprivate static let calibration = Option(
    name: "level-at-1m", value: "DB",
    help: "the level that you measured 1 m from a beacon (default: \(BeaconSighting.defaultLevel))")
  fileprivate static let verify = Option(
    name: "verify", help: "check each code against the vault's keys")
  fileprivate static let recorded = Option(
    name: "at", value: "TIME", help: "with --verify: when FILE begins, if its codes are not of now")
}

private func reportBeacons(_ arguments: Arguments) throws {
  let path = arguments.operands.first
  if !arguments.has(.verify) {
    try arguments.refuse([.recorded] + Option.ofVault, "needs --verify")
  }
  if path == nil { try arguments.refuse([.recorded], "needs a FILE") }
  if path != nil { try arguments.refuse(Option.devices + [.rate], "cannot be used with a FILE") }
  let (timeout, rate) = try (arguments.seconds(.timeout), arguments.rate())
  var printer = try SightingPrinter(arguments)
  if let path {
    try search(Recording(path), upTo: timeout, &printer)
  } else {
    try search(
      Microphone(device: arguments.microphone, preferredRate: rate), upTo: timeout, &printer)
  }
}

private func search(
  _ microphone: Microphone, upTo seconds: Double?, _ printer: inout SightingPrinter
) throws {
  let (rate, name) = (microphone.rate, "device '\(microphone.name)'")
  try Profile.checkCarriesBeacons(rate, of: name, status: .nothingHeard)
  let listener = try Listener(wanted: [.silentFar], rate: rate, channels: microphone.channels)
  try listener.listen(to: microphone, for: "beacons", timeout: seconds) {
    try printer.print($0)
    return printer.wantsMore
  }
  try printer.conclude("no beacon", after: listener)
}

private func search(_ recording: Recording, upTo seconds: Double?, _ printer: inout SightingPrinter)
  throws
{
  let file = recording.file
  try Profile.checkCarriesBeacons(file.rate, of: file.name, status: .nothingHeard)
  let listener = try Listener(wanted: [.silentFar], rate: recording.rate, channels: file.channels)
  var progress = ProgressLine()
  while printer.wantsMore, listener.seconds < seconds ?? .infinity,
    let block = try recording.nextBlock()
  {
    try printer.print(listener.hear(block))
    progress.update("Searching \(clockTime(listener.seconds))")
  }
  try printer.print(listener.finish())
  file.reportDamage()
  try printer.conclude("no beacon in \(file.name)", after: listener)
}

/// Writes a line for each sighting, and counts those that are wanted.
private struct SightingPrinter {
  private let asJSON: Bool
  private let limit: Int?
  private let levelAtOneMetre: Int
  /// When the recording began, from --at. If nil, codes are checked against the present.
  private let start: Timestamp?
  private let verifier: BeaconVerifier?
  private var count = 0
  /// Why a frame that was heard did not count.
  private var setback: Problem?
  private var hasHeardFrame = false

  init(_ arguments: Arguments) throws {
    (asJSON, limit) = (arguments.has(.json), try arguments.count(.sightings))
    levelAtOneMetre =
      try arguments.integer(
        .calibration, in: -120...0, units: ["db": 1], expected: "a whole level from -120 to 0 dB")
      ?? BeaconSighting.defaultLevel
    start = try arguments.moment(.recorded)
    verifier =
      try arguments.has(.verify) ? VaultSession.run(.beacon, arguments, BeaconVerifier.init) : nil
  }

  var wantsMore: Bool { count < limit ?? .max }

  mutating func print(_ receptions: [Reception]) throws {
    for reception in receptions where wantsMore {
      hasHeardFrame = true
      do {
        let sighting = try BeaconSighting(reception, levelAtOneMetre: levelAtOneMetre)
        if let sighting { try print(sighting, reception) }
      } catch EWalletError.version {
        let cause = "a beacon of a newer kind was heard"
        setback = setback ?? Problem(cause, advice: "Update ew.", status: .nothingHeard)
      }
    }
  }

  private mutating func print(_ sighting: BeaconSighting, _ heard: Reception) throws {
    let time = heard.time.lowerBound
    let moment = start?.adding(seconds: time) ?? .now
    let check = try verifier?.check(sighting.address, sighting.code, at: moment)
    let (code, proximity) = (hex(sighting.code), sighting.proximity.rawValue)
    let fields: [JSON.Field] = [
      ("code", .text(code)), ("proximity", .text(proximity)), ("level_db", .integer(heard.levelDB)),
      ("time", .decimal(time, places: 4)),
    ]
    let text = "\(sighting.address.text) \(code) \(proximity) \(heard.levelDB) dB"
    try Console.output(
      asJSON
        ? JSON.line(fields: sighting.address.json + fields + (check?.json ?? []))
        : text + (check.map { " " + $0.text } ?? "") + "\n")
    guard let problem = check?.problem else {
      count += 1
      return
    }
    // A wrong code from a known beacon is a more useful error than an unknown beacon.
    if setback == nil || check?.name != nil { setback = problem }
  }

  /// Throws if there were too few sightings. If there were none, the error begins with `outcome`.
  func conclude(_ outcome: String, after listener: Listener) throws {
    guard count < limit ?? 1 else { return }
    if count > 0, let limit {
      let kind = verifier == nil ? "sightings" : "valid codes"
      throw Problem("only \(count) of \(limit) \(kind) came", status: .nothingHeard)
    }
    if let setback { throw setback }
    // The receiver's status covers only the input since its last message. If a frame was heard
    // earlier, the input was not silent.
    let trouble = max(listener.status.trouble, hasHeardFrame ? .noFrame : .silence)
    guard trouble != .silence, trouble != .clipping else { throw trouble.problem(outcome) }
    throw Problem(
      "\(outcome): " + (trouble == .damaged ? trouble.cause : "there is sound, but of no beacon"),
      advice: "Listen for 5 seconds or more, move closer, or turn the beacon up. "
        + "'ew doctor' tells whether a microphone hears above 17 kHz.", status: .nothingHeard)
  }
}
