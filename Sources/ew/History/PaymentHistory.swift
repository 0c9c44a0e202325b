/// The payments in a vault. A pending payment that no program has claimed is shown as unknown.
struct PaymentHistory {
  typealias Entry = Stored<PaymentRow>

  let role: Role
  let vault: VaultStore

  init(_ session: VaultSession) throws { (role, vault) = (session.role, try session.vault()) }

  func payment(_ id: Int) throws -> Entry {
    guard let payment = try vault.row(PaymentRow.self, id: id) else {
      throw Problem("there is no payment \(id)", advice: "See 'ew \(role) history list'.")
    }
    return try current(payment)
  }

  /// A payment, and then its completions and refunds.
  func family(of id: Int) throws -> [Entry] {
    let original = try payment(id)
    return try [original]
      + vault.find(PaymentRow.self, lookup: original.value.saleID).filter {
        $0.value.originalID == id
      }
  }

  /// Newest first.
  func latest(_ count: Int, onlyUnknown: Bool = false) throws -> [Entry] {
    if onlyUnknown {
      let unknown = try vault.open(PaymentRow.self).map(current).filter {
        $0.value.status == .unknown
      }
      return unknown.suffix(count).reversed()
    }
    var payments: [Entry] = []
    try vault.visit(PaymentRow.self, newestFirst: true) {
      payments.append(try current($0))
      return payments.count < count
    }
    return payments
  }

  /// Oldest first.
  func visitAll(_ visit: (Entry) throws -> Void) throws {
    var (progress, count) = (ProgressLine(), 0)
    try vault.visit(PaymentRow.self, newestFirst: false) {
      try visit(current($0))
      count += 1
      progress.update("Read \(counted(count, "payment"))")
      return true
    }
  }

  /// Returns a payment, and keeps other programs from changing it until this task ends.
  func claim(_ id: Int) throws -> Entry {
    _ = try payment(id)
    try vault.claim(id)
    return try payment(id)
  }

  private func current(_ payment: Entry) throws -> Entry {
    guard payment.value.status == .pending, !vault.isClaimed(payment.id) else { return payment }
    // The row is read again, since its program may have finished it just before releasing its
    // claim.
    var payment = try vault.row(PaymentRow.self, id: payment.id) ?? payment
    if payment.value.status == .pending { payment.value.status = .unknown }
    return payment
  }
}
