// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// Turns a payload of 1 to EW_MAX_PAYLOAD bytes into sound, at EW_DEFAULT_VOLUME and
/// EW_DEFAULT_REDUNDANCY.
///
/// `memory` is only used during the call; EW_SENDER_MAX_SIZE bytes are enough. `*count` is set to
/// the number of samples in the sound, also when they do not fit: pass a `capacity` of 0 to ask.
///
/// Errors: EW_ERROR_CAPACITY, and those of ew_sender_init() and ew_sender_start().
@_cdecl("ew_encode")
public func ew_encode(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profile: UInt32, _ rate: UInt32,
  _ payload: UnsafeRawPointer?, _ length: Int,
  _ samples: UnsafeMutablePointer<Int16>?, _ capacity: Int, _ count: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    let samples = try buffer(samples, capacity)
    let only = try Profile(bit: profile)
    let sender = try Object<Sender>.create(in: memory, size, profile, rate)
    try sender.state.pointee.start(bytes(payload, length), on: only)
    count.pointee = sender.state.pointee.remaining
    guard count.pointee <= samples.count else { throw .capacity }
    _ = sender.state.pointee.pull(into: samples)
  }
}

/// Finds the first message in a recording, on any profile of EW_EVERY_PROFILE that fits the rate.
///
/// `memory` is only used during the call; EW_RECEIVER_MAX_SIZE bytes are enough. `*length` is set
/// to the number of bytes in the message, also when they do not fit. For further messages, and for
/// profile, position, level and SNR, use a receiver. A long message is reassembled in `payload`,
/// and the parts of one that is not delivered are zeroed again.
///
/// Errors: EW_ERROR_SILENCE, EW_ERROR_CLIPPING, EW_ERROR_DAMAGED, EW_ERROR_INCOMPLETE or
/// EW_ERROR_NO_FRAME when there is no message, EW_ERROR_CAPACITY, and those of ew_receiver_init().
@_cdecl("ew_decode")
public func ew_decode(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ rate: UInt32,
  _ samples: UnsafePointer<Int16>?, _ count: Int,
  _ payload: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let length = try output(length, clearedTo: 0)
    let samples = try buffer(UnsafeMutablePointer(mutating: samples), count)
    let payload = try bytes(payload, capacity)
    let receiver = try Object<Receiver>.create(in: memory, size, EW_EVERY_PROFILE, rate)
    try receiver.state.pointee.firstMessage(in: samples, into: payload, length: &length.pointee)
  }
}
