import EWBase

/// A beacon's address, with the same fields as iBeacon's.
public struct Address: BitwiseCopyable {
  static var bytes: Int { 20 }

  public var uuid: InlineArray<16, UInt8>
  public var major: UInt16
  public var minor: UInt16

  public init(uuid: InlineArray<16, UInt8>, major: UInt16, minor: UInt16) {
    (self.uuid, self.major, self.minor) = (uuid, major, minor)
  }

  func write(to writer: inout ByteWriter) {
    writer.add(uuid.span)
    writer.add(UInt32(major), width: 2)
    writer.add(UInt32(minor), width: 2)
  }
}

public typealias Code = InlineArray<8, UInt8>

/// What a beacon's frame carries.
public struct Announcement {
  static var bytes: Int { 2 + Address.bytes + 8 }
  /// The payload's first byte. Notes and exchange messages never begin with it.
  private static var kind: UInt32 { 0x0B }
  private static var version: UInt32 { 1 }

  public let address: Address
  public let code: Code

  func write(to payload: Region<UInt8>) {
    var writer = ByteWriter(payload)
    writer.add(Self.kind, width: 1)
    writer.add(Self.version, width: 1)
    address.write(to: &writer)
    writer.add(code.span)
  }
}

extension Announcement {
  /// Parses a payload, without verifying its code.
  public init(_ payload: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(payload)
    guard payload.count >= 2, reader.number(1) == Self.kind else { throw .notABeacon }
    guard reader.number(1) == Self.version else { throw .version }
    guard payload.count == Self.bytes else { throw .notABeacon }
    address = Address(
      uuid: reader.array(), major: UInt16(reader.number(2)), minor: UInt16(reader.number(2)))
    code = reader.array()
  }
}
