// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// `ew_receiver *` in C.
public typealias ReceiverHandle = OpaquePointer

/// Sets `*size` to the bytes of memory that a receiver needs for a set of profiles at a sample
/// rate. Fewer profiles take less memory and less time. The set may hold EW_LISTEN_ options too.
///
/// Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND.
@_cdecl("ew_receiver_size")
public func ew_receiver_size(
  _ profiles: UInt32, _ rate: UInt32, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  Object<Receiver>.measure(profiles, rate, into: size)
}

/// Sets up a receiver in `memory`, listening for all of `profiles`, and sets `*receiver` to it.
///
/// Errors: EW_ERROR_MEMORY, and those of ew_receiver_size().
@_cdecl("ew_receiver_init")
public func ew_receiver_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
  _ receiver: UnsafeMutablePointer<ReceiverHandle?>?
) -> Int32 {
  Object<Receiver>.initialize(memory, size, profiles, rate, into: receiver)
}

/// Lends the receiver a buffer in which to reassemble long messages. It must hold the longest
/// message that you expect, and needs no alignment. Short messages never use it.
///
/// Leave the buffer alone until you lend another or stop using the receiver. Each call drops the
/// parts heard so far, and a `capacity` of 0 takes the buffer back. Without a buffer, every long
/// message gives EW_EVENT_TOO_LONG.
@_cdecl("ew_receiver_set_buffer")
public func ew_receiver_set_buffer(
  _ receiver: ReceiverHandle?, _ buffer: UnsafeMutableRawPointer?, _ capacity: Int
) -> Int32 {
  result { () throws(Failure) in
    try Object<Receiver>(receiver).state.pointee.setBuffer(bytes(buffer, capacity))
  }
}

/// Gives the receiver a block of any size, and sets `*used` to how many samples it took.
///
/// It stops early as soon as a frame has ended, so that no event is ever lost: poll until
/// EW_EVENT_NONE, then push the rest. The events are the same whatever the sizes of the blocks.
/// May run in an interrupt.
@_cdecl("ew_receiver_push")
public func ew_receiver_push(
  _ receiver: ReceiverHandle?, _ samples: UnsafePointer<Int16>?, _ count: Int,
  _ used: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let used = try output(used, clearedTo: 0)
    let samples = try buffer(UnsafeMutablePointer(mutating: samples), count)
    used.pointee = try Object<Receiver>(receiver).state.pointee.push(samples)
  }
}

/// Says that the recording is over. Polling then gives the events for frames at its very end,
/// which would otherwise wait for a few more samples. After EW_EVENT_NONE the receiver takes
/// samples again, and positions go on counting.
@_cdecl("ew_receiver_finish")
public func ew_receiver_finish(_ receiver: ReceiverHandle?) -> Int32 {
  result { () throws(Failure) in try Object<Receiver>(receiver).state.pointee.finish() }
}

/// Takes the next event. Returns its EW_EVENT_ kind, or an error. Unless that is EW_EVENT_NONE or
/// an error, it fills in `*reception`.
///
/// Keep it out of interrupts. The call that completes a long message also repairs and checks it,
/// which takes time in proportion to its length times the number of parts that were lost.
@_cdecl("ew_receiver_poll")
public func ew_receiver_poll(
  _ receiver: ReceiverHandle?, _ reception: UnsafeMutablePointer<ew_reception>?
) -> Int32 {
  value { () throws(Failure) in
    let out = try GrownStruct(reception)
    guard let event = try Object<Receiver>(receiver).state.pointee.poll() else {
      return EW_EVENT_NONE
    }
    out.pointee = ew_reception(event)
    return event.kind.rawValue
  }
}

/// Fills in `*status`. Use it for a level meter, or to tell the user why no message arrives.
@_cdecl("ew_receiver_status")
public func ew_receiver_status(
  _ receiver: ReceiverHandle?, _ status: UnsafeMutablePointer<ew_input_status>?
) -> Int32 {
  result { () throws(Failure) in
    let status = try sizedStruct(status)
    try status.pointee.describe(Object<Receiver>(receiver).state.pointee)
  }
}

extension ew_reception {
  fileprivate init(_ event: Event) {
    self.init()
    profile = event.profileBit
    start = UInt64(bitPattern: event.start)
    end = UInt64(bitPattern: event.end)
    payload = event.kind == .message ? UnsafePointer(event.payload.base) : nil
    length = UInt32(event.length)
    level_db = event.quality.levelDB
    snr_db = event.quality.snrDB
    id = event.id
    parts = UInt32(event.parts)
    parts_needed = UInt32(event.partsNeeded)
    rate_error_ppm = event.quality.rateErrorPPM.wide
  }
}

extension ew_input_status {
  mutating func describe(_ receiver: borrowing Receiver) {
    trouble = receiver.trouble.rawValue
    level_db = receiver.meter.levelDB
    clipping = receiver.meter.isClipping ? 1 : 0
    receiving = receiver.arriving.bits | receiver.arrivingBulk
  }
}
