import EWBase

/// A currency of ISO 4217.
public struct Currency: Equatable, Sendable {
  /// Such as 978.
  public let number: UInt32
  /// The decimal places of its minor unit.
  public let exponent: UInt32

  /// A currency that is not in the table is accepted as given. A known one with a different
  /// exponent is refused, because the payer would see one amount and be charged another.
  public init(number: UInt32, exponent: UInt32) throws(Failure) {
    (self.number, self.exponent) = (number, exponent)
    guard number > 0, number <= 999, exponent <= 4 else { throw .currency }
    guard entry.map({ Self.digit($0[6]) == exponent }) ?? true else { throw .currency }
  }

  /// Three letters, in either case.
  public init(code: Region<UInt8>) throws(Failure) {
    let entry = Self.find { entry in
      code.count == 3 && code[0] & ~0x20 == entry[0] && code[1] & ~0x20 == entry[1]
        && code[2] & ~0x20 == entry[2]
    }
    guard let entry else { throw .currency }
    (number, exponent) = (Self.number(in: entry), Self.digit(entry[6]))
  }

  /// Its three letters, if it is in the table.
  public var code: Region<UInt8>? { entry?.prefix(3) }

  private var entry: Region<UInt8>? { Self.find { Self.number(in: $0) == number } }

  private static func digit(_ character: UInt8) -> UInt32 { UInt32(character &- 0x30) }

  private static func number(in entry: Region<UInt8>) -> UInt32 {
    100 * digit(entry[3]) + 10 * digit(entry[4]) + digit(entry[5])
  }

  private static func find(_ matches: (Region<UInt8>) -> Bool) -> Region<UInt8>? {
    var rest = Region(text: table)
    while rest.count > 0, !matches(rest) { rest = rest.dropFirst(8) }
    return rest.count > 0 ? rest.prefix(7) : nil
  }

  /// Letters, number and exponent, for every code that has a minor unit, as of 2026-01-01.
  private static var table: StaticString {
    """
    AED7842 AFN9712 ALL0082 AMD0512 AOA9732 ARS0322 AUD0362 AWG5332 AZN9442 BAM9772 BBD0522 BDT0502
    BHD0483 BIF1080 BMD0602 BND0962 BOB0682 BOV9842 BRL9862 BSD0442 BTN0642 BWP0722 BYN9332 BZD0842
    CAD1242 CDF9762 CHE9472 CHF7562 CHW9482 CLF9904 CLP1520 CNY1562 COP1702 COU9702 CRC1882 CUP1922
    CVE1322 CZK2032 DJF2620 DKK2082 DOP2142 DZD0122 EGP8182 ERN2322 ETB2302 EUR9782 FJD2422 FKP2382
    GBP8262 GEL9812 GHS9362 GIP2922 GMD2702 GNF3240 GTQ3202 GYD3282 HKD3442 HNL3402 HTG3322 HUF3482
    IDR3602 ILS3762 INR3562 IQD3683 IRR3642 ISK3520 JMD3882 JOD4003 JPY3920 KES4042 KGS4172 KHR1162
    KMF1740 KPW4082 KRW4100 KWD4143 KYD1362 KZT3982 LAK4182 LBP4222 LKR1442 LRD4302 LSL4262 LYD4343
    MAD5042 MDL4982 MGA9692 MKD8072 MMK1042 MNT4962 MOP4462 MRU9292 MUR4802 MVR4622 MWK4542 MXN4842
    MXV9792 MYR4582 MZN9432 NAD5162 NGN5662 NIO5582 NOK5782 NPR5242 NZD5542 OMR5123 PAB5902 PEN6042
    PGK5982 PHP6082 PKR5862 PLN9852 PYG6000 QAR6342 RON9462 RSD9412 RUB6432 RWF6460 SAR6822 SBD0902
    SCR6902 SDG9382 SEK7522 SGD7022 SHP6542 SLE9252 SOS7062 SRD9682 SSP7282 STN9302 SVC2222 SYP7602
    SZL7482 THB7642 TJS9722 TMT9342 TND7883 TOP7762 TRY9492 TTD7802 TWD9012 TZS8342 UAH9802 UGX8000
    USD8402 USN9972 UYI9400 UYU8582 UYW9274 UZS8602 VED9262 VES9282 VND7040 VUV5480 WST8822 XAD3962
    XAF9500 XCD9512 XCG5322 XOF9520 XPF9530 YER8862 ZAR7102 ZMW9672 ZWG9242
    """
  }
}
