import EWABI
import EWTypes

/// What may be shown and stored of a card.
struct CardLabel: Equatable {
  let brand: String
  let masked: String

  var text: String { "\(brand) \(masked)" }
}

extension CardLabel {
  init(_ raw: ew_card_label) {
    self.init(brand: String(field: raw.brand), masked: String(field: raw.masked))
  }
}

/// A card that is well formed, though it may have expired. Its own memory is wiped; the strings
/// that it is made from and gives out cannot be, so ask for them only when they are needed.
struct Card {
  let label: CardLabel
  private let secret: Secret

  /// No card had expired by then.
  private static let firstDay = Day(number: 2000_01_01)

  init(
    number: String, expiryYear: Int, expiryMonth: Int, securityCode: String = "",
    holder: String = "", isToken: Bool = false
  ) throws {
    let secret = Secret(count: MemoryLayout<ew_card>.size)
    let raw = secret.pointer(to: ew_card.self)
    raw.pointee.size = structSize(ew_card.self)
    raw.pointee.is_token = isToken ? 1 : 0
    raw.pointee.expiry_year = UInt32(exactly: expiryYear) ?? .max
    raw.pointee.expiry_month = UInt32(exactly: expiryMonth) ?? .max
    try number.copy(to: &raw.pointee.number, named: "the card number")
    try securityCode.copy(to: &raw.pointee.security_code, named: "the security code")
    try holder.copy(to: &raw.pointee.holder, named: "the holder's name")
    (self.secret, label) = (secret, try Self.check(raw, on: Self.firstDay))
  }

  init(copying raw: UnsafePointer<ew_card>) throws {
    secret = Secret(copying: UnsafeRawBufferPointer(start: raw, count: MemoryLayout<ew_card>.size))
    label = try Self.check(raw, on: Self.firstDay)
  }

  var pointer: UnsafePointer<ew_card> { UnsafePointer(secret.pointer(to: ew_card.self)) }
  var number: String { String(field: pointer.pointee.number) }
  var securityCode: String { String(field: pointer.pointee.security_code) }
  var holder: String { String(field: pointer.pointee.holder) }
  var expiryYear: Int { Int(pointer.pointee.expiry_year) }
  var expiryMonth: Int { Int(pointer.pointee.expiry_month) }
  var isToken: Bool { pointer.pointee.is_token == 1 }

  func checkExpiry(today: Day = .today) throws { _ = try Self.check(pointer, on: today) }

  private static func check(_ card: UnsafePointer<ew_card>, on day: Day) throws -> CardLabel {
    var label = ew_card_label()
    label.size = structSize(ew_card_label.self)
    try checked(ew_card_check(card, day.number, &label))
    return CardLabel(label)
  }
}
