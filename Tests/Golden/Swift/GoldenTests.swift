// The golden vectors on SwiftPM's build. Tests/Golden runs them on the Embedded one.
import EWABI
import EWTypes
import Foundation
import Testing

private let vectors = URL(filePath: #filePath).appending(path: "../../vectors").standardized

/// A line of one of the tables, by column name.
struct Vector: CustomTestStringConvertible {
  let fields: [String: String]

  static func all(in table: String) throws -> [Vector] {
    let lines = try String(contentsOf: vectors.appending(path: table), encoding: .utf8)
      .split(separator: "\n").map { $0.split(separator: "\t").map(String.init) }
    return lines.dropFirst().map {
      Vector(fields: Dictionary(uniqueKeysWithValues: zip(lines[0], $0)))
    }
  }

  subscript(column: String) -> String { fields[column]! }
  var testDescription: String { "\(self["profile"]), \(rate) Hz, \(payload.count) bytes" }
  var rate: UInt32 { UInt32(self["rate"])! }

  var payload: [UInt8] { bytes("payload") }

  func bytes(_ column: String) -> [UInt8] {
    let digits = self[column].map { UInt8($0.hexDigitValue!) }
    return stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
  }

  func profile() throws -> UInt32 {
    var info = ew_profile_info()
    info.size = UInt32(MemoryLayout.size(ofValue: info))
    var index: UInt32 = 0
    repeat {
      try #require(ew_bulk_profile_at(index, &info) == EW_OK)
      index += 1
    } while String(cString: info.name) != self["profile"]
    return info.profile
  }

  func samples() throws -> [Int16] {
    let waveHeaderSize = 44
    return try Data(contentsOf: vectors.appending(path: self["file"])).dropFirst(waveHeaderSize)
      .withUnsafeBytes { Array($0.bindMemory(to: Int16.self)) }
  }
}

private func crc32(_ samples: [Int16]) -> UInt32 {
  ~samples.reduce(~0 as UInt32) { crc, sample in
    (0..<16).reduce(crc ^ UInt32(UInt16(bitPattern: sample))) { crc, _ in
      crc >> 1 ^ (crc & 1) * 0xEDB8_8320
    }
  }
}

@Test(arguments: try Vector.all(in: "sounds.tsv"))
func soundIsExact(vector: Vector) throws {
  let size = 2 * Int(EW_SENDER_MAX_SIZE)  // enough for a bulk profile too
  let memory = UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 8)
  defer { memory.deallocate() }
  let profile = try vector.profile()
  var sender: SenderHandle?
  try #require(ew_bulk_sender_init(memory, size, profile, vector.rate, &sender) == EW_OK)
  try #require(ew_sender_set_volume(sender, UInt32(vector["volume"])!) == EW_OK)
  // The sender borrows a long message until it has been pulled.
  let payload = UnsafeMutableRawBufferPointer.allocate(
    byteCount: vector.payload.count, alignment: 1)
  defer { payload.deallocate() }
  payload.copyBytes(from: vector.payload)
  try #require(ew_sender_start(sender, profile, payload.baseAddress, payload.count) == EW_OK)

  var count = 0
  try #require(ew_sender_remaining(sender, &count) == EW_OK)
  var samples = [Int16](repeating: 0, count: count)
  let result = ew_sender_pull(sender, &samples, samples.count, &count)
  #expect(result == EW_OK)
  #expect(count == Int(vector["count"]))
  let checksum = crc32(samples)
  #expect(checksum == UInt32(vector["crc32"], radix: 16))
}

@Test(arguments: try Vector.all(in: "recordings.tsv"))
func recordingIsReceivedExactly(vector: Vector) throws {
  let size = 2 * Int(EW_RECEIVER_MAX_SIZE)  // enough for a bulk profile too
  let memory = UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 8)
  defer { memory.deallocate() }
  let (profile, samples) = (try vector.profile(), try vector.samples())
  var receiver: ReceiverHandle?
  var used = 0
  try #require(ew_bulk_receiver_init(memory, size, profile, vector.rate, &receiver) == EW_OK)
  let result = ew_receiver_push(receiver, samples, samples.count, &used)
  try #require(result == EW_OK)
  if used == samples.count { try #require(ew_receiver_finish(receiver) == EW_OK) }

  var heard = ew_reception()
  heard.size = UInt32(MemoryLayout.size(ofValue: heard))
  try #require(ew_receiver_poll(receiver, &heard) == EW_EVENT_MESSAGE)
  let payload = Array(UnsafeBufferPointer(start: heard.payload, count: Int(heard.length)))
  #expect(payload == vector.payload)
  #expect(heard.start == UInt64(vector["start"]))
  #expect(heard.end == UInt64(vector["end"]))
  #expect(heard.level_db == Int32(vector["level_db"]))
  #expect(heard.snr_db == Int32(vector["snr_db"]))
}

@Test(arguments: try Vector.all(in: "beacons.tsv"))
func beaconIsExact(vector: Vector) throws {
  let size = Int(EW_BEACON_MAX_SIZE)
  let memory = UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 8)
  defer { memory.deallocate() }
  var key = vector.bytes("key").withUnsafeBytes { $0.loadUnaligned(as: ew_key.self) }
  var address = ew_beacon_address()
  withUnsafeMutableBytes(of: &address.uuid) { $0.copyBytes(from: vector.bytes("uuid")) }
  (address.major, address.minor) = (UInt16(vector["major"])!, UInt16(vector["minor"])!)
  let now = UInt64(vector["unix_ms"])!

  var code = ew_beacon_code()
  try #require(ew_beacon_code_at(&address, &key, now, &code) == EW_OK)
  #expect(withUnsafeBytes(of: code) { Array($0) } == vector.bytes("code"))
  try #require(ew_beacon_verify(&address, &code, &key, now) == EW_OK)

  var beacon: BeaconHandle?
  try #require(ew_beacon_init(memory, size, &address, &key, vector.rate, &beacon) == EW_OK)
  var (samples, count) = ([Int16](), 0)
  var block = [Int16](repeating: 0, count: Int(vector.rate) / 100)
  for elapsed in stride(from: 0 as UInt64, to: 6000, by: 10) {
    try #require(ew_beacon_poll(beacon, now + elapsed) == EW_OK)
    let result = ew_beacon_pull(beacon, &block, block.count, &count)
    try #require(result == EW_OK)
    samples += block
  }
  let checksum = crc32(samples)
  #expect(checksum == UInt32(vector["crc32"], radix: 16))
}
