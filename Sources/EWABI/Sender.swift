// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// `ew_sender *` in C.
public typealias SenderHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a sender needs for a set of profiles at a sample rate.
///
/// Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND.
@_cdecl("ew_sender_size")
public func ew_sender_size(
  _ profiles: UInt32, _ rate: UInt32, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  Object<Sender>.measure(profiles, rate, into: size)
}

/// Sets up a sender in `memory`, able to send on any of `profiles`, and sets `*sender` to it.
/// Calling it again on the same memory drops whatever was being sent.
///
/// Errors: EW_ERROR_MEMORY, and those of ew_sender_size().
@_cdecl("ew_sender_init")
public func ew_sender_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ sender: UnsafeMutablePointer<SenderHandle?>?
) -> Int32 {
  Object<Sender>.initialize(memory, size, profiles, rate, into: sender)
}

/// Sets the peak level of later messages, from 1 to 100 percent of full scale. It starts at
/// EW_DEFAULT_VOLUME.
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_sender_set_volume")
public func ew_sender_set_volume(_ sender: SenderHandle?, _ percent: UInt32) -> Int32 {
  result { () throws(Failure) in try Object<Sender>(sender).state.pointee.setVolume(percent) }
}

/// Sets the share of a long message's frames that may be lost, from 0 to EW_MAX_REDUNDANCY percent.
/// The sender adds spare frames, any of which can replace any lost one. The setting starts at
/// EW_DEFAULT_REDUNDANCY, and applies to later messages.
///
/// Errors: EW_ERROR_ARGUMENT.
@_cdecl("ew_sender_set_redundancy")
public func ew_sender_set_redundancy(_ sender: SenderHandle?, _ percent: UInt32) -> Int32 {
  result { () throws(Failure) in try Object<Sender>(sender).state.pointee.setRedundancy(percent) }
}

/// Begins a message of 1 to EW_MAX_PAYLOAD bytes on one profile.
///
/// Up to EW_MAX_SHORT_PAYLOAD bytes are copied, and sent as one frame. More make a long message,
/// whose payload is borrowed: keep it unchanged until it has been pulled to its end.
///
/// Errors: EW_ERROR_BUSY until the last message has been pulled to its end, EW_ERROR_PROFILE,
/// EW_ERROR_BAND, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
@_cdecl("ew_sender_start")
public func ew_sender_start(
  _ sender: SenderHandle?, _ profile: UInt32, _ payload: UnsafeRawPointer?, _ length: Int
) -> Int32 {
  result { () throws(Failure) in
    try Object<Sender>(sender).state.pointee.start(bytes(payload, length), onBit: profile)
  }
}

/// Fills all `capacity` samples: first with the message's next ones, then with silence. `*count`
/// is set to how many belong to the message, so it is 0 once the message is over. The sound is
/// the same whatever the sizes of the blocks. May run in an interrupt.
@_cdecl("ew_sender_pull")
public func ew_sender_pull(
  _ sender: SenderHandle?, _ samples: UnsafeMutablePointer<Int16>?, _ capacity: Int,
  _ count: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    let samples = try buffer(samples, capacity)
    count.pointee = try Object<Sender>(sender).state.pointee.pull(into: samples)
    samples.dropFirst(count.pointee).fill(with: 0)
  }
}

/// Sets `*count` to the number of the message's samples that are still to be pulled.
@_cdecl("ew_sender_remaining")
public func ew_sender_remaining(_ sender: SenderHandle?, _ count: UnsafeMutablePointer<Int>?)
  -> Int32
{
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    count.pointee = try Object<Sender>(sender).state.pointee.remaining
  }
}
