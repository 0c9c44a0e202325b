import EWBase
import EWExchange

/// How a payment ended.
public struct Outcome: Sendable {
  /// The raw values are on the air, and are the C interface's `EW_OUTCOME_` codes.
  public enum Kind: UInt32, Sendable {
    case approved = 1
    case declined = 2
    /// Money may have moved.
    case unknown = 3
    /// The terminal never took the card. The wallet concludes this itself: it is never sent.
    case notCharged = 4
    /// Approved for less than was asked. It is only sent if the reply allowed a partial approval.
    case partial = 6

    public var isApproved: Bool { self == .approved || self == .partial }

    /// ISO 8583's field 39: approved, approved in part, do not honour, or response too late.
    public var usualResponseCode: StaticString {
      self == .approved ? "00" : self == .partial ? "10" : self == .declined ? "05" : "68"
    }
  }

  /// An outcome is padded to a multiple of this, so that its length seldom reveals its kind.
  private static var padding: Int { 48 }
  static var maxBytes: Int { 2 * padding }

  public let kind: Kind
  /// ISO 8583's field 39.
  public private(set) var responseCode = Text<2>()
  /// ISO 8583's field 38.
  public private(set) var authorizationCode = Text<6>()
  /// The receipt, or the reason.
  public private(set) var text = Text<84>()
  /// The acquirer's own, ISO 8583's field 37.
  public private(set) var reference = Text<12>()
  /// In minor units. Only a partial approval has it.
  public private(set) var approvedUnits: UInt64 = 0

  /// A terminal's decision. An approval needs its authorisation code. Without a response code it
  /// gets the usual one for its kind.
  public init(_ kind: Kind, responseCode: Text<2>, authorizationCode: Text<6>, text: Text<84>)
    throws(Failure)
  {
    guard kind != .partial else { throw .argument }
    try self.init(kind, responseCode, authorizationCode, text, reference: Text(), approvedUnits: 0)
  }

  private init(
    _ kind: Kind, _ responseCode: Text<2>, _ authorizationCode: Text<6>, _ text: Text<84>,
    reference: Text<12>, approvedUnits: UInt64
  ) throws(Failure) {
    guard kind != .notCharged, (kind == .partial) == (approvedUnits > 0) else { throw .argument }
    guard text.count <= Self.textRoom(kind, reference: reference.count) else { throw .textTooLong }
    guard responseCode.count == 0 || (responseCode.count == 2 && responseCode.isCode),
      authorizationCode.isCode || (authorizationCode.count == 0 && !kind.isApproved)
    else { throw .text }
    self.init(kind, code: kind.usualResponseCode, "")
    if responseCode.count > 0 { self.responseCode = responseCode }
    (self.authorizationCode, self.text) = (authorizationCode, text)
    (self.reference, self.approvedUnits) = (reference, approvedUnits)
  }

  /// An outcome that the library decides, rather than an acquirer.
  @inline(never)
  init(_ reason: Reason) { self.init(reason.kind, code: reason.responseCode, reason.sentence) }

  private init(_ kind: Kind, code: StaticString, _ words: StaticString) {
    self.kind = kind
    responseCode = (try? Text(Region(text: code))) ?? Text()
    text = (try? Text(Region(text: words))) ?? Text()
  }

  /// Whatever follows the fields is padding, or a later version's.
  init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    guard let kind = Kind(rawValue: reader.number(1)) else { throw .version }
    try self.init(
      kind, Text(from: &reader), Text(from: &reader), Text(from: &reader),
      reference: reader.rest.count > 0 ? Text(from: &reader) : Text(),
      approvedUnits: kind == .partial ? reader.wideNumber(5) : 0)
    guard reader.isIntact else { throw .text }
  }

  /// `buffer` must be zero.
  func written(to buffer: Region<UInt8>) -> Region<UInt8> {
    responseCode.withBytes { response in
      authorizationCode.withBytes { authorization in
        text.withBytes { Self.write(kind, response, authorization, text: $0, to: buffer) }
      }
    }
  }

  /// Encodes an outcome from fields that are already valid. A till calls this directly, because
  /// copying `Outcome` values would cost it a kilobyte of code.
  @inline(never)
  public static func write(
    _ kind: Kind, _ responseCode: Region<UInt8>, _ authorizationCode: Region<UInt8>,
    text: Region<UInt8>, reference: Region<UInt8> = .empty, approvedUnits: UInt64 = 0,
    to buffer: Region<UInt8>
  ) -> Region<UInt8> {
    var writer = ByteWriter(buffer)
    writer.add(kind.rawValue, width: 1)
    writer.add(counted: responseCode)
    writer.add(counted: authorizationCode)
    writer.add(counted: text)
    if reference.count > 0 || kind == .partial { writer.add(counted: reference) }
    if kind == .partial { writer.add(wide: approvedUnits, width: 5) }
    // The size assumes the longest codes. Otherwise, with a text near the limit, the presence of an
    // authorisation code would show in the length.
    let spare = textRoom(kind, reference: reference.count) - text.count
    return buffer.prefix(spare < padding ? maxBytes : padding)
  }

  /// The room for the text, given the reference's length. The kind, both codes and the text's
  /// length byte take 12 of the 96 bytes. A reference adds its length byte, and a partial approval
  /// 5 more.
  public static func textRoom(_ kind: Kind, reference: Int) -> Int {
    84 - reference - (kind == .partial ? 6 : reference > 0 ? 1 : 0)
  }
}

extension ByteWriter {
  @inline(never)
  fileprivate mutating func add(counted bytes: Region<UInt8>) {
    add(UInt32(bytes.count), width: 1)
    add(bytes.span)
  }
}
