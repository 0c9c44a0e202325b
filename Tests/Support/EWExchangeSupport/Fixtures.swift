import EWBase
import EWCrypto
import EWExchange
import EWTestSupport

/// An object and all its state in one block of memory, as the C interface keeps it.
public final class Placed<Object: ~Copyable> {
  private let block: UnsafeMutableRawBufferPointer
  public let pointer: UnsafeMutablePointer<Object>

  public init(_ make: (inout Arena) -> Object) {
    let size = Arena.measure { _ = $0.take(1) { _, arena in make(&arena) } }
    block = .allocate(byteCount: size, alignment: Arena.alignment)
    block.initializeMemory(as: UInt8.self, repeating: 0)
    var arena = Arena(block.baseAddress)
    pointer = arena.take(1) { _, arena in make(&arena) }.base
  }

  deinit { block.deallocate() }

  public var it: Object {
    unsafeAddress { UnsafePointer(pointer) }
    unsafeMutableAddress { pointer }
  }

  public var memory: [UInt8] { Array(block) }
}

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

extension Dice {
  public mutating func bytes(_ count: Int) -> [UInt8] {
    (0..<count).map { _ in UInt8(roll(0...255)) }
  }
}

public func text<let capacity: Int>(_ string: String) throws -> Text<capacity> {
  try string.withRegion { try Text($0) }
}

public func key(_ filler: Int) -> Bytes<32> { Bytes<32>(repeating: UInt8(filler)) }

/// With a random source that is stuck.
public func fresh(_ counter: UInt64) -> Freshness { Freshness(entropy: key(0), counter: counter) }

/// Nil if `body` succeeds.
public func failure<Result>(of body: () throws -> Result) -> Failure? {
  do { _ = try body() } catch { return error as? Failure }
  return nil
}

public enum Fixture {
  public static let today = try! Day(2027_03_15)
  public static let issuerSeed = key(0x15)
  public static let issuers = [UInt8](Ed25519.publicKey(of: issuerSeed))

  public static func secretKey(till: Int) -> Bytes<32> { key(0x20 + till) }

  public static func certificate(
    till: Int = 0, application: UInt32 = 1, lastDay: UInt32 = 2030_01_01,
    merchant: String = "CAFE", issuerSeed: Bytes<32> = issuerSeed
  ) throws -> Certificate {
    let identity = try Identity(
      key: X25519.publicKey(of: secretKey(till: till)), application: application,
      lastDay: Day(lastDay), merchantID: text(merchant), terminalID: text("TILL\(till)"),
      name: text("Corner Café"))
    // Never freed, since the certificate points into it.
    let buffer = Region<UInt8>(
      .allocate(capacity: Certificate.maxBytes), count: Certificate.maxBytes)
    return try Certificate(issuing: identity, issuerSeed: issuerSeed, in: buffer)
  }

  public static func credentials(
    _ certificate: Certificate, till: Int = 0, hasSecureElement: Bool = false
  ) -> Credentials {
    Credentials(
      certificate: certificate, secretKey: hasSecureElement ? nil : secretKey(till: till),
      deviceSecret: key(0x30 + till))
  }
}
