/// The command line's options for reaching the acquirer.
struct Acquirer {
  static let command = Option(
    name: "authorize-with", value: "COMMAND", help: "the gateway; without one, no money moves")
  static let takes = Option(
    name: "gateway-takes", value: "LIST", help: "any of tokens,partial,follow-ups; or all")
  static let timeout = Option(
    name: "authorize-timeout", value: "SECONDS", help: "give the gateway less than the usual 30")
  static let options = [command, takes, timeout]

  let gateway: Gateway?
  /// Seconds that the gateway has for one answer.
  let time: Double

  init(_ arguments: Arguments) throws {
    let most = Int(Till.maxAcquirerTime)
    let seconds = try arguments.number(
      Self.timeout, in: 0.1...Double(most), units: ["s": 1, "m": 60, "min": 60],
      expected: "seconds up to \(most), since a wallet does not wait for ever")
    time = seconds ?? Till.maxAcquirerTime
    let takes = try Self.abilities(arguments.values[Self.takes] ?? [])
    gateway = try arguments[Self.command].map { try Gateway($0, takes: takes) }
    if gateway == nil {
      try arguments.refuse([Self.timeout, Self.takes], "needs \(Self.command.long)")
    }
  }

  /// Seconds for the round of follow-ups after another task. It is enough for one call to time out.
  var roundTime: Double { time + 2 }

  private static func abilities(_ lists: [Word]) throws -> Till.Abilities {
    let known: [Substring: Till.Abilities] = [
      "tokens": .tokens, "partial": .partial, "follow-ups": .followUps,
      "all": [.tokens, .partial, .followUps],
    ]
    return try lists.reduce([]) { all, list in
      let named = list.text.lowercased().split { $0 == "," || $0 == " " }.map { known[$0] }
      guard !named.isEmpty, !named.contains(nil) else {
        throw Problem(
          "\(takes.long) cannot be \(list.quoted)",
          advice: "Give all, or any of tokens, partial and follow-ups, with commas between.")
      }
      return named.reduce(all) { $0.union($1 ?? []) }
    }
  }
}
