/// One sale's place in the history. It sees to it that a sale id is paid at most once.
struct Ledger {
  let saleID: String
  private(set) var row: Stored<PaymentRow>?
  private let vault: Vault
  /// No payment up to this id stands in the sale's way.
  private var checkedUpTo = 0

  /// Only an id that was `given` can be in the history, so only then is the history read.
  init(_ vault: Vault, saleID given: String?) throws {
    self.vault = vault
    saleID = try given ?? Identifier.random(length: 16)
    var newest = 0
    try vault.visit(PaymentRow.self, newestFirst: true) {
      newest = $0.id
      return false
    }
    if given != nil { try refuseRepeat() }
    checkedUpTo = newest
  }

  func nextCounter() throws -> UInt64 { try vault.nextCounter() }

  /// Stores the payment as pending, unless another till on this vault has taken the sale meanwhile.
  mutating func begin(_ offer: Offer, paidWith label: CardLabel) throws {
    row = try vault.transaction { [self] in
      try refuseRepeat()
      return try vault.add(PaymentRow(offer, paidWith: label))
    }
  }

  mutating func end(as payment: PaymentRow) throws {
    guard let id = row?.id else {
      row = try vault.add(payment)
      return
    }
    try vault.save(Stored(id: id, value: payment))
  }

  private func refuseRepeat() throws {
    try vault.visit(PaymentRow.self, newestFirst: true) { row in
      guard row.id > checkedUpTo else { return false }
      guard row.value.saleID == saleID else { return true }
      if row.value.status == .approved {
        throw Problem(
          "sale \(saleID) has been paid already, as payment \(row.id)",
          advice: "A new sale needs a new id.")
      }
      guard row.value.isOpen else { return true }
      throw Problem(
        "sale \(saleID) may have been paid already, as payment \(row.id)",
        advice: Self.settling(row.id))
    }
  }

  static func settling(_ id: Int) -> String {
    "Ask your acquirer about it, and record the answer with 'ew merchant history settle \(id)'."
  }
}
