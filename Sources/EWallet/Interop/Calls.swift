// Conversions between Swift's values and the C interface's results, numbers, buffers and structs.

/// Passes on a result of the C interface, or throws it if it is an error.
@discardableResult
func checked(_ result: Int32) throws -> Int32 {
  guard result >= EW_OK else { throw EWalletError(code: result) }
  return result
}

/// Passes on the result of a call that only a bug in this module could make fail.
@discardableResult
func assured(_ result: Int32) -> Int32 {
  precondition(result >= EW_OK, "\(EWalletError(code: result))")
  return result
}

/// An out-of-range number becomes `UInt32.max`, so that the core refuses it with the right error.
func unsigned(_ number: Int) -> UInt32 { UInt32(exactly: number) ?? .max }

/// For the `size` field with which a struct begins.
func structSize<Value>(_: Value.Type) -> UInt32 { UInt32(MemoryLayout<Value>.size) }

/// Seconds from the start of the input, between two of a receiver's positions. A frame that was
/// already playing when the input began has a start below zero.
func seconds(from start: UInt64, to end: UInt64, rate: Int) -> ClosedRange<Double> {
  let first = Double(max(0, Int64(bitPattern: start))) / Double(rate)
  return first...max(first, Double(Int64(bitPattern: end)) / Double(rate))
}

/// The last three arguments of a function that fills a buffer: address, capacity and length
/// written.
typealias Filler<Element> = (UnsafeMutablePointer<Element>, Int, UnsafeMutablePointer<Int>) -> Int32

extension [UInt8] {
  /// The bytes of a C array or struct.
  init(field: some BitwiseCopyable) { self = Swift.withUnsafeBytes(of: field) { Array($0) } }

  init(capacity: some BinaryInteger, filledBy fill: Filler<UInt8>) throws {
    self = try Secret(capacity: capacity, filledBy: fill).revealed()
  }
}

extension String {
  /// The text in a C array of characters.
  init(field: some BitwiseCopyable) {
    self = withUnsafeBytes(of: field) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
  }

  /// The length that `fill` reports includes the terminating NUL.
  init(capacity: some BinaryInteger, filledBy fill: Filler<CChar>) throws {
    let (memory, capacity) = (Memory(count: Int(capacity)), Int(capacity))
    defer { withExtendedLifetime(memory) {} }
    var size = 0
    try checked(fill(memory.start.bindMemory(to: CChar.self, capacity: capacity), capacity, &size))
    self.init(decoding: memory.bytes.prefix(size - 1), as: UTF8.self)
  }

  /// Returns the text, or throws if it has a NUL, which would truncate it in C. `name` is for the
  /// error.
  func withoutZeros(_ name: String) throws -> String {
    guard !utf8.contains(0) else { throw EWalletError(code: EW_ERROR_TEXT, about: name) }
    return self
  }

  /// Copies the text into a zeroed C array of characters. Throws if it does not fit.
  func copy(to field: inout some BitwiseCopyable, named name: String) throws {
    let bytes = try withoutZeros(name).utf8
    try withUnsafeMutableBytes(of: &field) { field in
      guard bytes.count < field.count else {
        throw EWalletError(code: EW_ERROR_TEXT_TOO_LONG, about: name)
      }
      field.copyBytes(from: bytes)
    }
  }

  /// With zeros in front, up to `width` digits.
  init(_ number: some BinaryInteger, width: Int, radix: Int = 10) {
    let digits = String(number, radix: radix)
    self = String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
  }
}
