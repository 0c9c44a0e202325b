/// Something that is kept as a sealed row.
package protocol Row {
  static var table: Table { get }
  /// Throws `Fields.Unreadable` if a required field is missing.
  init(_ fields: Fields) throws
  var fields: Fields { get }
  /// Whether the row is a pending or unknown payment. This one bit is stored in clear.
  var isOpen: Bool { get }
  /// The text by which `VaultStore.find` finds the row. Only a keyed hash of it is stored in clear.
  var lookup: String? { get }
  /// Whether a program that knows only version 1 of the vault would misread it.
  var needsVersion2: Bool { get }
}

extension Row {
  package var isOpen: Bool { false }
  package var lookup: String? { nil }
  package var needsVersion2: Bool { false }
}

/// A row with its id, which is also the number that users give to name it.
package struct Stored<Value: Row> {
  package let id: Int
  package var value: Value

  package init(id: Int, value: Value) { (self.id, self.value) = (id, value) }
}

/// A row's plaintext: named strings of bytes. Numbers are written in decimal.
///
/// A field is one byte of length and the name, then two bytes of length (little-endian) and the
/// value. The row is padded with zeros to a multiple of 256 bytes, so that its size reveals little.
package struct Fields {
  package struct Unreadable: Error {
    package init() {}
  }

  private var values: [String: [UInt8]] = [:]

  package init() {}

  package init(_ bytes: UnsafeRawBufferPointer) throws {
    var rest = bytes[...]
    func take(_ count: Int) throws -> [UInt8] {
      guard count <= rest.count else { throw Unreadable() }
      defer { rest = rest.dropFirst(count) }
      return Array(rest.prefix(count))
    }
    while let length = rest.popFirst(), length > 0 {
      let (name, size) = (try take(Int(length)), try take(2))
      values[String(decoding: name, as: UTF8.self)] = try take(Int(size[0]) | Int(size[1]) << 8)
    }
  }

  func encoded() throws -> [UInt8] {
    var bytes: [UInt8] = []
    for (name, value) in values.sorted(by: { $0.key < $1.key }) {
      guard value.count <= 0xFFFF else { throw Problem("the \(name) is too long to store") }
      bytes += [UInt8(name.utf8.count)] + name.utf8
      bytes += [UInt8(value.count & 0xFF), UInt8(value.count >> 8)] + value
    }
    return bytes + repeatElement(0, count: -bytes.count & 255)
  }

  package func has(_ name: String) -> Bool { values[name] != nil }

  package func bytes(_ name: String) throws -> [UInt8] {
    guard let bytes = values[name] else { throw Unreadable() }
    return bytes
  }

  package func text(_ name: String) throws -> String {
    String(decoding: try bytes(name), as: UTF8.self)
  }

  package func number<Number: FixedWidthInteger>(_ name: String) throws -> Number {
    guard let number = Number(try text(name)) else { throw Unreadable() }
    return number
  }

  package func key(_ name: String) throws -> SecretKey {
    guard let key = try? SecretKey(Secret(bytes(name))) else { throw Unreadable() }
    return key
  }

  package func with(_ name: String, _ key: SecretKey) -> Fields {
    with(name, key.secret.revealed())
  }

  /// A value is at most 65,535 bytes. Nil leaves the field out.
  package func with(_ name: String, _ bytes: [UInt8]?) -> Fields {
    var copy = self
    copy.values[name] = bytes
    return copy
  }

  package func with(_ name: String, _ text: String?) -> Fields {
    with(name, text.map { Array($0.utf8) })
  }

  package func with(_ name: String, _ number: (some FixedWidthInteger)?) -> Fields {
    with(name, number.map { String($0) })
  }
}
