/// An amount as it was typed, which may leave its currency to the account.
struct Price {
  private let amount: String
  let currency: String?

  /// One currency for each number of decimals: 2, 0, 3 and 4.
  private static let samples = ["EUR", "JPY", "KWD", "CLF"]

  /// Refuses an amount that is invalid in every currency, before the vault is unlocked to find the
  /// account's. `text` may have a currency code before or after the number.
  init(_ text: String, currency given: String? = nil) throws {
    func isLetter(_ each: Character) -> Bool { each.isASCII && each.isLetter }
    let maySplit = given == nil && text.contains(where: \.isNumber)
    if maySplit, text.reversed().prefix(while: isLetter).count == 3 {
      (amount, currency) = (String(text.dropLast(3)), try Self.currency(String(text.suffix(3))))
    } else if maySplit, text.prefix(while: isLetter).count == 3 {
      (amount, currency) = (String(text.dropFirst(3)), try Self.currency(String(text.prefix(3))))
    } else {
      (amount, currency) = (text, try given.map(Self.currency))
    }
    if !Self.samples.contains(where: couldBe) {
      _ = try money(in: Self.samples[0], isGuess: currency == nil)
    }
  }

  /// Whether the amount could be valid in a currency like `sample`. Another currency's sign is
  /// allowed here, since it may turn out to be the account's.
  private func couldBe(in sample: String) -> Bool {
    do { _ = try Money(amount, currency: currency ?? sample) } catch {
      return currency == nil && error as? EWalletError == .otherCurrency
    }
    return true
  }

  /// The letters in capitals, if there is such a currency.
  static func currency(_ text: String) throws -> String {
    guard (try? Money("1", currency: text)) != nil else {
      throw Problem(
        "there is no currency '\(text)'",
        advice: "Give its three ISO 4217 letters, such as EUR, USD or JPY.")
    }
    return text.uppercased()
  }

  func money(in usual: String) throws -> Money { try money(in: usual, isGuess: false) }

  private func money(in usual: String, isGuess: Bool) throws -> Money {
    let (currency, amount) = (currency ?? usual, try VaultSession.tidied(Array(amount.utf8)))
    do { return try Money(amount, currency: currency) } catch let error as EWalletError {
      switch error {
      case .ambiguous:
        throw Problem(
          "'\(amount)' is ambiguous: its mark could be for decimals or for thousands",
          advice: "Leave the thousands unmarked, as in 1234, and add no spare zeros.")
      case .otherCurrency:
        throw Problem(
          "'\(amount)' has the sign of a currency other than \(currency)",
          advice: "Leave the sign out if you mean \(currency).")
      case .tooPrecise:
        let decimals = counted(try Money("1", currency: currency).exponent, "decimal")
        throw Problem(
          "'\(amount)' is too precise for "
            + (isGuess ? "any currency" : "\(currency), which has \(decimals)"),
          advice: "An amount is never rounded. Give it exactly.")
      default:
        throw Problem(
          "'\(amount)' is not an amount",
          advice: "Give one above zero, of up to 12 digits, such as 12.50, 12,50 or 12.50 EUR.")
      }
    }
  }
}
