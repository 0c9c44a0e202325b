/// One payment, completion or refund, as the wallet or the till remembers it.
struct PaymentRow: Row {
  static let table = Table.payments

  typealias Status = Outcome.Status

  var time = Timestamp.now
  var status = Status.pending
  /// The amount, including any tip.
  let amount: Money
  let saleID: String
  let merchant: String
  let merchantID: String
  let terminalID: String
  /// The offer's counter. With the terminal id, it makes the payment's reference on both sides.
  let counter: UInt64
  var brand = ""
  /// The masked card number.
  var card = ""
  /// Whether a token with a cryptogram paid. A till learns this only when it calls its gateway.
  var isToken = false
  var responseCode = ""
  var authorizationCode = ""
  /// The receipt, or the reason.
  var text = ""
  /// In a wallet, the core's record, used to resend a pending payment and later to recognise its
  /// offer. In a till, the card's number and expiry, kept only while a reversal may need them.
  var record: [UInt8]?
  /// Whether the till had a gateway; nil in a wallet. Without one no money moves, whatever the
  /// status.
  var hasGateway: Bool?
  /// When a person set the status by hand, and what they noted.
  var settled: Timestamp?
  var note = ""
  var action = Action.attempt
  var kind = SaleKind.plain
  var tip: Money?
  /// The amount that was approved. It is set only for a partial approval.
  var approvedPart: Money?
  var acquirerReference = ""
  /// The attempt that a completion or a refund belongs to.
  var originalID: Int?
  /// Nil in a row that version 0.1 stored.
  var idempotencyKey: String?
  /// The gateway that took the payment, if that gateway takes follow-ups.
  var route: GatewayRoute?

  var isOpen: Bool { status == .pending || status == .unknown }
  /// Payments are indexed by sale id, so that a till can check quickly whether a sale has been
  /// paid.
  var lookup: String? { saleID }
  var reference: String { "\(terminalID)-\(counter)" }
  var needsVersion2: Bool {
    action != .attempt || kind != .plain || status == .partial || route != nil
  }
  var approved: Money? { status == .approved ? amount : status == .partial ? approvedPart : nil }

  var fields: Fields {
    Fields().with("time", time.milliseconds).with("status", status.rawValue).with(
      "units", amount.units
    )
    .with("currency", amount.currencyNumber).with("exponent", amount.exponent).with("sale", saleID)
    .with("merchant", merchant).with("merchant id", merchantID).with("terminal id", terminalID)
    .with("counter", counter).with("brand", brand).with("card", card)
    .with("response", responseCode).with("authorization", authorizationCode).with("text", text)
    .with("record", record).with("gateway", hasGateway.map { $0 ? 1 : 0 })
    .with("settled", settled?.milliseconds).with("note", note.isEmpty ? nil : note)
    .with("action", action == .attempt ? nil : action.rawValue)
    .with("kind", kind == .plain ? nil : kind.rawValue).with("tip", tip?.units)
    .with("approved", approvedPart?.units).with("original", originalID).with("key", idempotencyKey)
    .with("acquirer reference", acquirerReference.isEmpty ? nil : acquirerReference)
    .with("route", route?.bytes).with("token", isToken ? 1 : nil)
  }
}

extension PaymentRow {
  init(_ payment: Payment, hasGateway: Bool?, route: GatewayRoute?) {
    let offer = payment.offer
    self.init(
      amount: offer.amount, saleID: offer.saleID, merchant: offer.merchant.name,
      merchantID: offer.merchant.merchantID, terminalID: offer.merchant.terminalID,
      counter: offer.counter, brand: payment.card?.brand ?? "", card: payment.card?.masked ?? "",
      isToken: payment.tokenCounter != nil, hasGateway: hasGateway, kind: offer.kind,
      tip: offer.tip,
      idempotencyKey: offer.idempotencyKey, route: payment.hasFollowUps ? route : nil)
  }

  init(_ job: Clerk.Job, of original: PaymentRow) {
    self.init(
      amount: job.amount, saleID: original.saleID, merchant: original.merchant,
      merchantID: original.merchantID, terminalID: original.terminalID, counter: original.counter,
      brand: original.brand, card: original.card, isToken: original.isToken,
      hasGateway: original.hasGateway,
      action: job.action, originalID: Int(job.originalID), idempotencyKey: job.idempotencyKey,
      route: original.route)
  }

  mutating func set(_ outcome: Outcome, record: Secret?) {
    status = outcome.status
    responseCode = outcome.responseCode
    authorizationCode = outcome.authorizationCode
    acquirerReference = outcome.acquirerReference
    approvedPart = status == .partial ? outcome.approved : nil
    text = outcome.text
    self.record = record?.revealed()
  }

  init(_ fields: Fields) throws {
    guard let status = Status(rawValue: try fields.text("status")),
      let action = Action(rawValue: (try? fields.text("action")) ?? "attempt"),
      let kind = SaleKind(rawValue: (try? fields.text("kind")) ?? "plain")
    else {
      throw Fields.Unreadable()
    }
    let (units, currency): (UInt64, Int) = try (fields.number("units"), fields.number("currency"))
    guard
      let amount = try? Money(
        units: units, currencyNumber: currency, exponent: fields.number("exponent"))
    else { throw Fields.Unreadable() }
    try self.init(
      time: Timestamp(milliseconds: fields.number("time")), status: status,
      amount: amount, saleID: fields.text("sale"),
      merchant: fields.text("merchant"), merchantID: fields.text("merchant id"),
      terminalID: fields.text("terminal id"), counter: fields.number("counter"),
      brand: fields.text("brand"), card: fields.text("card"), isToken: fields.has("token"),
      responseCode: fields.text("response"),
      authorizationCode: fields.text("authorization"), text: fields.text("text"),
      record: try? fields.bytes("record"),
      hasGateway: (try? fields.text("gateway")).map { $0 == "1" },
      settled: (try? fields.number("settled")).map(Timestamp.init(milliseconds:)),
      note: (try? fields.text("note")) ?? "", action: action, kind: kind,
      tip: (try? fields.number("tip")).flatMap(amount.with),
      approvedPart: (try? fields.number("approved")).flatMap(amount.with),
      acquirerReference: (try? fields.text("acquirer reference")) ?? "",
      originalID: try? fields.number("original"), idempotencyKey: try? fields.text("key"),
      route: (try? fields.bytes("route")).map(GatewayRoute.init(bytes:)))
  }
}

extension Stored<PaymentRow> {
  var booking: Booking {
    var booking = Booking(id: UInt64(id), status: value.status, amount: value.amount)
    (booking.action, booking.kind) = (value.action, value.kind)
    (booking.tip, booking.approved) = (value.tip, value.approvedPart)
    booking.originalID = value.originalID.map { UInt64($0) }
    (booking.hasFollowUps, booking.idempotencyKey) = (value.route != nil, value.idempotencyKey)
    booking.ageSeconds = Timestamp.now.seconds - value.time.seconds
    booking.record = value.record.map { Secret($0) }
    // A trial is refunded without asking an acquirer. So a real payment must not count as a trial
    // just because its gateway's text matches a trial's.
    let isTrial = value.hasGateway == false && value.idempotencyKey != nil
    booking.reason = Reason(storedText: value.text).flatMap { $0 != .trial || isTrial ? $0 : nil }
    return booking
  }
}

extension Money {
  /// Another amount in the same currency. Nil if it is out of range, as zero is.
  func with(units: UInt64) -> Money? {
    try? Money(units: units, currencyNumber: currencyNumber, exponent: exponent)
  }
}
