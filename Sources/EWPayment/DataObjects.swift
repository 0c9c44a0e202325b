import EWBase
import EWExchange

/// The EMV data objects that a token's payment may carry. EMV Book 3, annex A, defines them.
enum Tag: UInt32 {
  // The terminal's.
  case amount = 0x9F02
  case otherAmount = 0x9F03
  case currency = 0x5F2A
  case transactionType = 0x9C
  case unpredictableNumber = 0x9F37
  // The wallet's.
  case country = 0x9F1A
  case terminalResults = 0x95
  case date = 0x9A
  case interchangeProfile = 0x82
  case application = 0x84
  case sequenceNumber = 0x5F34
  case cryptogramKind = 0x9F27
  case verificationResults = 0x9F34
  case counter = 0x9F36
  case issuerData = 0x9F10
  case cryptogram = 0x9F26

  /// The most bytes in its value.
  var length: Int {
    switch self {
    case .transactionType, .sequenceNumber, .cryptogramKind: 1
    case .currency, .country, .interchangeProfile, .counter: 2
    case .date, .verificationResults: 3
    case .unpredictableNumber: 4
    case .terminalResults: 5
    case .amount, .otherAmount: 6
    case .cryptogram: 8
    case .application: 16
    case .issuerData: 32
    }
  }

  func allows(length count: Int) -> Bool {
    count == length || (self == .application || self == .issuerData) && count > 0 && count < length
  }
}

/// Data objects in BER-TLV, as in ISO 8583's field 55. Zeros may stand between and after them.
struct DataObjects {
  private var reader: ByteReader

  init(_ bytes: Region<UInt8>) { reader = ByteReader(bytes) }

  /// Reads the next object. Its tag is nil if `Tag` does not list it.
  @inline(never)
  mutating func next() throws(Failure) -> (tag: Tag?, value: Region<UInt8>)? {
    var number: UInt32 = 0
    while number == 0 {
      guard reader.rest.count > 0 else { return nil }
      number = reader.number(1)
    }
    // A tag continues if its first byte ends in five 1 bits, and then while the top bit is set.
    var goesOn = number & 0x1F == 0x1F
    while goesOn {
      guard number < 1 << 24 else { throw .emv }
      number = number << 8 | reader.number(1)
      goesOn = number & 0x80 != 0
    }
    let length = reader.number(1)
    let value = reader.bytes(Int(length == 0x81 ? reader.number(1) : length))
    guard reader.isIntact, length < 0x80 || length == 0x81 else { throw .emv }
    return (Tag(rawValue: number), value)
  }

  /// Nil if the tag is absent. A duplicate is refused, since two readers might pick different
  /// values.
  @inline(never)
  func find(_ tag: Tag) throws(Failure) -> Region<UInt8>? {
    var (rest, found): (DataObjects, Region<UInt8>?) = (self, nil)
    while let object = try rest.next() {
      guard object.tag == tag else { continue }
      guard found == nil, tag.allows(length: object.value.count) else { throw .emv }
      found = object.value
    }
    return found
  }

  func value(of tag: Tag) throws(Failure) -> Region<UInt8> {
    guard let value = try find(tag) else { throw .emv }
    return value
  }

  /// The value of a numeric object, which has two decimal digits to a byte.
  @inline(never)
  func decimal(of tag: Tag) throws(Failure) -> UInt64 {
    let bytes = try value(of: tag)
    var number: UInt64 = 0
    for i in bytes.indices {
      let (tens, ones) = (UInt32(bytes[i] >> 4).wide, UInt32(bytes[i] & 15).wide)
      guard tens < 10, ones < 10 else { throw .emv }
      number = number &* 100 &+ tens &* 10 &+ ones
    }
    return number
  }

  /// EMV leaves the century out.
  func date() throws(Failure) -> Day {
    guard let day = try? Day(2000_00_00 + decimal(of: .date).low) else { throw .emv }
    return day
  }
}

extension ByteWriter {
  /// Writes an object's tag and length, and returns the place for its value.
  @inline(never)
  mutating func reserve(_ tag: Tag, length: Int) -> Region<UInt8> {
    if tag.rawValue > 0xFF { add(tag.rawValue >> 8, width: 1) }
    add(tag.rawValue & 0xFF, width: 1)
    add(UInt32(length), width: 1)
    return reserve(length)
  }

  mutating func add(_ tag: Tag, _ value: Region<UInt8>) {
    reserve(tag, length: value.count).copy(from: value)
  }

  /// Writes a number with its high byte first. With `radix` 10, each half of a byte is one digit.
  @inline(never)
  mutating func add(_ tag: Tag, _ number: UInt64, radix: UInt64 = 16) {
    let value = reserve(tag, length: tag.length)
    var rest = number
    for i in value.indices {
      let low = (rest % radix).low
      rest /= radix
      value[value.count - 1 - i] = UInt8(truncatingIfNeeded: (rest % radix).low &<< 4 | low)
      rest /= radix
    }
  }
}
