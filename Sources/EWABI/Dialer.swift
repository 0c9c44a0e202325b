// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWModem
import EWTypes

/// `ew_dialer *` in C.
public typealias DialerHandle = OpaquePointer

extension Dialer: Resident {
  static var tag: UInt { 0x4557_444C }
}

/// Sets `*size` to the bytes of memory that a dialer needs at a sample rate.
///
/// Errors: EW_ERROR_RATE.
@_cdecl("ew_dialer_size")
public func ew_dialer_size(_ rate: UInt32, _ size: UnsafeMutablePointer<Int>?) -> Int32 {
  result { () throws(Failure) in
    let size = try output(size, clearedTo: 0)
    let rate = try SampleRate(rate)
    size.pointee = Object<Dialer>.size { Dialer(rate, in: &$0) }
  }
}

/// Sets up a dialer in `memory` and sets `*dialer` to it. Calling it again on the same memory
/// drops whatever was being played.
///
/// Errors: EW_ERROR_MEMORY, EW_ERROR_RATE.
@_cdecl("ew_dialer_init")
public func ew_dialer_init(
  _ memory: UnsafeMutableRawPointer?, _ size: Int, _ rate: UInt32,
  _ dialer: UnsafeMutablePointer<DialerHandle?>?
) -> Int32 {
  result { () throws(Failure) in
    let dialer = try output(dialer, clearedTo: nil)
    let rate = try SampleRate(rate)
    dialer.pointee = try Object<Dialer>.create(in: memory, size) { Dialer(rate, in: &$0) }.handle
  }
}

/// As ew_sender_set_volume().
@_cdecl("ew_dialer_set_volume")
public func ew_dialer_set_volume(_ dialer: DialerHandle?, _ percent: UInt32) -> Int32 {
  result { () throws(Failure) in try Object<Dialer>(dialer).state.pointee.setVolume(percent) }
}

/// Begins 1 to EW_MAX_DIALED telephone keys: 0 to 9, *, #, and A to D in either case. The text is
/// UTF-8, in any script's digits. White space, dots, slashes, dashes and round or square brackets
/// are skipped. Each key is a tone and then a pause, both from 40 to 10000 ms; EW_DTMF_DEFAULT_MS
/// suits both. A comma is 2 s of silence, and counts towards the limit. The keys are copied.
///
/// Errors: EW_ERROR_BUSY, EW_ERROR_ARGUMENT, EW_ERROR_NOT_A_KEY, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
@_cdecl("ew_dialer_start_dtmf")
public func ew_dialer_start_dtmf(
  _ dialer: DialerHandle?, _ keys: UnsafePointer<CChar>?, _ length: Int, _ toneMs: UInt32,
  _ pauseMs: UInt32
) -> Int32 {
  result { () throws(Failure) in
    try Object<Dialer>(dialer).state.pointee.start(
      keys: bytes(keys, length), tone: toneMs, pause: pauseMs)
  }
}

/// Begins a message of digit tones: 1 to EW_MAX_DIALED digits, in any script, and commas. White
/// space, dashes and round or square brackets are skipped. `flags` is 0 or EW_DIGITS_NO_CRC. The
/// text is copied.
///
/// Errors: EW_ERROR_BUSY, EW_ERROR_ARGUMENT, EW_ERROR_BAND below EW_DIGITS_MIN_RATE,
/// EW_ERROR_NOT_A_DIGIT, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
@_cdecl("ew_dialer_start_digits")
public func ew_dialer_start_digits(
  _ dialer: DialerHandle?, _ text: UnsafePointer<CChar>?, _ length: Int, _ flags: UInt32
) -> Int32 {
  result { () throws(Failure) in
    try Object<Dialer>(dialer).state.pointee.start(
      digits: bytes(text, length), withCheck: wantsCheck(flags))
  }
}

/// As ew_sender_pull(). May run in an interrupt.
@_cdecl("ew_dialer_pull")
public func ew_dialer_pull(
  _ dialer: DialerHandle?, _ samples: UnsafeMutablePointer<Int16>?, _ capacity: Int,
  _ count: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (count, block) = (try output(count, clearedTo: 0), try buffer(samples, capacity))
    count.pointee = try Object<Dialer>(dialer).state.pointee.pull(into: block)
    block.dropFirst(count.pointee).fill(with: 0)
  }
}

/// Sets `*count` to the number of samples that are still to be pulled.
@_cdecl("ew_dialer_remaining")
public func ew_dialer_remaining(_ dialer: DialerHandle?, _ count: UnsafeMutablePointer<Int>?)
  -> Int32
{
  result { () throws(Failure) in
    let count = try output(count, clearedTo: 0)
    count.pointee = try Object<Dialer>(dialer).state.pointee.remaining
  }
}
