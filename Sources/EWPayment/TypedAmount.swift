import EWBase

extension Money {
  /// An amount as people type it: 12.5, 12,50 €, $1,234.50, 1.234,50 or 1 234.50, in the digits of
  /// any script. Nothing is rounded, and what could be read in two ways, such as 1,234, is refused.
  public init(typed text: Region<UInt8>, _ currency: Currency) throws(Failure) {
    let amount = try TypedText.withPlain(text) { plain throws(Failure) in
      try TypedAmount(TypedAmount.withoutSigns(plain.trimmed, of: currency))
    }
    let decimals = try amount.decimals(exponent: Int(currency.exponent))
    var units = amount.digits
    for _ in min(decimals, Int(currency.exponent))..<Int(currency.exponent) { units &*= 10 }
    for _ in min(decimals, Int(currency.exponent))..<decimals {
      guard units % 10 == 0 else { throw .tooPrecise }
      units /= 10
    }
    guard !amount.mayHideThousands(decimals: decimals, in: currency) else { throw .ambiguous }
    try self.init(units: units, currency)
  }
}

/// A typed number, as runs of digits separated by marks.
private struct TypedAmount {
  private static var maxRuns: Int { 8 }
  private static var space: UInt8 { 0x20 }
  private static var point: UInt8 { 0x2E }
  private static var comma: UInt8 { 0x2C }

  /// All the digits as one number.
  private(set) var digits: UInt64 = 0
  private var runs = 1
  private var lengths = InlineArray<8, Int>(repeating: 0)
  /// The mark before each run: a point, a comma, or a space for any other kind of grouping.
  private var marks = InlineArray<8, UInt8>(repeating: 0)
  private var startsWithZero = false
  /// Only zeros stand before the first mark.
  private var isBelowOne = true

  /// Checks and removes a currency sign at either end. A point after a sign belongs to the sign, so
  /// "Rs.50" is fifty. The exception is "$.50", which is fifty cents.
  static func withoutSigns(_ text: Region<UInt8>, of currency: Currency) throws(Failure)
    -> Region<UInt8>
  {
    var (start, end) = (0, text.count)
    while start < end, text[start] &- 0x30 > 9 { start += 1 }
    while start < end, text[end - 1] &- 0x30 > 9 { end -= 1 }
    guard start < end else { throw .amount }
    if start == 1, mark(text[0]) != nil { start = 0 }
    if start >= 2, text[start - 1] == point, text[start - 2] == UInt8(ascii: "$") { start -= 1 }
    if end == text.count - 1, mark(text[end]) != nil { end += 1 }
    try currency.check(sign: text.prefix(start).trimmed)
    try currency.check(sign: text.dropFirst(end).trimmed)
    return text.prefix(end).dropFirst(start)
  }

  init(_ text: Region<UInt8>) throws(Failure) {
    startsWithZero = text[0] == 0x30
    for i in text.indices {
      if let mark = Self.mark(text[i]), runs < Self.maxRuns {
        marks[runs] = mark
        runs += 1
        continue
      }
      // The limit of 10^14 leaves room in 64 bits for this digit and an exponent of up to 4.
      guard text[i] &- 0x30 <= 9, digits < 100_000_000_000_000, lengths[runs - 1] < 32 else {
        throw .amount
      }
      digits = digits &* 10 + UInt32(text[i] - 0x30).wide
      lengths[runs - 1] += 1
      if runs == 1 { isBelowOne = digits == 0 }
    }
  }

  /// How many of the digits follow the decimal mark.
  func decimals(exponent: Int) throws(Failure) -> Int {
    let last = runs - 1
    guard last > 0 else { return 0 }
    let hasFraction = marks[last] != Self.space && (last == 1 || marks[last] != marks[1])
    if last == 1, hasFraction, lengths[1] == 3, !startsWithZero, lengths[0] >= 1, lengths[0] <= 3,
      marks[1] != TypedBytes.arabicPoint
    {
      if exponent == 0 { return 0 }
      // A form like 1.234 could mean thousands or decimals. It is read as decimals only if the mark
      // is a point and the currency has three decimal places.
      guard exponent == 3, marks[1] == Self.point else { throw .ambiguous }
    }
    let groups = hasFraction ? last : runs
    for run in 1..<max(groups, 1) {
      // Indian grouping, as in 12,34,567, has groups of two before the last three digits.
      let fits = lengths[run] == 3 || (lengths[run] == 2 && run < groups - 1)
      guard fits, marks[run] == marks[1], marks[1] != TypedBytes.arabicPoint, lengths[0] >= 1,
        lengths[0] <= 3, !startsWithZero
      else { throw .amount }
    }
    return hasFraction ? lengths[last] : 0
  }

  /// Whether zeros beyond the currency's decimals may be thousands with a slip in them, as in
  /// 1500,000 or 10,00 yen. To read those as decimals would shrink the sale.
  func mayHideThousands(decimals: Int, in currency: Currency) -> Bool {
    guard decimals > Int(currency.exponent), !isBelowOne else { return false }
    let mark = marks[runs - 1]
    if runs == 2, mark == Self.comma, currency.exponent == 0 { return true }
    let isThousandsMark = mark == Self.comma || (mark == Self.point && currency.groupsWithAPoint)
    if runs == 2, lengths[0] <= 3, isThousandsMark { return true }
    // Programs write 1500.00 in any currency, and databases pad to four decimals, as in 12.5000.
    let isPadded = currency.exponent > 0 && decimals >= 4 && mark == Self.point
    return decimals > 2 && !isPadded
  }

  private static func mark(_ byte: UInt8) -> UInt8? {
    if byte == point || byte == comma || byte == TypedBytes.arabicPoint { return byte }
    return byte == space || byte == 0x27 ? space : nil  // or an apostrophe
  }
}

extension Currency {
  /// Whether everyday prices run to thousands and mark them with a point, as in 25.000 dong. These
  /// are CLP, COP, IDR, ISK, LAK, PYG and VND.
  fileprivate var groupsWithAPoint: Bool {
    switch number {
    case 152, 170, 352, 360, 418, 600, 704: true
    default: false
    }
  }
}
