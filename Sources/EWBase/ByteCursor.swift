/// Reads fields from the front of some bytes. Numbers are little-endian.
///
/// Reading past the end gives zeros and clears `isIntact`, so a parser need only check that once.
public struct ByteReader {
  public private(set) var rest: Region<UInt8>
  public private(set) var isIntact = true

  public init(_ bytes: Region<UInt8>) { rest = bytes }

  /// The next `count` bytes, or as many as are left.
  @inline(never)
  public mutating func bytes(_ count: Int) -> Region<UInt8> {
    if count > rest.count { isIntact = false }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }

  /// `width` is at most 4.
  @inline(never)
  public mutating func number(_ width: Int) -> UInt32 {
    let bytes = bytes(width)
    return bytes.number(at: 0, width: bytes.count)
  }

  /// `width` is from 4 to 8.
  public mutating func wideNumber(_ width: Int) -> UInt64 {
    number(4).wide | number(width - 4).wide &<< 32
  }

  @inline(never)
  public mutating func array<let count: Int>() -> InlineArray<count, UInt8> {
    let bytes = bytes(count)
    var array = InlineArray<count, UInt8>(repeating: 0)
    for i in bytes.indices { array[i] = bytes[i] }
    return array
  }

  public mutating func fail() { isIntact = false }
}

/// Appends fields to a buffer that is known to be large enough.
public struct ByteWriter {
  private let buffer: Region<UInt8>
  private var count = 0

  public init(_ buffer: Region<UInt8>) { self.buffer = buffer }

  public var written: Region<UInt8> { buffer.prefix(count) }

  /// The next `length` bytes, for the caller to fill.
  @inline(never)
  public mutating func reserve(_ length: Int) -> Region<UInt8> {
    precondition(length <= buffer.count - count)
    defer { count += length }
    return buffer.dropFirst(count).prefix(length)
  }

  @inline(never)
  public mutating func add(_ bytes: Span<UInt8>) {
    let place = reserve(bytes.count)
    for i in place.indices { place[i] = bytes[i] }
  }

  @inline(never)
  public mutating func add(_ number: UInt32, width: Int) {
    reserve(width).store(number, at: 0, width: width)
  }

  public mutating func add(wide number: UInt64, width: Int) {
    add(number.low, width: 4)
    add((number &>> 32).low, width: width - 4)
  }
}

/// Runs `body` with `count` zeroed bytes of stack.
@inlinable @inline(__always)
public func withBuffer<let count: Int, Result, Thrown>(
  _: InlineArray<count, UInt8>.Type, _ body: (Region<UInt8>) throws(Thrown) -> Result
) throws(Thrown) -> Result {
  var bytes = InlineArray<count, UInt8>(repeating: 0)
  return try withUnsafeMutablePointer(to: &bytes) { pointer throws(Thrown) in
    let base = UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: UInt8.self)
    return try body(Region(base, count: count))
  }
}

extension InlineArray where Element == UInt8 {
  /// Four bytes, little-endian.
  public func number(at offset: Int) -> UInt32 {
    var number: UInt32 = 0
    for byte in 0..<4 { number |= UInt32(self[offset + byte]) &<< UInt32(8 * byte) }
    return number
  }
}
