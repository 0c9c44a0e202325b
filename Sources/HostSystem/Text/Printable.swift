/// Turns bytes into text that is safe to print on a terminal. Control characters, direction
/// characters and invalid UTF-8 are written as \xNN.
package func printable(_ bytes: [UInt8], keepingLines: Bool = false) -> String {
  var text = ""
  var rest = bytes[...]
  while let first = rest.first {
    let width = max(1, (~first).leadingZeroBitCount)
    let scalar = String(validating: rest.prefix(width), as: UTF8.self)?.unicodeScalars.first
    if let scalar, isHarmless(scalar) || (keepingLines && (scalar == "\n" || scalar == "\t")) {
      text.unicodeScalars.append(scalar)
      rest = rest.dropFirst(width)
    } else {
      text += "\\x" + hex([first])
      rest = rest.dropFirst()
    }
  }
  return text
}

/// Checks a name that the user chooses, so that it can later be shown without escaping.
package func checkIsShortName(_ text: String, upTo limit: Int = 64) throws {
  guard text.count <= limit, text.utf8.count <= 1024, printable(Array(text.utf8)) == text else {
    throw Problem("a name has at most \(limit) characters, and none is a control")
  }
}

private func isHarmless(_ scalar: Unicode.Scalar) -> Bool {
  switch scalar.properties.generalCategory {
  case .control, .lineSeparator, .paragraphSeparator: false
  default: !scalar.properties.isBidiControl
  }
}

package func hex(_ bytes: [UInt8]) -> String {
  bytes.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
}

/// Hexadecimal digits in either case, which may be grouped by spaces, dashes or colons.
package func unhex(_ text: some StringProtocol) -> [UInt8]? {
  let characters = text.filter {
    !$0.isWhitespace && $0 != ":" && $0.unicodeScalars.first?.properties.isDash != true
  }
  let digits = characters.compactMap { $0.isASCII ? $0.hexDigitValue : nil }
  guard digits.count == characters.count, digits.count.isMultiple(of: 2) else { return nil }
  return stride(from: 0, to: digits.count, by: 2).map { UInt8(digits[$0] << 4 | digits[$0 + 1]) }
}
