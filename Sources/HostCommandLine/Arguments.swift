/// The options and operands given to one command.
package struct Arguments {
  package var values: [Option: [Word]] = [:]
  package var operands: [Word] = []

  package func has(_ option: Option) -> Bool { values[option] != nil }

  /// The option's value. If the option was repeated, the last value counts.
  package subscript(option: Option) -> Word? { values[option]?.last }

  package func refuse(_ one: Option, with other: Option) throws {
    if has(other) { try refuse([one], "and \(other.long) cannot be used together") }
  }

  /// Throws if any of `options` was given. The message is the option's name followed by `reason`.
  package func refuse(_ options: [Option], _ reason: String) throws {
    if let option = options.first(where: has) { throw Problem("\(option.long) \(reason)") }
  }

  /// Parses a decimal number within `range`. It may end in a suffix, such as "k", which `units`
  /// maps to a multiplier.
  package func number(
    _ option: Option, in range: ClosedRange<Double>, units: [String: Double] = [:],
    isWhole: Bool = false, expected: String
  ) throws -> Double? {
    guard let word = self[option] else { return nil }
    let digits = word.text.prefix { $0 == "." || $0 == "-" || ("0"..."9").contains($0) }
    let unit = word.text.dropFirst(digits.count).filter { $0 != " " }.lowercased()
    if let number = Double(digits), let factor = unit.isEmpty ? 1 : units[unit] {
      let exact = number * factor
      let value = isWhole ? exact.rounded() : exact
      if range.contains(value), abs(value - exact) < 1e-6 { return value }
    }
    throw Problem("\(option.long) cannot be \(word.quoted)", advice: "Give \(expected).")
  }

  /// A length of time.
  package func seconds(_ option: Option) throws -> Double? {
    try number(
      option, in: 0.001...1e9, units: ["ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600],
      expected: "a time above zero, such as 30, 2.5 or 5m")
  }

  package func moment(_ option: Option) throws -> Timestamp? {
    guard let word = self[option] else { return nil }
    if let moment = Timestamp(typed: word.text) { return moment }
    throw Problem(
      "\(option.long) cannot be \(word.quoted)",
      advice: "Give a time such as '2029-04-30 14:05:09' or 2029-04-30T12:05:09Z, "
        + "or seconds since 1970.")
  }

  package func count(_ option: Option) throws -> Int? {
    try integer(option, in: 1...1_000_000_000, expected: "a count of 1 or more")
  }

  package func integer(
    _ option: Option, in range: ClosedRange<Int>, units: [String: Double] = [:], expected: String
  ) throws -> Int? {
    let range = Double(range.lowerBound)...Double(range.upperBound)
    return try number(option, in: range, units: units, isWhole: true, expected: expected)
      .map { Int($0) }
  }
}
