// The C structs that begin with their own size, so that later versions can add fields at the end.
import EWBase
import EWTypes

/// Checks the `size` of a struct that has never grown, so that every field is safe to access.
func sizedStruct<T>(_ pointer: UnsafeMutablePointer<T>?) throws(Failure) -> UnsafeMutablePointer<T>
{
  let pointer = try aligned(pointer)
  guard statedSize(of: pointer) >= UInt32(MemoryLayout<T>.size) else { throw .structSize }
  return pointer
}

func sizedInput<T>(_ pointer: UnsafePointer<T>?) throws(Failure) -> UnsafeMutablePointer<T> {
  try sizedStruct(UnsafeMutablePointer(mutating: pointer))
}

/// Fills in a caller's struct, and preserves its `size`, which may be that of a later version.
func fillIn<T>(_ pointer: UnsafeMutablePointer<T>, with value: T) {
  let size = statedSize(of: pointer)
  pointer.pointee = value
  UnsafeMutableRawPointer(pointer).storeBytes(of: size, as: UInt32.self)
}

private func statedSize(of pointer: UnsafeRawPointer) -> UInt32 { pointer.load(as: UInt32.self) }

/// A struct that has gained fields since its first release.
protocol Grown {
  /// All zeros.
  init()
  /// Its `sizeof` in that release.
  static var firstSize: UInt32 { get }
}

private var hasWidePointers: Bool { MemoryLayout<UnsafeRawPointer>.size == 8 }

extension ew_reception: Grown { static var firstSize: UInt32 { 56 } }
extension ew_terms: Grown { static var firstSize: UInt32 { 16 } }
extension ew_event: Grown { static var firstSize: UInt32 { hasWidePointers ? 104 : 72 } }

/// Accesses a caller's struct that may be of an older, shorter version. Fields past its `size` read
/// as zero, and writing them does nothing.
struct GrownStruct<T: Grown> {
  private let fields: UnsafeMutableRawPointer
  private let byteCount: Int
  /// The width of the leading `size` field, which is never overwritten.
  private static var skipped: Int { MemoryLayout<UInt32>.size }

  init(_ pointer: UnsafePointer<T>?) throws(Failure) {
    let pointer = try aligned(UnsafeMutablePointer(mutating: pointer))
    let size = statedSize(of: pointer)
    guard size >= T.firstSize else { throw .structSize }
    fields = UnsafeMutableRawPointer(pointer) + Self.skipped
    byteCount = Int(min(size, UInt32(MemoryLayout<T>.size))) - Self.skipped
  }

  var pointee: T {
    get {
      var copy = T()
      withUnsafeMutablePointer(to: &copy) {
        (UnsafeMutableRawPointer($0) + Self.skipped).copyMemory(from: fields, byteCount: byteCount)
      }
      return copy
    }
    nonmutating set {
      withUnsafePointer(to: newValue) {
        fields.copyMemory(from: UnsafeRawPointer($0) + Self.skipped, byteCount: byteCount)
      }
    }
  }
}
