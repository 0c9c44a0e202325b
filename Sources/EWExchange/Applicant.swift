import EWBase
import EWCrypto

/// A request for a certificate: an identity without the application and expiry, which the issuer
/// chooses.
///
/// As bytes it is the key, and then the name and the two ids with a zero between them.
public struct Applicant {
  /// Holds the longest request: 32 + 48 + 1 + 15 + 1 + 8 bytes.
  public typealias Buffer = Bytes<105>

  public let key: Bytes<32>
  public let name: Text<48>
  public let merchantID: Text<15>
  public let terminalID: Text<8>

  public init(key: Bytes<32>, name: Text<48>, merchantID: Text<15>, terminalID: Text<8>)
    throws(Failure)
  {
    guard !isZero(key.span) else { throw .key }
    guard name.count > 0, merchantID.isCode, terminalID.isCode else { throw .text }
    (self.key, self.name, self.merchantID, self.terminalID) = (key, name, merchantID, terminalID)
  }

  public init(_ bytes: Region<UInt8>) throws(Failure) {
    let parts = try Parts(bytes)
    try self.init(
      key: Bytes(parts.key.span), name: Text(parts.name), merchantID: Text(parts.merchantID),
      terminalID: Text(parts.terminalID))
  }

  public func write(to writer: inout ByteWriter) {
    writer.add(key.span)
    writer.add(name.bytes.span.extracting(first: name.count))
    writer.add(0, width: 1)
    writer.add(merchantID.bytes.span.extracting(first: merchantID.count))
    writer.add(0, width: 1)
    writer.add(terminalID.bytes.span.extracting(first: terminalID.count))
  }

  /// The fields before validation, so that an issuer can correct one.
  public struct Parts {
    public let key: Region<UInt8>
    public let name: Region<UInt8>
    public let merchantID: Region<UInt8>
    public let terminalID: Region<UInt8>

    public init(_ bytes: Region<UInt8>) throws(Failure) {
      var reader = ByteReader(bytes)
      key = reader.bytes(32)
      name = reader.bytesBeforeZero()
      _ = reader.bytes(1)
      merchantID = reader.bytesBeforeZero()
      _ = reader.bytes(1)
      terminalID = reader.bytesBeforeZero()
      guard reader.isIntact, reader.rest.count == 0 else { throw .lineDamaged }
    }
  }
}

extension ByteReader {
  /// The bytes up to the next zero, or to the end if there is none.
  fileprivate mutating func bytesBeforeZero() -> Region<UInt8> {
    var count = 0
    while count < rest.count, rest[count] != 0 { count += 1 }
    return bytes(count)
  }
}
