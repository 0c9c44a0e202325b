extension Arguments {
  /// Typed text may hold any amount of white space, but an endless input must be refused.
  private static let longestInput = 65536

  /// Implements `dtmf encode` and `digits encode`. `unit` names a valid character in errors, such
  /// as "a telephone key".
  func dial(
    _ unit: String, advice: String,
    with dialer: (_ text: String, _ rate: Int, _ volume: Int) throws -> Dialer
  ) throws {
    let (path, rate) = (self[.output] ?? "-", try rate())
    let (format, destination) = (try SoundFormat.of(path), try Destination(path))
    let volume = try volume()
    let given =
      operands[0] == "-"
      ? Word(try File.standardInput.read(upTo: Self.longestInput + 1)) : operands[0]
    let sound: Dialer
    do {
      guard given.bytes.count <= Self.longestInput else { throw EWalletError.tooLong }
      sound = try dialer(given.text, rate, volume)
    } catch let refusal as EWalletError where refusal == .notAKey || refusal == .notADigit {
      // The core does not say which character it refused, so each one is tried on its own.
      let stranger = given.text.first {
        do { _ = try dialer(String($0), rate, volume) } catch { return refusal ~= error }
        return false
      }
      throw Problem(
        "\((stranger.map { Word($0.utf8) } ?? given).quoted) is not \(unit)", advice: advice)
    } catch EWalletError.empty {
      throw Problem("there is nothing to dial", advice: advice)
    } catch EWalletError.tooLong {
      throw Problem(
        "the text is too long: at most \(Dialer.maxLength) characters can be dialled",
        advice: "Shorten it, or send it in parts.")
    }
    try destination.write {
      try SoundEncoder.encode(to: $0, as: format, rate: rate) { sound.pull(4096) }
    }
  }
}
