// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCheckout
import EWCrypto
import EWExchange
import EWPayment
import EWTypes

/// An EW_REASON_ code in English words, as a string that is valid for ever. It is empty for a code
/// that is not known, and never null.
@_cdecl("ew_reason_text")
public func ew_reason_text(_ reason: UInt32) -> UnsafePointer<CChar> {
  cString(Reason(rawValue: reason)?.sentence ?? "")
}

/// Returns the EW_REASON_ code for a payment's stored `text`, so that you can translate it, or 0 if
/// the text is an acquirer's own. The text may have a colon and details after the reason's
/// sentence.
@_cdecl("ew_reason_of")
public func ew_reason_of(_ text: UnsafePointer<CChar>?) -> UInt32 {
  Reason(startOf: looseString(text))?.rawValue ?? 0
}

/// Overwrites memory with zeros, in a way that the compiler cannot optimise out. Use it on your own
/// copies of a card or a key.
@_cdecl("ew_wipe")
public func ew_wipe(_ memory: UnsafeMutableRawPointer?, _ size: Int) -> Int32 {
  result { () throws(Failure) in wipe(try bytes(memory, size)) }
}

/// A C string that may hold any bytes. Null reads as empty. At most 1 MiB is read, which is far
/// more than any caller keeps.
func looseString(_ pointer: UnsafePointer<CChar>?) -> Region<UInt8> {
  guard let bytes = try? bytes(pointer, 1 << 20) else { return .empty }
  for i in bytes.indices where bytes[i] == 0 { return bytes.prefix(i) }
  return bytes
}

func textCapacity(_ bytes: UInt32) throws(Failure) -> Int {
  guard bytes <= EW_MAX_TEXT else { throw .argument }
  return max(Int(bytes), Ending.textOnAir)
}

func acquirerTime(_ milliseconds: UInt32) -> UInt32 {
  milliseconds == 0 ? Order.longestAcquirer : milliseconds
}

extension Answer {
  init(_ pointer: UnsafePointer<ew_answer>?) throws(Failure) {
    let given = try sizedInput(pointer).pointee
    self.init(
      Outcome.Kind(rawValue: given.status), responseCode: looseString(given.response_code),
      authorizationCode: looseString(given.authorization_code), text: looseString(given.text),
      approvedAmount: looseString(given.approved_amount),
      reference: looseString(given.acquirer_reference))
  }
}

extension PastPayment {
  init(_ past: UnsafeMutablePointer<ew_past_payment>) throws(Failure) {
    let kind = Outcome.Kind(rawValue: past.pointee.status)
    guard past.pointee.id != 0, kind != nil || past.pointee.status == EW_OUTCOME_PENDING else {
      throw .argument
    }
    self.init(id: past.pointee.id, kind: kind)
  }
}

/// What a step points to.
struct StepDetails: BitwiseCopyable {
  var identity: ew_identity
  var amount: ew_money
  var approved: ew_money
  var remainder: ew_money
  var tip: ew_money
  var tipLimit: ew_money
  var card: ew_card
  var label: ew_card_label
  var peerKey: ew_key
  var saleID: Bytes<68>
  var reference: Bytes<32>
  var idempotencyKey: Bytes<36>
}

/// Fills in a caller's `ew_step`.
struct StepReport {
  let step: UnsafeMutablePointer<ew_step>
  private let details: UnsafeMutablePointer<StepDetails>

  /// Wipes the last step's details.
  init(to step: UnsafeMutablePointer<ew_step>?, details: Region<StepDetails>) throws(Failure) {
    (self.step, self.details) = (try sizedStruct(step), details.base)
    fillIn(self.step, with: ew_step())
    wipe(&details[0])
  }

  /// Returns the step's kind.
  @inline(never)
  func add(_ next: Step, _ question: Question) -> Int32 {
    step.pointee.number = question.number
    switch next {
    case .recall: return EW_STEP_RECALL
    case .store: return EW_STEP_STORE
    case .confirm(let milliseconds):
      step.pointee.wait_ms = milliseconds
      return EW_STEP_CONFIRM
    case .authorize(let milliseconds):
      step.pointee.wait_ms = milliseconds
      return EW_STEP_AUTHORIZE
    case .followUp(let milliseconds):
      step.pointee.wait_ms = milliseconds
      return EW_STEP_FOLLOW_UP
    case .pausing(let milliseconds):
      step.pointee.wait_ms = milliseconds
      return EW_STEP_PAUSING
    case .agree(let key):
      step.pointee.peer_key = keep(ew_key(key), in: &details.pointee.peerKey)
      return EW_STEP_AGREE
    case .offer: return EW_STEP_OFFER
    case .listening: return EW_STEP_LISTENING
    case .sending: return EW_STEP_SENDING
    case .waiting: return EW_STEP_WAITING
    case .resumed: return EW_STEP_RESUMED
    case .ended: return EW_STEP_ENDED
    case .quiet: return EW_STEP_QUIET
    case .finished: return EW_STEP_FINISHED
    }
  }

