import EWBase
import EWExchange
import EWPayment
import EWTestSupport

final class TerminalSide: Device {
  var terminal = try! makeTerminal(Fixture.credentials(Fixture.certificate()))
  var cards: [Card] = []
  var outcomes: [Outcome] = []

  override func turn(at now: Int) {
    while let event = terminal.it.poll(now: UInt32(now), on: &channel) {
      if case .authorize(let card) = event { cards.append(card) }
      if case .outcome(let outcome) = event { outcomes.append(outcome) }
    }
  }
}

final class WalletSide: Device {
  var wallet = try! makeWallet()
  var outcomes: [Outcome] = []
  /// In place of the wallet's own polling, for a client that sends what no wallet would.
  var isBareClient = false

  var offerID: UInt64 { wallet.it.client.offer?.id ?? 0 }

  func approve(_ card: Card) throws -> [UInt8] {
    try wallet.it.approve(offerID: offerID, with: card, fresh: nextFresh())
  }

  func pay(_ record: [UInt8]) throws { try record.withRegion { try wallet.it.pay(Record($0)) } }

  override func turn(at now: Int) {
    let (now, today) = (UInt32(now), Fixture.today)
    if isBareClient {
      _ = wallet.it.client.poll(now: now, today: today, on: &channel) { _ in true }
    }
    while !isBareClient, let event = wallet.it.poll(now: now, today: today, on: &channel) {
      if case .outcome(let outcome) = event { outcomes.append(outcome) }
    }
  }
}

/// A terminal and a wallet on a perfect channel. A second passes after each thing that they do.
final class Counter: Room {
  let (till, payer) = (TerminalSide(), WalletSide())

  init() {
    super.init(tick: 100)
    devices = [till, payer]
  }

  func charge(_ id: String) throws {
    let terms = Terms(today: Fixture.today, lifetime: 60, isSilent: false)
    try till.terminal.it.charge(sale(id), terms, fresh: till.nextFresh(), on: &till.channel)
    try run(for: 1000)
  }

  @discardableResult
  func pay(with card: Card) throws -> [UInt8] {
    let record = try payer.approve(card)
    try payer.pay(record)
    try run(for: 1000)
    return record
  }

  func send(_ bytes: [UInt8]) throws {
    let (wallet, id) = (payer.wallet, payer.offerID)
    try bytes.withRegion {
      let record = try wallet.it.client.seal($0, offerID: id, fresh: payer.nextFresh())
      try wallet.it.client.play(record)
    }
    try run(for: 1000)
  }

  func decide(_ outcome: Outcome) throws {
    try till.terminal.it.decide(outcome)
    try run(for: 1000)
  }
}
