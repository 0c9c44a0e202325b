/// A key, a certificate or the like as one line of text, such as "ewallet-issuer-1:3d40...", for
/// people to pass on. None needs to be kept secret.
public struct Line: Equatable, Sendable, CustomStringConvertible {
  /// What a line holds.
  public enum Kind: CaseIterable, Sendable {
    /// The `PublicKey` that wallets trust.
    case issuerKey
    /// A `CertificateRequest`.
    case request
    /// A `Certificate`.
    case certificate
    /// The `PublicKey` that a contact pairs with.
    case pairing
    /// A `Token`, sealed under a one-time password.
    case token
    /// A `RevocationList`.
    case revocations

    /// The kind that a text claims to be, even if the rest of it is damaged or too new.
    public init?(of text: some Collection<UInt8>) {
      guard let kind = Line.parse(text).kind else { return nil }
      self = kind
    }

    fileprivate var code: UInt32 {
      switch self {
      case .issuerKey: EW_LINE_ISSUER
      case .request: EW_LINE_REQUEST
      case .certificate: EW_LINE_CERTIFICATE
      case .pairing: EW_LINE_PAIRING
      case .token: EW_LINE_TOKEN
      case .revocations: EW_LINE_REVOCATIONS
      }
    }
  }

  /// What the line holds. Check that it is the kind that you expect.
  public let kind: Kind
  /// The decoded contents, for the `init(bytes:)` of the type that `kind` names.
  public let bytes: [UInt8]
  /// The text, with no line end.
  public let description: String

  /// - Throws: `empty` and `tooLong`.
  public init(_ kind: Kind, bytes: [UInt8]) throws {
    self.kind = kind
    self.bytes = bytes
    // Two hexadecimal digits for each byte, plus room for the prefix and the checksum.
    description = try String(capacity: 2 * bytes.count + Int(EW_LINE_MAX_SIZE)) {
      ew_line_format(kind.code, bytes, bytes.count, $0, $1, $2)
    }
  }

  /// Reads a line as people paste or save it: in either case, wrapped, with a byte-order mark or
  /// in UTF-16.
  ///
  /// - Throws: `line` if it is no such line, `lineDamaged`, and `version` for a newer one.
  public init(parsing text: some Collection<UInt8>) throws {
    let (result, kind, bytes) = Self.parse(text)
    try checked(result)
    guard let kind else { throw EWalletError.line }
    try self.init(kind, bytes: bytes)
  }

  private static func parse(_ text: some Collection<UInt8>)
    -> (result: Int32, kind: Kind?, bytes: [UInt8])
  {
    let characters = text.map { CChar(truncatingIfNeeded: $0) }
    var (code, length, room) = (UInt32(0), 0, [UInt8](repeating: 0, count: characters.count))
    let result = ew_line_parse(characters, characters.count, &code, &room, room.count, &length)
    return (result, Kind.allCases.first { $0.code == code }, Array(room.prefix(length)))
  }
}