  /// `total` is nil until the payer has chosen.
  @inline(never)
  func add(_ sale: Sale, total: Money?) {
    add(total ?? sale.amount)
    step.pointee.kind = sale.kind.rawValue
    step.pointee.tip_limit = keep(units: sale.tipLimit, in: &details.pointee.tipLimit)
    step.pointee.tip = keep(units: sale.tip(in: total ?? sale.amount), in: &details.pointee.tip)
  }

  func add(_ amount: Money) {
    step.pointee.amount = keep(ew_money(amount), in: &details.pointee.amount)
  }

  func add(saleID: Region<UInt8>) {
    step.pointee.sale_id = write(to: &details.pointee.saleID) { $0.add(saleID.span) }
  }

  func add(idempotencyKey key: Region<UInt8>) {
    step.pointee.idempotency_key = write(to: &details.pointee.idempotencyKey) { $0.add(key.span) }
  }

  func add(record: Region<UInt8>) {
    step.pointee.record_length = record.count
    if record.count > 0 { step.pointee.record = UnsafePointer(record.base) }
  }

  @inline(never)
  func add(_ offer: Offer) {
    (step.pointee.counter, step.pointee.check_code) = (offer.counter, offer.checkCode)
    step.pointee.identity = keep(
      ew_identity(offer.certificate.identity), in: &details.pointee.identity)
    step.pointee.reference = write(to: &details.pointee.reference) { offer.writeReference(to: &$0) }
    step.pointee.idempotency_key = write(to: &details.pointee.idempotencyKey) {
      offer.writeIdempotencyKey(to: &$0)
    }
  }

  @inline(never)
  func add(_ card: Card) {
    step.pointee.card = keep(ew_card(card), in: &details.pointee.card)
  }

  @inline(never)
  func add(_ label: CardLabel?) {
    guard let label else { return }
    step.pointee.label = keep(ew_card_label(label), in: &details.pointee.label)
  }

  /// Add the amount or the sale first: this reads the step's amount, tip and kind.
  @inline(never)
  func add(_ ending: Ending) {
    let approved = ending.kind == .approved ? details.pointee.amount.units : ending.partialUnits
    step.pointee.approved = keep(units: approved, in: &details.pointee.approved)
    let kind = step.pointee.kind
    if ending.kind == .partial, kind == EW_SALE_PLAIN || kind == EW_SALE_TIP {
      let goods = details.pointee.amount.units &- details.pointee.tip.units
      let owed = goods &- min(approved, goods)
      step.pointee.remainder = keep(units: owed, in: &details.pointee.remainder)
    }
    step.pointee.acquirer_reference = string(at: ending.reference.bytes.base)
    step.pointee.status = ending.kind?.rawValue ?? EW_OUTCOME_PENDING
    step.pointee.reason = ending.reason?.rawValue ?? 0
    step.pointee.store_failed = ending.isUnstored ? 1 : 0
    step.pointee.response_code = string(at: ending.responseCode.bytes.base)
    step.pointee.authorization_code = string(at: ending.authorizationCode.bytes.base)
    step.pointee.text = string(at: ending.text.bytes.base)
  }

  /// Stores an amount in the step's currency and points to it. Returns nil if `units` is 0.
  @inline(never)
  private func keep(units: UInt64, in field: UnsafeMutablePointer<ew_money>)
    -> UnsafePointer<ew_money>?
  {
    field.pointee = details.pointee.amount
    field.pointee.units = units
    return units == 0 ? nil : UnsafePointer(field)
  }

  /// The details are in the object's memory, so the address of a field outlives the call.
  private func keep<T>(_ value: T, in field: UnsafeMutablePointer<T>) -> UnsafePointer<T> {
    field.pointee = value
    return UnsafePointer(field)
  }

  private func write<T>(to field: UnsafeMutablePointer<T>, _ fill: (inout ByteWriter) -> Void)
    -> UnsafePointer<CChar>
  {
    let start = UnsafeMutableRawPointer(field).assumingMemoryBound(to: UInt8.self)
    var writer = ByteWriter(Region(start, count: MemoryLayout<T>.size - 1))
    fill(&writer)
    return string(at: start)
  }

  private func string(at start: UnsafeRawPointer) -> UnsafePointer<CChar> {
    start.assumingMemoryBound(to: CChar.self)
  }
}
