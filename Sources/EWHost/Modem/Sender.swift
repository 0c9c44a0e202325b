import EWABI
import EWTypes

/// A payload, and how it is to sound.
struct Transmission {
  let payload: [UInt8]
  let profile: Profile
  /// Percent of full scale.
  let volume: Int
}

/// The sound of one transmission, block by block.
final class Sender {
  /// Samples in the whole sound.
  let length: Int
  private let object: CoreObject

  init(_ transmission: Transmission, rate: Int) throws {
    try transmission.profile.checkFits(rate)
    let (profile, payload) = (transmission.profile.bit, transmission.payload)
    var size = 0
    try checked(ew_sender_size(profile, UInt32(rate), &size))
    object = try CoreObject(size: size) { ew_sender_init($0, size, profile, UInt32(rate), &$1) }
    try checked(ew_sender_set_volume(object.handle, UInt32(transmission.volume)))
    try checked(ew_sender_start(object.handle, profile, payload, payload.count))
    var remaining = 0
    try checked(ew_sender_remaining(object.handle, &remaining))
    length = remaining
  }

  /// The next samples, or nil once the sound is over.
  func nextBlock() throws -> [Int16]? {
    let capacity = 2048
    let block = try [Int16](unsafeUninitializedCapacity: capacity) { buffer, count in
      try checked(ew_sender_pull(object.handle, buffer.baseAddress, capacity, &count))
    }
    return block.isEmpty ? nil : block
  }
}
