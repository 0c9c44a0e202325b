/// A beacon that this machine can play or verify.
struct BeaconRow: Row {
  static let table = Table.beacons

  let name: String
  let address: BeaconAddress
  let key: SecretKey

  var fields: Fields {
    Fields().with("name", name).with("uuid", address.uuid).with("major", address.major)
      .with("minor", address.minor).with("key", key)
  }

  func isNamed(_ text: String) -> Bool { name.lowercased() == text.lowercased() }
}

extension BeaconRow {
  init(_ fields: Fields) throws {
    let uuid = try fields.bytes("uuid")
    guard uuid.count == 16 else { throw Fields.Unreadable() }
    let address = try BeaconAddress(
      uuid: uuid, major: fields.number("major"), minor: fields.number("minor"))
    try self.init(name: fields.text("name"), address: address, key: fields.key("key"))
  }
}

extension VaultStore {
  /// Finds a beacon by its name, ignoring case.
  func beacon(_ word: Word) throws -> Stored<BeaconRow> {
    let (name, all) = try (word.tidied(), all(BeaconRow.self))
    guard let found = all.first(where: { $0.value.isNamed(name) }) else {
      let hint = suggestion(for: name, among: all.map { $0.value.name.lowercased() })
      throw Problem("there is no beacon '\(name)'", advice: hint + "See 'ew beacon list'.")
    }
    return found
  }

  /// Refuses a name or an address that is taken.
  func add(beacon new: BeaconRow) throws {
    try transaction {
      for old in try all(BeaconRow.self).map(\.value) {
        guard !old.isNamed(new.name) else {
          throw Problem("there is already a beacon '\(old.name)'", advice: "Choose another name.")
        }
        guard old.address != new.address else {
          throw Problem(
            "the beacon '\(old.name)' already has that address",
            advice: "Choose another minor, or remove that beacon first.")
        }
      }
      try add(new)
    }
  }
}
