/// Identifies a beacon, as in iBeacon.
public struct BeaconAddress: Hashable, Sendable {
  /// Identifies the beacon's owner: 16 bytes, in the order that a UUID is written.
  public let uuid: [UInt8]
  /// A group of beacons, such as a room.
  public let major: UInt16
  /// One beacon of the group. Two in one room take turns if one is odd and the other even.
  public let minor: UInt16

  /// - Throws: `argument` unless the UUID has 16 bytes.
  public init(uuid: [UInt8], major: UInt16, minor: UInt16) throws {
    guard uuid.count == 16 else {
      throw EWalletError(EW_ERROR_ARGUMENT, "a UUID has 16 bytes, not \(uuid.count)")
    }
    self.uuid = uuid
    self.major = major
    self.minor = minor
  }

  /// The 8 bytes that this beacon plays at a time.
  ///
  /// - Throws: `key` for a key of zeros.
  public func code(key: SecretKey, atUnixMilliseconds time: UInt64) throws -> [UInt8] {
    var (address, code) = (raw, ew_beacon_code())
    try checked(key.withPointer { ew_beacon_code_at(&address, $0, time, &code) })
    return Array(field: code)
  }

  /// Whether `code` is this beacon's code for the 30 s period that contains `time`, or for an
  /// adjacent one. That shows only that somebody heard it recently, because a code can be relayed.
  ///
  /// - Throws: `key` for a key of zeros.
  public func accepts(code: [UInt8], key: SecretKey, atUnixMilliseconds time: UInt64) throws -> Bool
  {
    guard code.count == MemoryLayout<ew_beacon_code>.size else { return false }
    var address = raw
    var code = code.withUnsafeBytes { $0.loadUnaligned(as: ew_beacon_code.self) }
    let result = key.withPointer { ew_beacon_verify(&address, &code, $0, time) }
    guard result != EW_ERROR_BEACON_CODE else { return false }
    try checked(result)
    return true
  }

  var raw: ew_beacon_address {
    var address = ew_beacon_address()
    withUnsafeMutableBytes(of: &address.uuid) { $0.copyBytes(from: uuid) }
    address.major = major
    address.minor = minor
    return address
  }
}
