import EWBase
import EWCrypto

/// An amount or a card's field, as it was typed or pasted.
public enum TypedText {
  /// The longest text, counting a C string's final zero.
  public static var maxBytes: Int { 256 }

  /// Runs `body` on a copy of the text as `TypedBytes` reads it.
  static func withPlain<Result>(
    _ text: Region<UInt8>, _ body: (Region<UInt8>) throws(Failure) -> Result
  ) throws(Failure) -> Result {
    guard text.count < maxBytes else { throw .textTooLong }
    return try withBuffer(Bytes<256>.self) { buffer throws(Failure) in
      var (writer, typed) = (ByteWriter(buffer), TypedBytes(text))
      while let byte = typed.next() { writer.add(UInt32(byte), width: 1) }
      return try body(writer.written)
    }
  }
}

extension Region<UInt8> {
  /// Without spaces and control characters at either end.
  public var trimmed: Self {
    var rest = self
    while rest.count > 0, rest[0] <= 0x20 { rest = rest.dropFirst(1) }
    while rest.count > 0, rest[rest.count - 1] <= 0x20 { rest = rest.prefix(rest.count - 1) }
    return rest
  }
}
