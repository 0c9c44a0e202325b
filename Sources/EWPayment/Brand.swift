/// A card's scheme, from the start of its number. National schemes are `other`, and are accepted.
public enum Brand: Sendable {
  case visa, mastercard, americanExpress, discover, dinersClub, jcb, unionPay, maestro, other

  init(of number: Digits<19>) {
    self =
      switch number.start {
      case 4000...4999: .visa
      case 2221...2720, 5100...5599: .mastercard
      case 3400...3499, 3700...3799: .americanExpress
      case 6011, 6440...6599: .discover
      case 3000...3059, 3095, 3600...3699, 3800...3999: .dinersClub
      case 3528...3589: .jcb
      case 6200...6299: .unionPay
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

  /// There are never more than 19.
  func allows(digits: Int) -> Bool {
    switch self {
    case .visa: digits == 13 || digits == 16 || digits >= 18
    case .mastercard: digits == 16
    case .americanExpress: digits == 15
    case .dinersClub: digits >= 14
    case .discover, .jcb, .unionPay: digits >= 16
    case .maestro, .other: digits >= 12
    }
  }

  func allows(code digits: Int) -> Bool {
    digits == (self == .americanExpress ? 4 : 3) || (self == .other && digits == 4)
  }
}
