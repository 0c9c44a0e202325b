// The wallet of docs/apps.md, which is compiled with this file, pays a till through the stand-in.

import AVFAudio
import EWallet
import EWalletSound
import Foundation

/// The app around that wallet, and the till that it hears. `mishap` comes half a second in.
final class App: @unchecked Sendable {
  let today = Day(year: 2030, month: 4, day: 20)
  let issuers: [PublicKey]
  let deviceSecret = SecretKey.random()
  private(set) var milliseconds: UInt32 = 0
  private let masterKey = SecretKey.random()
  private let till: Till

  init(rate: Int, mishap: @escaping () -> Void) throws {
    let (issuer, key) = (SecretKey.random(), SecretKey.random())
    issuers = [try issuer.issuerKey()]
    let request = try CertificateRequest(
      name: "Shop", merchantID: "M1", terminalID: "T1", key: key.terminalKey())
    let certificate = try Certificate(issuing: request, until: today, with: issuer)
    till = try Till(link: Link(rate: max(rate, 16000)), certificate: certificate, key: key)
    var sale = try Till.Sale(Money("9.40", currency: "eur"), id: "SALE-1")
    sale.takes = .tokens
    try till.start(sale, counter: 1, today: today)
    (Device.rate, Device.output) = (Double(rate), .headphones)
    Device.air = { [unowned self] played in
      milliseconds += 20
      if milliseconds == 500 { mishap() }
      till.link.push(played.map { Int16(8192 * $0) })
      do { try serve() } catch { fatalError("\(error)") }
      let said = till.link.pull(played.count).map { Float($0) / 131072 }
      return said + repeatElement(0, count: played.count - said.count)
    }
  }

  private func serve() throws {
    while let step = try till.poll(now: milliseconds) {
      switch step {
      case .recall(let question, _), .store(let question, _): try till.reply(true, to: question)
      case .authorize(let question, _, _): try till.answer(.init(.approved), to: question)
      default: break
      }
    }
  }

  func unlockToken(toPay: Offer) async throws -> Token {
    let number = try Card(number: "4895370012003478", expiryYear: 2049, expiryMonth: 4)
    return try Token(issuing: number, with: masterKey)
  }

  func askTipOrOpenAmount(_: Offer) async -> Money? { nil }
  func clearOffer() {}
  func history() -> [(UInt64, Payer.PastPayment)] { [] }
  func storeAsUnknown(_: UInt64) {}
  func store(_: Payment) -> Bool { true }
  func update(_: UInt64, _: Outcome, _: Secret?) -> Bool { true }
  func nextCounter() -> UInt64 { 1 }
  func show(_: Offer, mayPayTwice: Bool) {}
  func show(_ outcome: Outcome) { print(outcome.status, terminator: "") }
  func show(_ error: any Error) { print(error, terminator: "") }
}

func post(_ name: Notification.Name, _ type: AVAudioSession.InterruptionType? = nil) {
  let details = type.map { [AVAudioSessionInterruptionTypeKey: $0.rawValue] }
  NotificationCenter.default.post(name: name, object: Device.engine, userInfo: details)
}

func reconfigure(rate: Double) {
  Device.engine?.stop()
  Device.rate = rate
  post(.AVAudioEngineConfigurationChange)
}

func scene(_ name: String, rate: Int = 48000, mishap: @escaping @Sendable () -> Void = {})
  async throws
{
  print(name, terminator: ": ")
  let app = try App(rate: rate, mishap: mishap)
  do { try await Task { try await Wallet(app).pay() }.value } catch { app.show(error) }
  print(Device.isActive ? ", and the session is still held" : "")
}

try await scene("48 kHz")
try await scene("44.1 kHz", rate: 44100)
try await scene("a headset") {
  Device.output = .headphones
  post(AVAudioSession.routeChangeNotification)
}
try await scene("the engine stops") { reconfigure(rate: 48000) }
try await scene("another rate") { reconfigure(rate: 16000) }
try await scene("a call") { post(AVAudioSession.interruptionNotification, .began) }
try await scene("an earlier call ends") { post(AVAudioSession.interruptionNotification, .ended) }
try await scene("a reset") { post(AVAudioSession.mediaServicesWereResetNotification) }
try await scene("cancelled") { withUnsafeCurrentTask { $0?.cancel() } }
try await scene("no microphone", rate: 0)
