/// Bytes that are wiped when the last copy of this value is released. Printing never shows them.
public struct Secret: Equatable, @unchecked Sendable {
  /// Never written to once the value is made, which is why threads may share it.
  private let memory: Memory

  /// Copies `bytes`. Wiping those is up to you.
  public init(_ bytes: some Collection<UInt8>) { memory = Memory(copying: bytes) }

  /// Lets `fill` write the bytes where they will stay. They start as zeros.
  public init(count: Int, fill: (UnsafeMutableRawBufferPointer) throws -> Void) rethrows {
    memory = Memory(count: count)
    try fill(memory.bytes)
  }

  /// From the system's cryptographic generator.
  public static func random(count: Int) -> Secret {
    Secret(count: count) { bytes in
      for index in bytes.indices { bytes[index] = .random(in: 0...255) }
    }
  }

  /// The number of bytes.
  public var count: Int { memory.count }

  /// Lends the bytes for as long as `body` runs.
  public func withUnsafeBytes<Value>(_ body: (UnsafeRawBufferPointer) throws -> Value) rethrows
    -> Value
  {
    try withExtendedLifetime(memory) { try body(UnsafeRawBufferPointer(memory.bytes)) }
  }

  /// A copy that nothing will wipe.
  public func revealed() -> [UInt8] { withUnsafeBytes { Array($0) } }

  /// Compares every byte, so the time taken does not reveal where two secrets differ.
  public static func == (one: Secret, other: Secret) -> Bool {
    let difference = one.withUnsafeBytes { first in
      other.withUnsafeBytes { second in zip(first, second).reduce(0) { $0 | ($1.0 ^ $1.1) } }
    }
    return one.count == other.count && difference == 0
  }
}

extension Secret {
  init(capacity: some BinaryInteger, filledBy fill: Filler<UInt8>) throws {
    let room = Memory(count: Int(capacity))
    defer { withExtendedLifetime(room) {} }
    var length = 0
    try checked(fill(room.start.assumingMemoryBound(to: UInt8.self), room.count, &length))
    self.init(room.bytes.prefix(length))
  }

  /// One of the C interface's structs, which `fill` gets as zeros.
  init<Raw: BitwiseCopyable>(_: Raw.Type, fill: (inout Raw) throws -> Void) rethrows {
    try self.init(count: MemoryLayout<Raw>.size) { bytes in
      try bytes.withMemoryRebound(to: Raw.self) { try fill(&$0[0]) }
    }
  }

  /// Lends the bytes as the struct that they were made as.
  func withPointer<Raw: BitwiseCopyable, Value>(
    to _: Raw.Type, _ body: (UnsafePointer<Raw>) throws -> Value
  ) rethrows -> Value {
    precondition(count == MemoryLayout<Raw>.size, "a secret does not have the size of its type")
    return try withExtendedLifetime(memory) {
      try memory.start.withMemoryRebound(to: Raw.self, capacity: 1) { try body($0) }
    }
  }
}

/// Runs `body` with new random bytes and a counter, which the caller must have stored already.
func withFreshness<Value>(counter: UInt64, _ body: (UnsafePointer<ew_fresh>) throws -> Value)
  rethrows -> Value
{
  let fresh = Secret(ew_fresh.self) { fresh in
    fresh.counter = counter
    withUnsafeMutableBytes(of: &fresh.entropy) { entropy in
      Secret.random(count: entropy.count).withUnsafeBytes { entropy.copyMemory(from: $0) }
    }
  }
  return try fresh.withPointer(to: ew_fresh.self, body)
}
