// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// `ew_digits_receiver *` in C.
public typealias DigitsReceiverHandle = OpaquePointer

extension DigitReader: ResidentReader {
  static var tag: UInt { 0x4557_4447 }
}

func wantsCheck(_ flags: UInt32) throws(Failure) -> Bool {
  guard flags & ~EW_DIGITS_NO_CRC == 0 else { throw .argument }
  return flags == 0
}

private func digitsRate(_ hertz: UInt32) throws(Failure) -> SampleRate {
  let rate = try SampleRate(hertz)
  guard rate.hertz >= DigitCode.lowestRate else { throw .band }
  return rate
}

/// Sets `*size` to the bytes of memory that a receiver of digit tones needs at a sample rate.
/// `flags` is 0 or EW_DIGITS_NO_CRC.
///
/// Errors: EW_ERROR_ARGUMENT, EW_ERROR_RATE, EW_ERROR_BAND below EW_DIGITS_MIN_RATE.
@_cdecl("ew_digits_receiver_size")
public func ew_digits_receiver_size(
  _ flags: UInt32, _ rate: UInt32, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (size, check) = (try output(size, clearedTo: 0), try wantsCheck(flags))
    size.pointee = ToneObject.size(try digitsRate(rate)) { DigitReader(withCheck: check, in: &$0) }
  }
}

/// Sets up a receiver of digit tones in `memory` and sets `*receiver` to it.
///
/// Errors: EW_ERROR_MEMORY, and those of ew_digits_receiver_size().
@_cdecl("ew_digits_receiver_init")
public func ew_digits_receiver_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ flags: UInt32, _ rate: UInt32,
  _ receiver: UnsafeMutablePointer<DigitsReceiverHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let (receiver, check) = (try output(receiver, clearedTo: nil), try wantsCheck(flags))
    receiver.pointee = try ToneObject.create(in: memory, size, digitsRate(rate)) {
      DigitReader(withCheck: check, in: &$0)
    }
  }
}

/// As ew_receiver_push(). May run in an interrupt.
@_cdecl("ew_digits_receiver_push")
public func ew_digits_receiver_push(
  _ receiver: DigitsReceiverHandle?, _ samples: UnsafePointer<Int16>?, _ count: Int,
  _ used: UnsafeMutablePointer<Int>?
) -> Int32 {
  ToneObject<DigitReader>.push(receiver, samples, count, used)
}

/// As ew_receiver_finish(). A message that has not ended is reported as damaged.
@_cdecl("ew_digits_receiver_finish")
public func ew_digits_receiver_finish(_ receiver: DigitsReceiverHandle?) -> Int32 {
  ToneObject<DigitReader>.finish(receiver)
}

/// Takes the next event. Returns EW_EVENT_NONE, an error, or else EW_EVENT_MESSAGE or
/// EW_EVENT_DAMAGED and fills in `*message`.
@_cdecl("ew_digits_receiver_poll")
public func ew_digits_receiver_poll(
  _ receiver: DigitsReceiverHandle?, _ message: UnsafeMutablePointer<ew_digits_message>?
) -> Int32 {
  value { () throws(Failure) in
    let out = try sizedStruct(message)
    guard let event = try ToneObject<DigitReader>.poll(receiver) else { return EW_EVENT_NONE }
    out.pointee.start = UInt64(bitPattern: event.start)
    out.pointee.end = UInt64(bitPattern: event.end)
    switch event.content {
    case .success(let text):
      out.pointee.text = UnsafeRawPointer(text.base).assumingMemoryBound(to: CChar.self)
      (out.pointee.length, out.pointee.trouble) = (text.count, EW_OK)
      return EW_EVENT_MESSAGE
    case .failure(let failure):
      (out.pointee.text, out.pointee.length, out.pointee.trouble) = (nil, 0, failure.rawValue)
      return EW_EVENT_DAMAGED
    }
  }
}
