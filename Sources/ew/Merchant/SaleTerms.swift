/// How a sale is offered and decided. All of it is checked before a password is asked for.
struct SaleTerms {
  static let silent = Option(name: "silent", help: "keep the whole exchange above 17 kHz")
  static let onHail = Option(name: "on-hail", help: "play the offer only when a wallet asks for it")
  static let lifetime = Option(
    name: "lifetime", value: "SECONDS", help: "how long the offer is played (default: 90)")
  static let options = Acquirer.options + [silent, onHail, lifetime, .volume] + Option.devices

  var isSilent: Bool
  let acquirer: Acquirer
  let volume: Int
  let asksCashier: Bool
  private let waitsForHail: Bool
  /// In seconds.
  private let lifetime: Int

  init(_ session: VaultSession) throws {
    let arguments = session.arguments
    let units = ["s": 1.0, "m": 60, "min": 60]
    lifetime =
      try arguments.integer(
        Self.lifetime, in: 1...Till.maxLifetime, units: units,
        expected: "whole seconds from 1 to \(Till.maxLifetime)") ?? 90
    acquirer = try Acquirer(arguments)
    volume = try arguments.volume()
    (isSilent, asksCashier) = (arguments.has(Self.silent), !arguments.has(.yes))
    waitsForHail = arguments.has(Self.onHail)
  }

  var gateway: Gateway? { acquirer.gateway }

  func check(_ kind: SaleKind) throws {
    guard kind == .hold, gateway?.takes.contains(.followUps) == false else { return }
    throw Problem(
      "a hold needs a gateway that can complete it",
      advice: "If yours can, give \(Acquirer.takes.long) with follow-ups.")
  }

  func sale(_ amount: Money, id: String) -> Till.Sale {
    var sale = Till.Sale(amount, id: id)
    sale.asksCashier = asksCashier
    sale.isTrial = gateway == nil
    sale.lifetime = lifetime
    sale.isSilent = isSilent
    sale.waitsForHail = waitsForHail
    sale.acquirerTime = acquirer.time
    // A trial has no gateway that would have to support tokens, so it accepts them.
    sale.takes = gateway?.takes ?? .tokens
    return sale
  }
}
