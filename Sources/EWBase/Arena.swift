/// A bump allocator that carves an object's state out of the caller's block of memory.
///
/// An arena with no block only measures: it counts the bytes and hands out empty regions. So the
/// code that sets an object up also gives its size, as long as it does not write to its regions.
public struct Arena {
  public static var alignment: Int { 8 }

  @usableFromInline let block: UnsafeMutableRawPointer?
  @usableFromInline var offset = 0

  /// `block` must be aligned, and at least as large as `measure` reported.
  @inlinable
  public init(_ block: UnsafeMutableRawPointer?) { self.block = block }

  /// The bytes that `carve` takes.
  @inlinable
  public static func measure(_ carve: (inout Arena) -> Void) -> Int {
    var arena = Arena(nil)
    carve(&arena)
    return arena.offset
  }

  /// Room for `count` elements. The memory is not cleared.
  @inlinable @inline(__always)
  public mutating func take<Element: ~Copyable>(_ count: Int) -> Region<Element> {
    let room = reserve(count, stride: MemoryLayout<Element>.stride)
    return Region(room.start.bindMemory(to: Element.self, capacity: room.count), count: room.count)
  }

  @inlinable
  public mutating func take<Element>(_ count: Int, filledWith value: Element) -> Region<Element> {
    let region: Region<Element> = take(count)
    region.fill(with: value)
    return region
  }

  /// `count` elements, each of which may carve state of its own.
  @inlinable
  public mutating func take<Element: ~Copyable>(
    _ count: Int, make: (_ index: Int, inout Arena) -> Element
  ) -> Region<Element> {
    let region: Region<Element> = take(count)
    for index in 0..<count {
      let element = make(index, &self)
      if block != nil { region.address(of: index).initialize(to: element) }
    }
    return region
  }

  /// Returns all that was taken since `mark`, an earlier copy of this arena, as scratch memory of
  /// at least `bytes`. Its new user and its first owner must not use it at the same time.
  public mutating func lend(since mark: Arena, atLeast bytes: Int) -> Scratch {
    let words = max(offset - mark.offset, bytes) / Arena.alignment
    self = mark
    return Scratch(words: take(words))
  }

  /// The part of `take` that is the same for every type, so that a program holds it only once.
  @usableFromInline @inline(never)
  mutating func reserve(_ count: Int, stride: Int) -> (start: UnsafeMutableRawPointer, count: Int) {
    let start = offset
    offset += (count * stride + Arena.alignment - 1) & -Arena.alignment
    guard let block else { return (UnsafeMutableRawPointer(Region<UInt8>.empty.base), 0) }
    return (block + start, count)
  }
}

/// Working memory that several users share, one at a time, instead of using the stack. Its contents
/// are valid only until the next `carve`.
public struct Scratch {
  @usableFromInline let words: Region<UInt64>

  public init(bytes: Int, in arena: inout Arena) { words = arena.take(bytes / Arena.alignment) }

  fileprivate init(words: Region<UInt64>) { self.words = words }

  /// Like an arena, scratch memory that has no block only measures.
  @inlinable
  public func carve<Workspace: ~Copyable>(_ make: (inout Arena) -> Workspace) -> Workspace {
    var arena = Arena(words.count > 0 ? words.base : nil)
    let workspace = make(&arena)
    precondition(words.count == 0 || arena.offset <= words.count * Arena.alignment)
    return workspace
  }
}
