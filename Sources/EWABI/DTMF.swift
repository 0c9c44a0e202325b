// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// `ew_dtmf_receiver *` in C.
public typealias DtmfReceiverHandle = OpaquePointer

extension KeyReader: ResidentReader {
  static var tag: UInt { 0x4557_4B59 }
}

/// Sets `*size` to the bytes of memory that a DTMF receiver needs at a sample rate.
///
/// Errors: EW_ERROR_RATE.
@_cdecl("ew_dtmf_receiver_size")
public func ew_dtmf_receiver_size(_ rate: UInt32, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let size = try output(size, clearedTo: 0)
    size.pointee = ToneObject.size(try SampleRate(rate)) { _ in KeyReader() }
  }
}

/// Sets up a DTMF receiver in `memory` and sets `*receiver` to it.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_RATE.
@_cdecl("ew_dtmf_receiver_init")
public func ew_dtmf_receiver_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ rate: UInt32,
  _ receiver: UnsafeMutablePointer<DtmfReceiverHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let receiver = try output(receiver, clearedTo: nil)
    receiver.pointee = try ToneObject.create(in: memory, size, SampleRate(rate)) { _ in
      KeyReader()
    }
  }
}

/// As ew_receiver_push(). May run in an interrupt.
@_cdecl("ew_dtmf_receiver_push")
public func ew_dtmf_receiver_push(
  _ receiver: DtmfReceiverHandle?, _ samples: UnsafePointer<Int16>?, _ count: Int,
  _ used: UnsafeMutablePointer<Int>?
) -> Int32 {
  ToneObject<KeyReader>.push(receiver, samples, count, used)
}

/// As ew_receiver_finish(). A key that is still down is released.
@_cdecl("ew_dtmf_receiver_finish")
public func ew_dtmf_receiver_finish(_ receiver: DtmfReceiverHandle?) -> Int32 {
  ToneObject<KeyReader>.finish(receiver)
}

/// Takes the next event. Returns EW_EVENT_NONE, an error, or else EW_DTMF_PRESSED or
/// EW_DTMF_RELEASED and fills in `*key`. Each press is released before the next.
@_cdecl("ew_dtmf_receiver_poll")
public func ew_dtmf_receiver_poll(
  _ receiver: DtmfReceiverHandle?, _ key: UnsafeMutablePointer<ew_dtmf_key>?
) -> Int32 {
  value { () throws(Failure) in
    let out = try sizedStruct(key)
    guard let event = try ToneObject<KeyReader>.poll(receiver) else { return EW_EVENT_NONE }
    out.pointee.key = UInt32(event.content.key)
    out.pointee.start = UInt64(bitPattern: event.start)
    out.pointee.end = UInt64(bitPattern: event.end)
    return event.content.isDown ? EW_DTMF_PRESSED : EW_DTMF_RELEASED
  }
}
