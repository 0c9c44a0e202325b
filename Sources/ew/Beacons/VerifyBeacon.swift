extension Command {
  static let verifyBeacon = Command.task(
    .beacon, "verify", summary: "Check a code that somebody heard",
    details: """
      A code is valid for its own 30 seconds, and the 30 before and after. It shows
      that somebody heard it lately, but it can be passed on. The exit status is 1
      unless it is valid. 'ew beacon listen --verify' checks codes as they are heard.
      """,
    operands: [Operand(name: "ADDRESS"), Operand(name: "CODE")], options: [.heard],
    examples: [
      Example("ew beacon verify ADDRESS CODE", "as 'ew beacon listen' prints them"),
      Example("ew beacon verify ADDRESS CODE --at '2029-04-30 14:05:09'", "an earlier report"),
    ], run: verify)
}

extension Option {
  fileprivate static let heard = at(help: "when it was heard")

  static func at(help: String) -> Option {
    Option(name: "at", value: "TIME", help: help + " (default: now)")
  }
}

private func verify(_ session: VaultSession) throws {
  let texts = try session.arguments.operands.map { try $0.tidied() }
  let address = try BeaconAddress(typed: texts[0])
  guard let code = unhex(texts[1]), code.count == 8 else {
    throw Problem("that is not a beacon's code", advice: "Give its 16 hexadecimal digits.")
  }
  let given = try session.arguments.moment(.heard)
  let check = try BeaconVerifier(session).check(address, code, at: given ?? .now)
  let fields = address.json + [("code", .text(hex(code)))] + check.json
  try Console.output(session.isJSON ? JSON.line(fields: fields) : check.text + "\n")
  if let problem = check.problem { throw problem }
}

/// A copy of the stored beacons and their keys, so that the vault need not stay unlocked.
struct BeaconVerifier {
  private let beacons: [BeaconRow]

  init(_ session: VaultSession) throws {
    beacons = try session.vault().all(BeaconRow.self).map(\.value)
  }

  func check(_ address: BeaconAddress, _ code: [UInt8], at moment: Timestamp) throws -> CodeCheck {
    guard let beacon = beacons.first(where: { $0.address == address }) else {
      let problem = Problem(
        "the address is unknown: no beacon in this vault has it",
        advice: "See 'ew beacon list', or add it with 'ew beacon add NAME ADDRESS --read-key'.",
        status: .nothingHeard)
      return CodeCheck(result: "unknown-address", name: nil, problem: problem)
    }
    if try address.accepts(code: code, key: beacon.key, atUnixMilliseconds: moment.unixMilliseconds)
    {
      return CodeCheck(result: "valid", name: beacon.name, problem: nil)
    }
    let problem = Problem(
      "the code of '\(beacon.name)' is wrong or stale at \(moment.stamp)",
      advice: "Check both clocks, and that the key is the same. For an earlier time, give --at.",
      status: .nothingHeard)
    return CodeCheck(result: "wrong-or-stale", name: beacon.name, problem: problem)
  }
}

/// The result of verifying a code.
struct CodeCheck {
  let result: String
  /// The beacon's name, if the vault has its address.
  let name: String?
  /// Nil if the code is valid.
  let problem: Problem?

  var text: String { result + (name.map { " " + $0 } ?? "") }
  var json: [JSON.Field] { [("result", .text(result)), ("name", name.map(JSON.text) ?? .null)] }
}
