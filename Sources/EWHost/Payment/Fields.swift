// Between Swift's strings and the fields of the C interface's structs.
import EWTypes

extension String {
  /// The text in a C array of characters.
  init(field: some BitwiseCopyable) {
    self = withUnsafeBytes(of: field) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
  }

  /// This text, unless C would take a zero in it for its end. `name` is for the error.
  func withoutZeros(_ name: String) throws -> String {
    guard !utf8.contains(0) else { throw Problem(code: EW_ERROR_TEXT, about: name) }
    return self
  }

  /// Fills a C array of characters that is zero. Nothing is cut to fit.
  func copy(to field: inout some BitwiseCopyable, named name: String) throws {
    let bytes = try withoutZeros(name).utf8
    try withUnsafeMutableBytes(of: &field) { field in
      guard bytes.count < field.count else {
        throw Problem(code: EW_ERROR_TEXT_TOO_LONG, about: name)
      }
      field.copyBytes(from: bytes)
    }
  }
}

/// For the `size` field with which a struct begins.
func structSize<Value>(_: Value.Type) -> UInt32 { UInt32(MemoryLayout<Value>.size) }
