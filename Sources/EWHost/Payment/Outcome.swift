import EWTypes

/// How a payment ended.
struct Outcome: Equatable {
  enum Kind: String, CaseIterable {
    case approved, declined
    /// Money may have moved.
    case unknown
    /// Only in a wallet: the terminal never took the card.
    case notCharged = "not charged"

    fileprivate var code: UInt32 {
      switch self {
      case .approved: EW_OUTCOME_APPROVED
      case .declined: EW_OUTCOME_DECLINED
      case .unknown: EW_OUTCOME_UNKNOWN
      case .notCharged: EW_OUTCOME_NOT_CHARGED
      }
    }
  }

  var kind: Kind
  /// Two characters. If it is empty, the terminal takes the usual one for the kind.
  var responseCode = ""
  /// An approval needs one, of 1 to 6 characters.
  var authorizationCode = ""
  /// The receipt or the reason, up to 84 bytes.
  var text = ""

  func raw() throws -> ew_outcome {
    var raw = ew_outcome()
    (raw.size, raw.kind) = (structSize(ew_outcome.self), kind.code)
    try responseCode.copy(to: &raw.response_code, named: "the response code")
    try authorizationCode.copy(to: &raw.authorization_code, named: "the authorisation code")
    try text.copy(to: &raw.text, named: "the receipt or reason")
    return raw
  }
}

extension Outcome {
  init(_ raw: ew_outcome) {
    self.init(
      kind: Kind.allCases.first { $0.code == raw.kind } ?? .unknown,
      responseCode: String(field: raw.response_code),
      authorizationCode: String(field: raw.authorization_code), text: String(field: raw.text))
  }
}
