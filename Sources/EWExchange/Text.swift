import EWBase

/// Up to `capacity` bytes of UTF-8 that are safe to show: no control or direction characters.
/// On the air it is a byte of length and then the bytes.
public struct Text<let capacity: Int>: Sendable, BitwiseCopyable {
  public private(set) var bytes = InlineArray<capacity, UInt8>(repeating: 0)
  public private(set) var count = 0

  public init() {}

  public init(_ source: Region<UInt8>) throws(Failure) {
    guard source.count <= capacity else { throw .textTooLong }
    guard isPrintable(source) else { throw .text }
    for i in source.indices { bytes[i] = source[i] }
    count = source.count
  }

  /// An id or a code: at least one character, and only ASCII, as card networks want.
  public init(code source: Region<UInt8>) throws(Failure) {
    try self.init(source)
    guard isCode else { throw .text }
  }

  public init(from reader: inout ByteReader) {
    let source = reader.bytes(Int(reader.number(1)))
    do { try self.init(source) } catch {
      self.init()
      reader.fail()
    }
  }

  public var isCode: Bool {
    for i in 0..<count where bytes[i] >= 0x80 { return false }
    return count > 0
  }

  /// Runs `body` on a copy of the bytes.
  @inline(__always)
  public func withBytes<Result>(_ body: (Region<UInt8>) -> Result) -> Result {
    var copy = bytes
    return withUnsafeMutablePointer(to: &copy) {
      body(Region(UnsafeMutableRawPointer($0).assumingMemoryBound(to: UInt8.self), count: count))
    }
  }

  public func write(to writer: inout ByteWriter) {
    writer.add(UInt32(count), width: 1)
    writer.add(bytes.span.extracting(first: count))
  }

  public static func == (a: Text, b: Text) -> Bool {
    for i in 0..<capacity where a.bytes[i] != b.bytes[i] { return false }
    return true
  }
}

/// Whether `text` is valid UTF-8 without control, direction or line-separator characters.
public func isPrintable(_ text: Region<UInt8>) -> Bool {
  var rest = text
  while rest.count > 0 {
    let ones = (~rest[0]).leadingZeroBitCount
    let length = max(ones, 1)
    guard ones != 1, length <= min(rest.count, 4) else { return false }
    var scalar = UInt32(rest[0] & (0x7F >> UInt8(ones)))
    for i in 1..<length {
      guard rest[i] & 0xC0 == 0x80 else { return false }
      scalar = scalar << 6 | UInt32(rest[i] & 0x3F)
    }
    let shortest = scalar < 0x80 ? 1 : scalar < 0x800 ? 2 : scalar < 0x10000 ? 3 : 4
    guard length == shortest else { return false }
    switch scalar {
    case 0...0x1F, 0x7F...0x9F: return false  // controls
    case 0x061C, 0x200E, 0x200F, 0x2028...0x202E, 0x2066...0x2069: return false  // direction, lines
    case 0xD800...0xDFFF, 0x110000...0xFFFFFF: return false  // not characters
    default: rest = rest.dropFirst(length)
    }
  }
  return true
}
