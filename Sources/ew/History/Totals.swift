/// A till's payments of one day, by the local clock, in one currency.
struct Totals {
  /// This is not a `Money`, since a sum may be zero, negative or above the limit of one payment.
  private struct Sum {
    var count = 0
    var units: Int128 = 0

    mutating func add(_ more: some BinaryInteger, isCounted: Bool = true) {
      units += Int128(more)
      if isCounted { count += 1 }
    }
  }

  private let day: String
  private let currency: String
  private let exponent: Int
  private var (takings, unknown, noMoney, declined) = (Sum(), Sum(), Sum(), Sum())
  /// Tips and refunds are already counted in the takings. A hold is not, until it is completed.
  private var (tips, refunds, held) = (Sum(), Sum(), Sum())

  /// Oldest first. Every payment is read, since a clock that was set back puts days out of order.
  static func of(_ history: PaymentHistory) throws -> [Totals] {
    var all: [String: Totals] = [:]
    var openHolds: [Int: (place: String, amount: Money)] = [:]
    try history.visitAll {
      let (row, day) = ($0.value, $0.value.time.date)
      let empty = Totals(
        day: day, currency: row.amount.currencyCode, exponent: row.amount.exponent)
      let place = "\(day) \(empty.currency) \(empty.exponent)"
      try all[place, default: empty].add($0)
      guard let approved = row.approved, row.hasGateway == true else { return }
      if row.kind == .hold { openHolds[$0.id] = (place, approved) }
      if row.action == .completion, let id = row.originalID { openHolds[id] = nil }
    }
    for hold in openHolds.values { all[hold.place]?.held.add(hold.amount.units) }
    return all.sorted { $0.key < $1.key }.map(\.value)
  }

  /// The columns for tips, refunds and holds are shown only if the history has any.
  static func text(_ all: [Totals]) -> String {
    let usual: [(String, KeyPath<Totals, Sum>)] = [
      ("TAKINGS", \.takings), ("UNKNOWN", \.unknown), ("NO MONEY MOVED", \.noMoney),
      ("DECLINED", \.declined),
    ]
    let rarer: [(String, KeyPath<Totals, Sum>)] = [
      ("TIPS", \.tips), ("REFUNDS", \.refunds), ("HELD", \.held),
    ]
    let columns = usual + rarer.filter { _, sum in all.contains { $0[keyPath: sum].count > 0 } }
    let rows = all.map { totals in
      [totals.day, totals.currency]
        + columns.map { totals[keyPath: $1] }.map {
          $0.count == 0 && $0.units == 0 ? "-" : "\(totals.text($0)) (\($0.count))"
        }
    }
    return table([["DAY", "CURRENCY"] + columns.map(\.0)] + rows)
  }

  var json: KeyValuePairs<String, JSON> {
    [
      "day": .text(day), "currency": .text(currency),
      "takings": .text(text(takings)), "takings_count": .integer(takings.count),
      "unknown": .text(text(unknown)), "unknown_count": .integer(unknown.count),
      "no_money": .text(text(noMoney)), "no_money_count": .integer(noMoney.count),
      "declined": .text(text(declined)), "declined_count": .integer(declined.count),
      "tips": .text(text(tips)), "tips_count": .integer(tips.count),
      "refunds": .text(text(refunds)), "refunds_count": .integer(refunds.count),
      "held": .text(text(held)), "held_count": .integer(held.count),
    ]
  }

  private init(day: String, currency: String, exponent: Int) {
    (self.day, self.currency, self.exponent) = (day, currency, exponent)
  }

  private mutating func add(_ payment: Stored<PaymentRow>) throws {
    let (row, taken) = (payment.value, try payment.booking.takings())
    let asked = row.sign * Int(row.amount.units)
    switch row.status {
    case .declined, .notCharged: if row.action == .attempt { declined.add(asked) }
    case _ where row.hasGateway != true: noMoney.add(row.isOpen ? asked : Int(taken.units))
    case .pending, .unknown: unknown.add(asked)
    case .approved, .partial:
      takings.add(taken.units, isCounted: taken.units > 0)
      tips.add(taken.tip, isCounted: taken.tip > 0)
      if taken.units < 0 { refunds.add(-taken.units) }
    }
  }

  private func text(_ sum: Sum) -> String { decimal(sum.units, exponent: exponent) }
}
