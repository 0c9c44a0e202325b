import EWTypes
import Glibc

/// Bytes that stay in one place, and are overwritten when the last reference goes.
final class Secret {
  let bytes: UnsafeMutableRawBufferPointer

  /// Zeros.
  init(count: Int) {
    bytes = .allocate(byteCount: count, alignment: 8)
    bytes.initializeMemory(as: UInt8.self, repeating: 0)
  }

  convenience init(copying source: some Collection<UInt8>) {
    self.init(count: source.count)
    bytes.copyBytes(from: source)
  }

  deinit {
    if let start = bytes.baseAddress { explicit_bzero(start, bytes.count) }
    bytes.deallocate()
  }

  /// For a row. `Array(bytes)` of a temporary would read them after they are wiped.
  var copy: [UInt8] { withExtendedLifetime(self) { Array(bytes) } }

  /// Up to 256 bytes from the kernel's getrandom.
  static func random(count: Int) throws -> Secret {
    let secret = Secret(count: count)
    guard let start = secret.bytes.baseAddress, getentropy(start, count) == 0 else {
      throw Problem.system("get random bytes")
    }
    return secret
  }

  /// The bytes as one of the C interface's structs, for as long as this object lives.
  func pointer<Value: BitwiseCopyable>(to: Value.Type) -> UnsafeMutablePointer<Value> {
    guard let start = bytes.baseAddress, bytes.count == MemoryLayout<Value>.size else {
      preconditionFailure("a secret does not have the size of its type")
    }
    return start.assumingMemoryBound(to: Value.self)
  }
}

/// Runs `body` with new random bytes and a counter, which the caller must have stored already.
func withFreshness<Value>(counter: UInt64, _ body: (UnsafePointer<ew_fresh>) throws -> Value) throws
  -> Value
{
  let secret = try Secret.random(count: MemoryLayout<ew_fresh>.size)
  let fresh = secret.pointer(to: ew_fresh.self)
  fresh.pointee.counter = counter
  return try withExtendedLifetime(secret) { try body(fresh) }
}
