// Converts between the C structs and the core's types, whose initialisers validate the values.
import EWBase
import EWCrypto
import EWExchange
import EWPayment
import EWTypes

func input<T>(_ pointer: UnsafePointer<T>?) throws(Failure) -> UnsafeMutablePointer<T> {
  try aligned(UnsafeMutablePointer(mutating: pointer))
}

/// Runs `body` on the bytes of a C array.
func withBytes<Field, Result>(
  of field: inout Field, _ body: (Region<UInt8>) throws(Failure) -> Result
) throws(Failure) -> Result {
  try withUnsafeMutablePointer(to: &field) { pointer throws(Failure) in
    let base = UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: UInt8.self)
    return try body(Region(base, count: MemoryLayout<Field>.size))
  }
}

/// Runs `body` on the string in a C array.
func withString<Field, Result>(in field: Field, _ body: (Region<UInt8>) throws(Failure) -> Result)
  throws(Failure) -> Result
{
  var field = field
  return try withBytes(of: &field) { bytes throws(Failure) in try body(string(in: bytes)) }
}

/// A C string of fewer than `limit` bytes.
func string(_ pointer: UnsafePointer<CChar>?, limit: Int = 64) throws(Failure) -> Region<UInt8> {
  try string(in: bytes(pointer, limit))
}

private func string(in bytes: Region<UInt8>) throws(Failure) -> Region<UInt8> {
  for i in bytes.indices where bytes[i] == 0 { return bytes.prefix(i) }
  throw .textTooLong
}

/// Fills the first `count` bytes of a C array. The rest must already be zero, to end the string.
func fill<Field>(_ field: inout Field, count: Int, with byte: (Int) -> UInt8) {
  try? withBytes(of: &field) { bytes in
    for i in 0..<count { bytes[i] = byte(i) }
  }
}

extension Text {
  init<Field>(field: Field) throws(Failure) {
    self = try withString(in: field) { bytes throws(Failure) in try Text(bytes) }
  }

  func copy<Field>(to field: inout Field) { fill(&field, count: count) { bytes[$0] } }
}

func key(_ pointer: UnsafePointer<ew_key>?) throws(Failure) -> Bytes<32> {
  unsafeBitCast(try input(pointer).pointee, to: Bytes<32>.self)
}

/// Refuses zeros, which is what a key that was never loaded looks like.
func secret(_ pointer: UnsafePointer<ew_key>?) throws(Failure) -> Bytes<32> {
  let secret = try key(pointer)
  guard !isZero(secret.span) else { throw .key }
  return secret
}

func issuerKeys(_ keys: UnsafePointer<ew_key>?, _ count: Int) throws(Failure) -> Region<UInt8> {
  guard count >= 0, count <= EW_MAX_ISSUERS else { throw .argument }
  return try bytes(keys, 32 * count)
}

extension ew_key {
  init(_ bytes: Bytes<32>) { self = unsafeBitCast(bytes, to: ew_key.self) }
}

extension Freshness {
  init(_ pointer: UnsafePointer<ew_fresh>?) throws(Failure) {
    let fresh = try input(pointer).pointee
    self.init(entropy: unsafeBitCast(fresh.entropy, to: Bytes<32>.self), counter: fresh.counter)
  }
}

extension Credentials {
  @inline(never)
  init(_ pointer: UnsafePointer<ew_credentials>?) throws(Failure) {
    let given = try sizedInput(pointer).pointee
    guard given.certificate_length <= EW_CERTIFICATE_MAX_SIZE else { throw .certificate }
    self.init(
      certificate: try Certificate(
        storedOrFromLine: bytes(given.certificate, Int(given.certificate_length))),
      secretKey: given.secret_key == nil ? nil : try secret(given.secret_key),
      deviceSecret: try secret(given.device_secret ?? given.secret_key))
  }
}

