import EWBase

extension Money {
  /// An amount as people type it: 12.5, 12,50, 1,234.50, 1.234,50 or 1 234.50. Nothing is rounded,
  /// and what could be read in two ways, such as 1,234, is refused.
  public init(typed text: Region<UInt8>, _ currency: Currency) throws(Failure) {
    let amount = try TypedAmount(text)
    let decimals = try amount.decimals(exponent: Int(currency.exponent))
    var units = amount.digits
    for _ in min(decimals, Int(currency.exponent))..<Int(currency.exponent) { units &*= 10 }
    for _ in min(decimals, Int(currency.exponent))..<decimals {
      guard units % 10 == 0 else { throw .tooPrecise }
      units /= 10
    }
    try self.init(units: units, currency)
  }
}

/// Runs of digits with a mark between each and the next.
private struct TypedAmount {
  private static var maxRuns: Int { 8 }
  private static var space: UInt8 { 0x20 }
  private static var point: UInt8 { 0x2E }

  /// All the digits as one number.
  private(set) var digits: UInt64 = 0
  private var runs = 1
  private var lengths = InlineArray<8, Int>(repeating: 0)
  /// The mark before each run: a point, a comma, or a space for any other kind of grouping.
  private var marks = InlineArray<8, UInt8>(repeating: 0)
  private var startsWithZero = false

  init(_ text: Region<UInt8>) throws(Failure) {
    var rest = text
    while rest.count > 0, rest[0] <= Self.space { rest = rest.dropFirst(1) }
    while rest.count > 0, rest[rest.count - 1] <= Self.space { rest = rest.prefix(rest.count - 1) }
    startsWithZero = rest.count > 0 && rest[0] == 0x30
    while rest.count > 0 {
      if rest[0] >= 0x30, rest[0] <= 0x39 {
        // Leaves room for four more zeros.
        guard digits < 100_000_000_000_000, lengths[runs - 1] < 32 else { throw .amount }
        digits = digits &* 10 + UInt32(rest[0] - 0x30).wide
        lengths[runs - 1] += 1
        rest = rest.dropFirst(1)
        continue
      }
      guard runs < Self.maxRuns, let (mark, width) = Self.mark(at: rest) else { throw .amount }
      marks[runs] = mark
      runs += 1
      rest = rest.dropFirst(width)
    }
  }

  /// How many of the digits follow the decimal mark.
  func decimals(exponent: Int) throws(Failure) -> Int {
    let last = runs - 1
    guard last > 0 else { return 0 }
    let hasFraction = marks[last] != Self.space && (last == 1 || marks[last] != marks[1])
    if last == 1, hasFraction, lengths[1] == 3, !startsWithZero, lengths[0] >= 1, lengths[0] <= 3 {
      // Only where three decimals after a point are the usual way to write it is it not a thousand.
      guard exponent == 3, marks[1] == Self.point else { throw .ambiguous }
    }
    let groups = hasFraction ? last : runs
    for run in 1..<max(groups, 1) {
      // Indian grouping has twos before its last three.
      let fits = lengths[run] == 3 || (lengths[run] == 2 && run < groups - 1)
      guard fits, marks[run] == marks[1], lengths[0] >= 1, lengths[0] <= 3, !startsWithZero else {
        throw .amount
      }
    }
    return hasFraction ? lengths[last] : 0
  }

  private static func mark(at text: Region<UInt8>) -> (mark: UInt8, width: Int)? {
    let start = text.number(at: 0, width: min(text.count, 3))
    if text[0] == point || text[0] == 0x2C { return (text[0], 1) }
    if text[0] == space || text[0] == 0x27 { return (space, 1) }  // or an apostrophe
    if start & 0xFFFF == 0xA0C2 { return (space, 2) }  // a no-break space
    // A narrow no-break space, or a typographer's apostrophe.
    return start == 0xAF_80E2 || start == 0x99_80E2 ? (space, 3) : nil
  }
}
