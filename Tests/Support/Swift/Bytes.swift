import EWBase
import EWCrypto
import EWExchange

extension [UInt8] {
  public func withRegion<Result>(_ body: (Region<UInt8>) throws -> Result) rethrows -> Result {
    var copy = self + [0]  // so that even an empty one has an address
    return try copy.withUnsafeMutableBufferPointer {
      try body(Region($0.baseAddress!, count: count))
    }
  }

  /// What `fill` writes.
  public init(written fill: (inout ByteWriter) -> Void) {
    self = [UInt8](repeating: 0, count: 256).withRegion {
      var writer = ByteWriter($0)
      fill(&writer)
      return writer.written.array
    }
  }

  public init(_ key: Bytes<32>) { self = (0..<32).map { key[$0] } }

  public init(_ record: Record) {
    self = [UInt8](repeating: 0, count: 4096).withRegion { $0.prefix(record.write(to: $0)).array }
  }

  public func holds(_ part: [UInt8]) -> Bool { indices.contains { self[$0...].starts(with: part) } }

  public func flipping(_ index: Int, by mask: UInt8 = 1) -> [UInt8] {
    var copy = self
    copy[index] ^= mask
    return copy
  }
}

extension String {
  public func withRegion<Result>(_ body: (Region<UInt8>) throws -> Result) rethrows -> Result {
    try Array(utf8).withRegion(body)
  }

  public init<let capacity: Int>(_ text: Text<capacity>) {
    self.init(decoding: (0..<text.count).map { text.bytes[$0] }, as: UTF8.self)
  }
}
