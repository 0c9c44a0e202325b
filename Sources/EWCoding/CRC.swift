import EWBase

/// CRC-16/MODBUS: polynomial 0x8005 reflected, starting from 0xFFFF.
public struct CRC16 {
  public private(set) var value: UInt16 = 0xFFFF

  public init() {}

  public init(_ bytes: Region<UInt8>) { add(bytes) }

  public mutating func add(_ byte: UInt8) {
    value ^= UInt16(byte)
    for _ in 0..<2 { value = (value >> 4) ^ crc16Table[Int(value & 15)] }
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
    register ^= UInt32(byte)
    for _ in 0..<2 { register = (register >> 4) ^ crc32Table[Int(register & 15)] }
  }

  public mutating func add(_ bytes: Region<UInt8>) {
    for i in bytes.indices { add(bytes[i]) }
  }
}
