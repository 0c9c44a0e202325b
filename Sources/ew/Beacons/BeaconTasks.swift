extension Command {
  static let beacon = Command(
    name: "beacon", summary: "Play inaudible beacons, and verify that one was heard",
    details: """
      A beacon repeats its address, and a code that changes every 30 seconds. Anyone
      can listen. Playing and verifying need its key, which is kept in a vault.
      """,
    examples: [
      Example("ew beacon add door", "with a new address and key"),
      Example("ew beacon play door", "until Ctrl-C"),
      Example("ew beacon listen", "on another machine"),
    ],
    subcommands: BeaconTasks.commands + [.playBeacon, .listenForBeacons, .verifyBeacon]
      + VaultTasks.commands(.beacon))
}

/// Adding, listing and removing beacons, and handing over their keys.
enum BeaconTasks {
  static let name = Operand(name: "NAME")
  private static let uuid = Option(
    name: "uuid", value: "UUID", help: "whose beacon it is (default: a new random one)")
  private static let major = Option(
    name: "major", value: "N", help: "0 to 65535, such as the room (default: 0)")
  private static let minor = Option(
    name: "minor", value: "N", help: "0 to 65535, such as the beacon in that room (default: 0)")
  private static let readKey = Option(
    name: "read-key", help: "take its key from standard input, or ask for it")
  private static let newKey = Option(
    name: "new-key", help: "make a random key, and read none from standard input")

  static let commands: [Command] = [
    .task(
      .beacon, "add", summary: "Add a beacon",
      details: """
        Give its ADDRESS whole, as UUID:MAJOR:MINOR, or in parts, or not at all. Two
        beacons in one room take turns if one minor is odd and the other even.
        The key is new, or with --read-key it is the 64 hexadecimal digits that you
        give. With a whole ADDRESS, or with piped input, you must say which.
        If the password is on standard input too, the key follows it.
        """,
      operands: [name, Operand(name: "ADDRESS", isRequired: false)],
      options: [uuid, major, minor, readKey, newKey],
      examples: [
        Example("ew beacon add door --major 12 --minor 1", "the first one makes the vault"),
        Example("ew beacon add door ADDRESS --read-key", "one that plays elsewhere"),
      ], run: add),
    .task(
      .beacon, "list", summary: "List the beacons",
      examples: [Example("ew beacon list", "with their addresses")], run: list),
    .task(
      .beacon, "remove", summary: "Remove a beacon, and erase its key", operands: [name],
      options: [.yes], examples: [Example("ew beacon remove door", "asks first")], run: remove),
    .task(
      .beacon, "key", summary: "Write a beacon's secret key to a pipe",
      details: "Whoever has it can make that beacon's codes. A terminal or a file is refused.",
      operands: [name],
      examples: [
        Example(
          "ew beacon key door | ew beacon add door ADDRESS --read-key --data DIR", "copy it")
      ], run: printKey),
  ]

  private static func add(_ session: VaultSession) throws {
    let name = try session.arguments.operands[0].tidied()
    guard !name.isEmpty else { throw Problem("a name cannot be empty") }
    try checkIsShortName(name)
    let address = try chosenAddress(session.arguments)
    let key = try readsKey(session.arguments) ? givenKey(session) : .random()
    let beacon = BeaconRow(name: name, address: address, key: key)
    try session.vault(creating: true).add(beacon: beacon)
    try report(beacon, in: session, address.text)
  }

  private static func chosenAddress(_ arguments: Arguments) throws -> BeaconAddress {
    if let whole = arguments.operands.dropFirst().first {
      let address = try BeaconAddress(typed: whole.tidied())
      guard let part = [uuid, major, minor].first(where: arguments.has) else { return address }
      throw Problem("ADDRESS and \(part.long) cannot be used together")
    }
    func number(_ option: Option) throws -> UInt16 {
      UInt16(try arguments.integer(option, in: 0...65535, expected: "0 to 65535") ?? 0)
    }
    let given = try arguments[uuid].map { word in
      if let found = BeaconAddress.uuid(typed: try word.tidied()) { return found }
      throw Problem(
        "that is not a UUID",
        advice: "Give 32 hexadecimal digits, such as 7d1e6c52-0b7a-4c58-9f43-5a1c2e8b6d90.")
    }
    return try BeaconAddress(
      uuid: given ?? BeaconAddress.randomUUID(), major: number(major), minor: number(minor))
  }

  /// Decides whether to read a key or make one, and throws if the user may have meant either. A new
  /// key made by mistake would show only later, as codes that never verify. Peeking at a pipe
  /// cannot settle it, since the writer may be slow or may never finish.
  private static func readsKey(_ arguments: Arguments) throws -> Bool {
    let (reads, makes) = (arguments.has(readKey), arguments.has(newKey))
    try arguments.refuse(readKey, with: newKey)
    let isFed = File.standardInput.isPipe || File.standardInput.size != nil
    guard !reads, !makes, isFed || arguments.operands.count > 1 else { return reads }
    throw Problem(
      isFed ? "standard input may hold a key" : "a beacon with that address may have a key already",
      advice: "Give --read-key to use that key, or --new-key to make one.")
  }

  /// Reads the key before asking for the password where possible. The program that writes the key
  /// may be asking for its own password on the same terminal.
  private static func givenKey(_ session: VaultSession) throws -> SecretKey {
    if session.isPasswordOnStandardInput { _ = try session.vault(creating: true) }
    let piped = File.standardInput.isTerminal ? nil : Word(try NoteInput.utf8(in: .standardInput))
    let question = "Key (64 hexadecimal digits):"
    return try session.value(piped, or: question, missing: "the key", isHidden: true) { text in
      guard let bytes = unhex(text), bytes.count == 32 else {
        throw Problem(
          text.isEmpty ? "no key was given" : "that is not a key",
          advice: "Give 64 hexadecimal digits, as 'ew beacon key' writes them.")
      }
      guard bytes.contains(where: { $0 != 0 }) else { throw Problem("a key cannot be all zeros") }
      return try SecretKey(Secret(bytes))
    }
  }

  private static func list(_ session: VaultSession) throws {
    let all = try session.vault().all(BeaconRow.self).map(\.value)
    if session.isJSON {
      for beacon in all { try report(beacon, in: session, "") }
    } else if all.isEmpty {
      Problem("there are no beacons", advice: "Add one with 'ew beacon add NAME'.").tell()
    } else {
      try Console.output(table(all.map { [$0.name, $0.address.text] }))
    }
  }

  private static func remove(_ session: VaultSession) throws {
    let beacon = try session.vault().beacon(session.arguments.operands[0])
    let name = beacon.value.name
    try session.confirm(
      "Remove \(name)? Its codes can then no longer be verified here.", else: "the beacon was kept")
    try session.vault().delete(BeaconRow.self, id: beacon.id)
    try session.report(["removed": .text(name)], "Removed \(name).")
  }

  private static func printKey(_ session: VaultSession) throws {
    guard File.standardOutput.isPipe else {
      throw Problem(
        "a key is written only to a pipe, so that no screen or file keeps it",
        advice: "Pipe it to the program that needs it, such as 'ew beacon add --read-key'.")
    }
    let key = hex(
      try session.vault().beacon(session.arguments.operands[0]).value.key.secret.revealed())
    try session.report(["key": .text(key)], key)
  }

  private static func report(_ beacon: BeaconRow, in session: VaultSession, _ text: String) throws {
    let fields: [JSON.Field] = [("name", .text(beacon.name))] + beacon.address.json
    try Console.output(session.isJSON ? JSON.line(fields: fields) : text + "\n")
  }
}
