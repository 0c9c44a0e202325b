/// A card's scheme, from the start of its number. National schemes, and ranges that several schemes
/// share, are `other`, and are accepted.
public enum Brand: Sendable {
  case visa, mastercard, americanExpress, discover, dinersClub, jcb, unionPay, maestro, other

  init(of number: Digits<19>) {
    for i in national.indices where national[i] == number.start {
      self = .other
      return
    }
    self =
      switch number.start / 100 {
      case 4000...4999: .visa
      case 2221...2720, 5100...5599: .mastercard
      case 3400...3499, 3700...3799: .americanExpress
      // Discover shares 65 with Elo, RuPay, Troy and others.
      case 6011, 6440...6499: .discover
      case 3000...3059, 3095, 3600...3699, 3800...3999: .dinersClub
      case 3528...3589: .jcb
      case 6200...6299: .unionPay
      case 8100...8171 where number.count >= 14: .unionPay
      case 5018, 5020, 5038, 5893, 6304, 6759, 6761...6763: .maestro
      default: .other
      }
  }

  public var name: StaticString {
    switch self {
    case .visa: "Visa"
    case .mastercard: "Mastercard"
    case .americanExpress: "American Express"
    case .discover: "Discover"
    case .dinersClub: "Diners Club"
    case .jcb: "JCB"
    case .unionPay: "UnionPay"
    case .maestro: "Maestro"
    case .other: "Card"
    }
  }

  /// Whether a number may have this length. `Digits<19>` already enforces the maximum.
  func allows(digits: Int) -> Bool {
    switch self {
    case .visa: digits == 13 || digits == 16 || digits >= 18
    case .mastercard: digits == 16
    case .americanExpress: digits == 15
    case .dinersClub, .unionPay: digits >= 14
    case .discover, .jcb: digits >= 16
    case .maestro, .other: digits >= 12
    }
  }

  /// Whether a security code may have this length. UnionPay allows four digits because cards in its
  /// 81 range may have been stored with four, as `other`.
  func allows(code digits: Int) -> Bool {
    self == .americanExpress
      ? digits == 4 : digits == 3 || (digits == 4 && (self == .other || self == .unionPay))
  }
}

/// The six-digit prefixes of Hipercard (3841) and Elo that lie inside other schemes' ranges.
private let national: InlineArray<12, Int> = [
  384100, 384140, 384160, 401178, 401179, 431274, 438935, 451416, 457393, 457631, 457632, 627780,
]
