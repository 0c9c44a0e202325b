import EWBase

/// CRC-16/MODBUS: polynomial 0x8005 reflected, starting from 0xFFFF.
public struct CRC16 {
  public private(set) var value: UInt16 = 0xFFFF

  public init() {}

  public init(_ bytes: Region<UInt8>) { add(bytes) }

  public mutating func add(_ byte: UInt8) {
    value = (value >> 8) ^ crc16Table[Int(UInt8(truncatingIfNeeded: value) ^ byte)]
  }

  public mutating func add(_ bytes: Region<UInt8>) {
    for i in bytes.indices { add(bytes[i]) }
  }
}

/// The CRC-32 of Ethernet and zlib: polynomial 0x04C11DB7 reflected, inverted before and after.
public struct CRC32 {
  private var register: UInt32 = 0xFFFF_FFFF

  public init() {}

  public init(_ bytes: Region<UInt8>) { add(bytes) }

  public var value: UInt32 { ~register }

  public mutating func add(_ byte: UInt8) {
    register = (register >> 8) ^ crc32Table[Int(UInt8(truncatingIfNeeded: register) ^ byte)]
  }

  public mutating func add(_ bytes: Region<UInt8>) {
    for i in bytes.indices { add(bytes[i]) }
  }
}
