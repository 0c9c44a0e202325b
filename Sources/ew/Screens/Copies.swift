/// Adjusts a backup or a restored vault, for the data that must not be rolled back.
extension VaultStore {
  /// Deletes all tokens, since a restored one would repeat its counter. Returns how many there
  /// were.
  func dropTokens() throws -> Int {
    guard file.role == .wallet else { return 0 }
    let tokens = try all(CardRow.self).filter { $0.value.token != nil }
    for row in tokens { try delete(CardRow.self, id: row.id) }
    return tokens.count
  }

  /// A sale that was pending in the backup may have been approved since. So its gateway is
  /// forgotten, which leaves it for a person to settle.
  func keepPendingSalesFromReversal() throws {
    guard file.role == .merchant else { return }
    for var row in try open(PaymentRow.self) where row.value.status == .pending {
      guard row.value.route != nil, row.value.action == .attempt else { continue }
      (row.value.route, row.value.record) = (nil, nil)
      try save(row)
    }
  }

  /// Copies newer revocation lists from `later`, the vault that this one replaces.
  func keepRevocations(of later: VaultStore) throws {
    guard [.wallet, .issuer].contains(file.role) else { return }
    let own = try all(IssuerRow.self)
    for newer in ((try? later.all(IssuerRow.self)) ?? []).map(\.value) {
      guard let list = newer.revocations else { continue }
      if var row = own.first(where: { $0.value.key == newer.key }) {
        if (try? row.value.take(list.bytes)) != nil { try save(row) }
      } else if file.role == .issuer {
        try add(newer)
      }
    }
  }
}
