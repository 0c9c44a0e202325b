import EWBase
import EWModem

/// A tone reader with a tag, so that its receiver can be a C object.
protocol ResidentReader: ToneReader, Resident {}

extension ToneReceiver: Resident where Reader: ResidentReader {
  static var tag: UInt { Reader.tag }
}

/// The bodies of the functions that the DTMF receiver and the digits receiver have in common.
enum ToneObject<Reader: ResidentReader> {
  typealias Stored = Object<ToneReceiver<Reader>>

  static func size(_ rate: SampleRate, _ make: (inout Arena) -> Reader) -> Int {
    Stored.size { ToneReceiver(make(&$0), rate, in: &$0) }
  }

  static func create(
    in memory: UnsafeMutableRawPointer?, _ size: Int, _ rate: SampleRate,
    _ make: (inout Arena) -> Reader
  ) throws(Failure) -> OpaquePointer {
    let object = try Stored.create(in: memory, size) { ToneReceiver(make(&$0), rate, in: &$0) }
    object.state.pointee.tune()
    return object.handle
  }

  static func push(
    _ handle: OpaquePointer?, _ samples: UnsafePointer<Int16>?, _ count: Int,
    _ used: UnsafeMutablePointer<Int>?
  ) -> Int32 {
    result { () throws(Failure) in
      let used = try output(used, clearedTo: 0)
      let block = try buffer(UnsafeMutablePointer(mutating: samples), count)
      used.pointee = try Stored(handle).state.pointee.push(block)
    }
  }

  static func finish(_ handle: OpaquePointer?) -> Int32 {
    result { () throws(Failure) in try Stored(handle).state.pointee.finish() }
  }

  static func poll(_ handle: OpaquePointer?) throws(Failure) -> ToneEvent<Reader.Content>? {
    try Stored(handle).state.pointee.poll()
  }
}
