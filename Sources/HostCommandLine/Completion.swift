/// What a shell offers for an operand, or for an option's value.
package enum Completion: Hashable, Sendable {
  case nothing, files, folders
  case words([String])
  /// A comma-separated list of these words.
  case list([String])

  init(_ operand: Operand) {
    self = operand.choices.isEmpty ? Completion(placeholder: operand.name) : .words(operand.choices)
  }

  /// Guesses from a placeholder in the help, such as FILE, OUT.png or DIR.
  init(placeholder: String) {
    let isFile = placeholder.hasSuffix("FILE") || placeholder.contains { $0 == "." }
    self = isFile ? .files : placeholder == "DIR" ? .folders : .nothing
  }
}

/// Quotes text so that a shell takes it as one word.
func shellWord(_ text: String) -> String { "'" + text.replacing("'", with: "'\\''") + "'" }
