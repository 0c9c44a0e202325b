/// Bytes as text that cannot command a terminal. Control and direction characters, and whatever is
/// not UTF-8, are written as \xNN.
func printable(_ bytes: [UInt8], keepingLines: Bool = false) -> String {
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

private func isHarmless(_ scalar: Unicode.Scalar) -> Bool {
  switch scalar.properties.generalCategory {
  case .control, .lineSeparator, .paragraphSeparator: false
  default: !scalar.properties.isBidiControl
  }
}

func hex(_ bytes: [UInt8]) -> String {
  bytes.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
}
