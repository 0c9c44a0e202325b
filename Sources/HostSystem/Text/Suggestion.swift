/// Returns "Did you mean ...? " if a name starts with what was typed, or is within two edits of it.
/// Otherwise it returns an empty string.
package func suggestion(for typed: String, among names: [String]) -> String {
  let typed = typed.prefix(64).lowercased()
  let letters = typed.drop { $0 == "-" }.count
  let nearest = names.min { slips(typed, $0) < slips(typed, $1) }
  let close = nearest.flatMap { slips(typed, $0) <= min(2, letters / 2) ? $0 : nil }
  let completion = letters > 0 ? names.first { $0.hasPrefix(typed) } : nil
  return (completion ?? close).map { "Did you mean '\($0)'? " } ?? ""
}

/// The Levenshtein distance.
private func slips(_ typed: String, _ name: String) -> Int {
  var row = Array(0...name.count)
  for letter in typed {
    var next = [row[0] + 1]
    for (column, other) in name.enumerated() {
      next.append(
        min(next[column] + 1, row[column + 1] + 1, row[column] + (letter == other ? 0 : 1)))
    }
    row = next
  }
  return row[name.count]
}
