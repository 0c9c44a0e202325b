import EWBase

/// What a frame of sound carries. The raw values are its first byte, and the C interface's
/// `EW_PAYLOAD_` codes.
public enum Payload: UInt32 {
  case pairing = 0x0E
  case note = 0x0F

  public static var headerBytes: Int { 2 }
  private static var version: UInt8 { 1 }

  public var contentBytes: Int { self == .pairing ? 32 : Note.bytes }

  /// `payload` has room for the header and the content. The two may overlap.
  public func wrap(_ content: Region<UInt8>, in payload: Region<UInt8>) {
    payload.dropFirst(Self.headerBytes).copy(from: content)
    (payload[0], payload[1]) = (UInt8(rawValue), Self.version)
  }

  public func content(of payload: Region<UInt8>) throws(Failure) -> Region<UInt8> {
    guard payload.count >= Self.headerBytes, payload[0] == rawValue else { throw .notePayload }
    guard payload[1] == Self.version else { throw .version }
    guard payload.count == Self.headerBytes + contentBytes else { throw .notePayload }
    return payload.dropFirst(Self.headerBytes)
  }
}
