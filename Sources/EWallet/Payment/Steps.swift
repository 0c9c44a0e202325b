/// Identifies a step that needs a reply. Pass it back with the reply, so that a late reply is not
/// applied to a different step.
public struct Question: Equatable, Sendable {
  let number: UInt32
}

/// A payment to store. It replaces any stored payment with the same idempotency key.
public struct Payment: Equatable, Sendable {
  /// What was asked for.
  public let offer: Offer
  /// The masked card, or nil if the wallet's reply held no valid card.
  public let card: CardLabel?
  /// The payment's state, which is pending the first time that it is stored.
  public let outcome: Outcome
  /// Secret data, which you must store encrypted. A payer's record holds a key for resuming the
  /// payment after a restart. A till's holds the card's number, for a reversal. If it is nil, erase
  /// any record that you stored earlier.
  public let record: Secret?
  /// At a till, whether a `Clerk` may ask the acquirer about this payment.
  public let hasFollowUps: Bool
  /// At a payer, the paying token's new `counter`. Store it as durably as the payment.
  public let tokenCounter: Int?

  init(_ step: ew_step) throws {
    offer = try Offer(step)
    card = step.label.map { CardLabel($0.pointee) }
    outcome = try Outcome(step)
    record = step.copyRecord()
    hasFollowUps = step.has_follow_ups == 1
    tokenCounter = step.token_counter == 0 ? nil : Int(step.token_counter)
  }
}

extension ew_step {
  var question: Question { Question(number: number) }
  var wait: Double { Double(wait_ms) / 1000 }

  func copyRecord() -> Secret? {
    record.map { Secret(UnsafeRawBufferPointer(start: $0, count: record_length)) }
  }
}

extension ew_past_payment {
  init(id: UInt64, status: Outcome.Status) {
    self.init()
    size = structSize(Self.self)
    self.id = id
    self.status = status.code
  }
}

// Times are seconds in a Double, because Duration needs iOS 16.
extension Double {
  /// At least 1, since the core takes 0 for its default.
  var coreMilliseconds: UInt32 {
    // Adding a half rounds, where `rounded()` would make every program link libm.
    UInt32(Self.minimum(.maximum(1000 * self + 0.5, 1), Double(UInt32.max)))
  }
}

/// Polls the core until it has no step, or one that `translate` knows.
func nextStep<Step>(poll: (inout ew_step) -> Int32, translate: (Int32, ew_step) throws -> Step?)
  throws -> Step?
{
  var raw = ew_step()
  raw.size = structSize(ew_step.self)
  while case let kind = try checked(poll(&raw)), kind != EW_STEP_NONE {
    if let step = try translate(kind, raw) { return step }
  }
  return nil
}

/// A case that the C interface has a number for.
protocol Coded: CaseIterable {
  var code: UInt32 { get }
}

extension Coded {
  init(code: UInt32) throws {
    guard let found = Self.allCases.first(where: { $0.code == code }) else {
      throw EWalletError.version
    }
    self = found
  }
}

/// Owns copies of the values that a C struct's fields point to. They are wiped on release, because
/// an acquirer's message may quote a card number.
final class Loans {
  private var copies: [Memory] = []

  func add<Raw: BitwiseCopyable>(value: Raw?) -> UnsafePointer<Raw>? {
    guard let value else { return nil }
    let copy = Memory(count: MemoryLayout<Raw>.size)
    copies.append(copy)
    return UnsafePointer(copy.start.initializeMemory(as: Raw.self, repeating: value, count: 1))
  }

  func add(secret: Secret?) -> UnsafeRawPointer? {
    guard let copy = secret?.withUnsafeBytes({ Memory(copying: $0) }) else { return nil }
    copies.append(copy)
    return UnsafeRawPointer(copy.start)
  }

  /// A zero in the text would end it, so that becomes a space.
  func add(_ text: String) -> UnsafePointer<CChar> {
    let copy = Memory(count: text.utf8.count + 1)
    copy.bytes.copyBytes(from: text.utf8.lazy.map { $0 == 0 ? UInt8(ascii: " ") : $0 })
    copies.append(copy)
    return UnsafePointer(copy.start.assumingMemoryBound(to: CChar.self))
  }
}
