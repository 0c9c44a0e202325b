import EWBase
import Foundation
import Testing

private let failures = (-255...0).compactMap { Failure(rawValue: $0) }

@Test func failuresAreTheHeadersErrorCodes() throws {
  let header = URL(filePath: #filePath).appending(path: "../../../../../Include/ewallet.h")
    .standardized
  var macros: [String: Int32] = [:]
  for match in try String(contentsOf: header, encoding: .utf8)
    .matches(of: /#define EW_ERROR_(\w+) \((-\d+)\)/)
  {
    macros[match.1.lowercased().filter { $0 != "_" }] = Int32(match.2)
  }
  let cases = Dictionary(uniqueKeysWithValues: failures.map { ("\($0)".lowercased(), $0.rawValue) })
  #expect(!macros.isEmpty)
  #expect(cases == macros)
}

@Test func eachFailureHasItsOwnWords() {
  #expect(Set(failures.map(\.explanation.description)).count == failures.count)
}
