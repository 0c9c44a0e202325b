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
