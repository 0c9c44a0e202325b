import EWABI
import EWTypes

/// The sample rates that the core takes.
let coreRates = Int(EW_MIN_RATE)...Int(EW_MAX_RATE)
let defaultRate = 48000

/// Passes on a result of the C interface, or throws it if it is an error.
@discardableResult
func checked(_ result: Int32) throws -> Int32 {
  guard result >= EW_OK else { throw Problem(String(cString: ew_strerror(result))) }
  return result
}

/// Memory that the core may keep pointers into.
final class Storage {
  let bytes: UnsafeMutableRawPointer

  init(size: Int) { bytes = .allocate(byteCount: size, alignment: 8) }

  deinit { bytes.deallocate() }
}

/// One of the core's objects, with the memory that it lives in.
final class CoreObject {
  let handle: OpaquePointer
  private let memory: Storage

  init(
    size: Int,
    initialize: (UnsafeMutableRawPointer, inout OpaquePointer?) -> Int32
  ) throws {
    memory = Storage(size: size)
    var handle: OpaquePointer?
    let result = initialize(memory.bytes, &handle)
    guard let handle else { throw Problem(String(cString: ew_strerror(result))) }
    self.handle = handle
  }
}
