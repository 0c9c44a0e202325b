/// Carves an object's state out of the caller's block of memory.
///
/// An arena with no block only measures: it counts the bytes and hands out empty regions. So the
/// code that sets an object up also gives its size, as long as it does not write to its regions.
public struct Arena {
  public static var alignment: Int { 8 }

  @usableFromInline let block: UnsafeMutableRawPointer?
  @usableFromInline var offset = 0

  /// `block` must be aligned, and as large as measuring found.
  @inlinable
  public init(_ block: UnsafeMutableRawPointer?) { self.block = block }

  /// The bytes that `carve` takes.
  @inlinable
  public static func measure(_ carve: (inout Arena) -> Void) -> Int {
    var arena = Arena(nil)
    carve(&arena)
    return arena.offset
  }

  /// Room for `count` elements, holding whatever the block held.
  @inlinable
  public mutating func take<Element: ~Copyable>(_ count: Int) -> Region<Element> {
    let start = offset
    offset += (count * MemoryLayout<Element>.stride + Arena.alignment - 1) & -Arena.alignment
    guard let block else { return .empty }
    return Region((block + start).bindMemory(to: Element.self, capacity: count), count: count)
  }

  /// `count` elements, each of which may carve state of its own.
  @inlinable
  public mutating func take<Element: ~Copyable>(
    _ count: Int, make: (_ index: Int, inout Arena) -> Element
  ) -> Region<Element> {
    let region: Region<Element> = take(count)
    for index in 0..<count {
      let element = make(index, &self)
      if block != nil { (region.base + index).initialize(to: element) }
    }
    return region
  }
}

/// Working memory that several steps use in turn, so that it need not be on a small stack.
/// Nothing in it outlives the step.
public struct Scratch {
  @usableFromInline let words: Region<UInt64>

  public init(bytes: Int, in arena: inout Arena) { words = arena.take(bytes / Arena.alignment) }

  @inlinable
  public func carve<Workspace>(_ make: (inout Arena) -> Workspace) -> Workspace {
    var arena = Arena(words.base)
    let workspace = make(&arena)
    precondition(arena.offset <= words.count * Arena.alignment)
    return workspace
  }
}
