/// Keeps the history's row for the payment that a till or a payer is working on.
struct Ledger {
  let vault: VaultStore
  /// The row's latest state, even if storing it failed. Its id is 0 until it is first stored.
  private(set) var row: Stored<PaymentRow>?

  init(_ vault: VaultStore) { self.vault = vault }

  /// Goes on with a stored payment.
  mutating func resume(_ id: UInt64) throws { row = try vault.row(PaymentRow.self, id: Int(id)) }

  mutating func close() { row = nil }

  /// Marks the payment as made with a token. The mark is stored with the next update.
  mutating func noteToken() { row?.value.isToken = true }

  /// Returns whether the payment was stored durably, and prints the error if not. `also` runs in
  /// the same transaction.
  mutating func store(
    _ payment: Payment, hasGateway: Bool? = nil, route: GatewayRoute? = nil,
    also: (VaultStore) throws -> Void = { _ in }
  ) -> Bool {
    row = row ?? Stored(id: 0, value: PaymentRow(payment, hasGateway: hasGateway, route: route))
    return update(payment.outcome, record: payment.record, also: also)
  }

  mutating func update(
    _ outcome: Outcome, record: Secret?, also: (VaultStore) throws -> Void = { _ in }
  ) -> Bool {
    row?.value.set(outcome, record: record)
    guard let row else { return false }
    do {
      self.row = try vault.transaction { [vault] in
        try also(vault)
        guard row.id != 0 else { return try vault.add(row.value) }
        try vault.save(row)
        return row
      }
      return true
    } catch {
      (error as? any Complaint)?.tell()
      return false
    }
  }
}

extension VaultSession {
  /// Prints how a payment ended. A failure to print is reported but not thrown. Money may have
  /// moved, so the other side must still get its answer, and the exit status must be the payment's.
  func announce(_ fields: KeyValuePairs<String, JSON>, _ text: String) {
    do { try report(fields, text) } catch { (error as? any Complaint)?.tell() }
  }
}