extension Terms {
  /// `pace` applies unless the terms have `on_hail`.
  init(_ pointer: UnsafePointer<ew_terms>?, pace: Pace) throws(Failure) {
    let terms = try GrownStruct(pointer).pointee
    guard terms.silent <= 1, terms.on_hail <= 1 else { throw .argument }
    self.init(
      today: try Day(today: terms.today), lifetime: terms.lifetime == 0 ? 90 : terms.lifetime,
      isSilent: terms.silent == 1, pace: terms.on_hail == 1 ? .onHail : pace)
  }
}

extension Identity {
  @inline(never)
  init(_ pointer: UnsafePointer<ew_identity>?) throws(Failure) {
    let given = try sizedInput(pointer).pointee
    self.init(
      key: unsafeBitCast(given.key, to: Bytes<32>.self), application: given.application,
      lastDay: try Day(given.last_day), merchantID: try Text(field: given.merchant_id),
      terminalID: try Text(field: given.terminal_id), name: try Text(field: given.name))
    guard !isZero(key.span) else { throw .key }
  }
}

extension ew_identity {
  init(_ identity: Identity) {
    self.init()
    size = UInt32(MemoryLayout<Self>.size)
    (application, last_day, key) = (identity.application, identity.lastDay, ew_key(identity.key))
    identity.merchantID.copy(to: &merchant_id)
    identity.terminalID.copy(to: &terminal_id)
    identity.name.copy(to: &name)
  }
}

extension Money {
  init(_ pointer: UnsafePointer<ew_money>?) throws(Failure) {
    let money = try input(pointer).pointee
    try self.init(units: money.units, Currency(number: money.currency, exponent: money.exponent))
  }
}

extension Money? {
  init(ifAny pointer: UnsafePointer<ew_money>?) throws(Failure) {
    self = pointer == nil ? nil : try Money(pointer)
  }
}

extension ew_money {
  init(_ money: Money) {
    self.init(
      units: money.units, currency: money.currency.number, exponent: money.currency.exponent)
  }
}

extension Card {
  @inline(never)
  init(_ pointer: UnsafePointer<ew_card>?) throws(Failure) {
    let card = try sizedInput(pointer).pointee
    guard card.is_token <= 1 else { throw .argument }
    try self.init(
      number: withString(in: card.number) { Digits(typed: $0) }, isToken: card.is_token == 1,
      year: card.expiry_year, month: card.expiry_month,
      securityCode: withString(in: card.security_code) { Digits(typed: $0) },
      holder: Text(field: card.holder))
  }
}

extension ew_card {
  init(_ card: Card) {
    self.init()
    size = UInt32(MemoryLayout<Self>.size)
    (is_token, expiry_year, expiry_month) = (card.isToken ? 1 : 0, card.year, card.month)
    fill(&number, count: card.number.count) { card.number.character($0) }
    fill(&security_code, count: card.securityCode.count) { card.securityCode.character($0) }
    card.holder.copy(to: &holder)
  }
}

extension ew_card_label {
  init(_ label: CardLabel) {
    self.init()
    size = UInt32(MemoryLayout<Self>.size)
    let name = Region(text: label.brand.name)
    fill(&brand, count: name.count) { name[$0] }
    fill(&masked, count: label.masked.count) { label.masked[$0] }
  }
}

extension Outcome {
  @inline(never)
  init(_ pointer: UnsafePointer<ew_outcome>?) throws(Failure) {
    let outcome = try sizedInput(pointer).pointee
    guard let kind = Kind(rawValue: outcome.kind) else { throw .argument }
    try self.init(
      kind, responseCode: Text(field: outcome.response_code),
      authorizationCode: Text(field: outcome.authorization_code), text: Text(field: outcome.text))
  }
}

extension ew_outcome {
  init(_ outcome: Outcome) {
    self.init()
    (size, kind) = (UInt32(MemoryLayout<Self>.size), outcome.kind.rawValue)
    outcome.responseCode.copy(to: &response_code)
    outcome.authorizationCode.copy(to: &authorization_code)
    outcome.text.copy(to: &text)
  }
}
