import CSndfile
import Glibc

/// Bytes that libsndfile reads or writes through callbacks. It must outlive the handle.
class VirtualFile {
  /// The first error, which a C callback cannot throw.
  private(set) var failure: (any Error)?

  var length: Int { .max / 2 }
  var position: Int {
    get { 0 }
    set {}
  }

  func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int { 0 }
  func write(_ bytes: [UInt8]) throws {}

  /// The rest of the file, if it may hold another stream of sound.
  func next() throws -> VirtualFile? { nil }

  func open(_ info: inout SF_INFO, mode: Int = SFM_READ) -> OpaquePointer? {
    var callbacks = SF_VIRTUAL_IO(
      get_filelen: { Int64((object(at: $0) as VirtualFile).length) },
      seek: { Int64((object(at: $2) as VirtualFile).seek(Int($0), from: $1)) },
      read: { start, count, context in
        let file: VirtualFile = object(at: context)
        return Int64(
          file.attempt { try file.read(into: .init(start: start, count: Int(count))) } ?? 0)
      },
      write: { start, count, context in
        let file: VirtualFile = object(at: context)
        file.attempt {
          try file.write(Array(UnsafeRawBufferPointer(start: start, count: Int(count))))
        }
        return count
      },
      tell: { Int64((object(at: $0) as VirtualFile).position) })
    return sf_open_virtual(
      &callbacks, Int32(mode), &info, Unmanaged.passUnretained(self).toOpaque())
  }

  /// A damaged header may ask for any offset.
  private func seek(_ offset: Int, from origin: Int32) -> Int {
    position = max(0, offset &+ (origin == SEEK_CUR ? position : origin == SEEK_END ? length : 0))
    return position
  }

  private func attempt<Value>(_ body: () throws -> Value) -> Value? {
    guard failure == nil else { return nil }
    do { return try body() } catch { failure = error }
    return nil
  }
}

/// The raw samples of a file or pipe, read from its current position without seeking.
final class SampleStream: VirtualFile {
  private let file: File
  private var remaining: Int

  init(_ file: File, length: Int?) {
    self.file = file
    remaining = length ?? .max
  }

  override func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    let count = try file.read(into: .init(rebasing: buffer.prefix(remaining)))
    remaining -= count
    return count
  }
}

/// The object that was given to a C library as the context of its callbacks.
func object<Object: AnyObject>(at context: UnsafeMutableRawPointer?) -> Object {
  guard let context else { preconditionFailure("a callback lost its context") }
  return Unmanaged<Object>.fromOpaque(context).takeUnretainedValue()
}
