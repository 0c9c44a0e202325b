/// A run of elements in memory that the caller owns. Unlike a `Span`, long-lived state may keep it.
///
/// Subscripts are bounds-checked. A loop that has been measured as hot may use `base` instead.
public struct Region<Element: ~Copyable> {
  public let base: UnsafeMutablePointer<Element>
  public let count: Int

  @inlinable
  public init(_ base: UnsafeMutablePointer<Element>, count: Int) {
    self.base = base
    self.count = count
  }

  @inlinable
  public static var empty: Region {
    // Any aligned address will do, since nothing is ever read from it.
    Region(UnsafeMutablePointer(bitPattern: 16).unsafelyUnwrapped, count: 0)
  }

  @inlinable public var indices: Range<Int> { Range(uncheckedBounds: (0, max(count, 0))) }

  @inlinable
  public subscript(index: Int) -> Element {
    @inline(__always) unsafeAddress { UnsafePointer(address(of: index)) }
    @inline(__always) nonmutating unsafeMutableAddress { address(of: index) }
  }

  @inlinable @inline(__always)
  public func address(of index: Int) -> UnsafeMutablePointer<Element> {
    precondition(UInt(bitPattern: index) < UInt(bitPattern: count))
    // Swift forgets the alignment of `base + index` if an element ends in padding. Built for strict
    // alignment, it would then move each word as four bytes.
    return UnsafeMutablePointer(bitPattern: UInt(bitPattern: base + index)).unsafelyUnwrapped
  }

  /// The first `limit` elements, or all if there are fewer.
  @inlinable
  public func prefix(_ limit: Int) -> Region { Region(base, count: min(limit, count)) }

  @inlinable
  public func dropFirst(_ limit: Int) -> Region {
    let dropped = min(limit, count)
    return Region(base + dropped, count: count &- dropped)
  }
}

extension Region {
  @inlinable
  public func fill(with value: Element) { base.update(repeating: value, count: count) }

  /// Copies all of `source` to the start. The two may overlap.
  @inlinable @inline(never)
  public func copy(from source: Region) {
    precondition(source.count <= count)
    UnsafeMutableRawPointer(base).copyMemory(
      from: source.base, byteCount: source.count &* MemoryLayout<Element>.stride)
  }
}

extension Region where Element == UInt8 {
  /// Bits count from the first byte's most significant.
  @inlinable
  public func bit(_ index: Int) -> Int { (Int(self[index &>> 3]) &>> (~index & 7)) & 1 }

  @inlinable
  public func setBit(_ index: Int, to bit: Int) {
    let mask = UInt8(0x80) &>> UInt8(index & 7)
    self[index &>> 3] = self[index &>> 3] & ~mask | (bit == 0 ? 0 : mask)
  }

  /// The little-endian number in the `width` bytes (at most 4) from `offset`.
  @inlinable
  public func number(at offset: Int, width: Int) -> UInt32 {
    var number: UInt32 = 0
    for byte in 0..<width { number |= UInt32(self[offset + byte]) &<< UInt32(8 * byte) }
    return number
  }

  @inlinable
  public func store(_ number: UInt32, at offset: Int, width: Int) {
    for byte in 0..<width { self[offset + byte] = UInt8((number &>> UInt32(8 * byte)) & 0xFF) }
  }
}

extension Region where Element == UInt8 {
  /// A string literal's bytes, which must not be written to.
  @inlinable
  public init(text: StaticString) {
    self.init(UnsafeMutablePointer(mutating: text.utf8Start), count: text.utf8CodeUnitCount)
  }

  @inlinable
  public var span: Span<UInt8> {
    @_lifetime(borrow self) get {
      _overrideLifetime(Span(_unsafeStart: base, count: count), borrowing: self)
    }
  }

  @inlinable
  public func withMutableSpan<Result>(_ body: (inout MutableSpan<UInt8>) -> Result) -> Result {
    let start = base
    var span = MutableSpan(_unsafeStart: start, count: count)
    return body(&span)
  }
}
