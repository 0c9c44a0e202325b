/// One payment, as the wallet or the till remembers it.
struct PaymentRow: Row {
  static let table = Table.payments

  enum Status: String {
    /// Stored before the step that cannot be undone. One that a program left so is unknown.
    case pending
    case approved, declined, unknown
    case notCharged = "not-charged"
  }

  var time = Moment.now
  var status = Status.pending
  /// Of the currency's minor unit.
  let units: UInt64
  /// The ISO 4217 number, and the minor unit's decimal places.
  let currency: UInt32
  let exponent: UInt32
  let saleID: String
  let merchant: String
  let merchantID: String
  let terminalID: String
  /// The offer's. With the terminal id, it is the payment's reference on both sides.
  let counter: UInt64
  var brand = ""
  /// Masked.
  var card = ""
  var responseCode = ""
  var authorizationCode = ""
  /// The receipt, or the reason.
  var text = ""
  /// A wallet's, while it may have to ask the terminal again.
  var record: [UInt8]?

  var isOpen: Bool { status == .pending || status == .unknown }
  var reference: String { "\(terminalID)-\(counter)" }

  var fields: Fields {
    Fields().with("time", time.milliseconds).with("status", status.rawValue).with("units", units)
      .with("currency", currency).with("exponent", exponent).with("sale", saleID)
      .with("merchant", merchant).with("merchant id", merchantID).with("terminal id", terminalID)
      .with("counter", counter).with("brand", brand).with("card", card)
      .with("response", responseCode).with("authorization", authorizationCode).with("text", text)
      .with("record", record)
  }
}

extension PaymentRow {
  init(_ fields: Fields) throws {
    guard let status = Status(rawValue: try fields.text("status")) else { throw Fields.Unreadable() }
    try self.init(
      time: Moment(milliseconds: fields.number("time")), status: status,
      units: fields.number("units"), currency: fields.number("currency"),
      exponent: fields.number("exponent"), saleID: fields.text("sale"),
      merchant: fields.text("merchant"), merchantID: fields.text("merchant id"),
      terminalID: fields.text("terminal id"), counter: fields.number("counter"),
      brand: fields.text("brand"), card: fields.text("card"), responseCode: fields.text("response"),
      authorizationCode: fields.text("authorization"), text: fields.text("text"),
      record: try? fields.bytes("record"))
  }
}
