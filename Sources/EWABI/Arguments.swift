import EWBase
import EWTypes

/// Runs the body of a C function that has nothing to return but success.
@inline(__always)
func result(_ body: () throws(Failure) -> Void) -> Int32 {
  value { () throws(Failure) in
    try body()
    return EW_OK
  }
}

/// Runs the body of a C function that returns a number of its own, or a negative error.
@inline(__always)
func value(_ body: () throws(Failure) -> Int32) -> Int32 {
  do { return try body() } catch { return error.rawValue }
}

func aligned<T>(_ pointer: UnsafeMutablePointer<T>?) throws(Failure) -> UnsafeMutablePointer<T> {
  guard let pointer else { throw .null }
  guard Int(bitPattern: pointer) & (MemoryLayout<T>.alignment - 1) == 0 else { throw .alignment }
  return pointer
}

/// A result parameter, cleared so that no error leaves the caller reading a stale value.
func output<T>(_ pointer: UnsafeMutablePointer<T>?, clearedTo empty: T) throws(Failure)
  -> UnsafeMutablePointer<T>
{
  let pointer = try aligned(pointer)
  pointer.initialize(to: empty)
  return pointer
}

/// A caller's array. It may be null if it is empty.
func buffer<T>(_ pointer: UnsafeMutablePointer<T>?, _ count: Int) throws(Failure) -> Region<T> {
  // A size_t that reads as negative here is larger than any real array.
  guard count >= 0, count <= Int.max / MemoryLayout<T>.stride else { throw .argument }
  return count == 0 ? .empty : Region(try aligned(pointer), count: count)
}

func bytes(_ pointer: UnsafeRawPointer?, _ count: Int) throws(Failure) -> Region<UInt8> {
  try buffer(UnsafeMutableRawPointer(mutating: pointer)?.assumingMemoryBound(to: UInt8.self), count)
}

/// The first `needed` bytes of an output buffer. `*length` is set to `needed` even if that throws.
func room(
  _ buffer: UnsafeMutableRawPointer?, _ capacity: Int, for needed: Int,
  _ length: UnsafeMutablePointer<Int>?
) throws(Failure) -> Region<UInt8> {
  try aligned(length).pointee = needed
  let buffer = try bytes(buffer, capacity)
  guard needed <= buffer.count else { throw .capacity }
  return buffer.prefix(needed)
}

func cString(_ text: StaticString) -> UnsafePointer<CChar> {
  UnsafeRawPointer(text.utf8Start).assumingMemoryBound(to: CChar.self)
}
