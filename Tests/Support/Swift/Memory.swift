import EWBase

/// Runs `body` with an arena of zeroed memory, large enough for any test.
public func withArena<Result>(_ body: (inout Arena) throws -> Result) rethrows -> Result {
  var words = [UInt64](repeating: 0, count: 1 << 15)
  return try words.withUnsafeMutableBytes { bytes in
    var arena = Arena(bytes.baseAddress)
    return try body(&arena)
  }
}

extension Arena {
  public mutating func copy<Element>(_ elements: [Element]) -> Region<Element> {
    take(elements.count) { index, _ in elements[index] }
  }
}

extension Region {
  public var array: [Element] { indices.map { self[$0] } }
}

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
