/// The `count` most recently inserted ids.
public struct Recent<let count: Int>: Sendable {
  private var ids = InlineArray<count, UInt64>(repeating: 0)

  public init() {}

  public func contains(_ id: UInt64) -> Bool { contains { $0 == id } }

  public func contains(where matches: (UInt64) -> Bool) -> Bool {
    for i in 0..<count where matches(ids[i]) { return true }
    return false
  }

  /// When full, the oldest is forgotten.
  public mutating func insert(_ id: UInt64) {
    remove(id)
    for i in 1..<count { ids[count - i] = ids[count - i - 1] }
    ids[0] = id
  }

  public mutating func remove(_ id: UInt64) {
    var kept = 0
    for i in 0..<count {
      let other = ids[i]
      ids[i] = 0
      guard other != id else { continue }
      ids[kept] = other
      kept += 1
    }
  }
}
