import CJansson

extension Till.Answer {
  /// Parses a gateway's output. Nil unless it is one JSON object with a known status.
  init?(json: [UInt8], version: Int) {
    // Scripts that print their JSON by hand leave control characters and broken UTF-8 in it.
    let repaired = String(decoding: json.map { max($0, 0x20) }, as: UTF8.self)
    let source = String(repaired.unicodeScalars.drop { $0 == "\u{FEFF}" })
    let flags = Int(JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL)
    guard
      let root = json_loads(source, flags, nil)
        ?? json_loads(Self.withoutSurrogates(source), flags, nil)
    else { return nil }
    defer { json_delete(root) }

    /// A field as text. It is empty if missing or null, and nil unless it is a string or a number
    /// below 2^53, which a double holds exactly.
    func field(_ name: String) -> String? {
      guard let value = json_object_get(root, name), value.pointee.type != JSON_NULL else {
        return ""
      }
      if let text = json_string_value(value) {
        let bytes = UnsafeRawBufferPointer(start: text, count: json_string_length(value))
        return String(decoding: bytes, as: UTF8.self)
      }
      let number = json_real_value(value)
      guard value.pointee.type == JSON_REAL, abs(number) < 0x1p53 else { return nil }
      return Int(exactly: number).map { String($0) } ?? String(number)
    }
    let word = (field("status") ?? "").lowercased().filter { !$0.isWhitespace }
    guard let status = Outcome.Status(rawValue: word), status != .partial else { return nil }
    // A gateway that answers in an older version has not understood the request, so its status is
    // ignored.
    guard version == 1 || field("version") == String(version) else {
      self.init(nil, text: "it did not answer in version \(version)")
      return
    }
    self.init(status, text: field("text") ?? "")
    responseCode = field("response_code") ?? ""
    authorizationCode = field("authorization_code") ?? ""
    acquirerReference = field("acquirer_reference") ?? ""
    // An unreadable amount must not look like a missing one, which would mean approval in full.
    approvedAmount = field("approved_amount") ?? "one that cannot be read"
  }

  /// Replaces escaped surrogates with U+FFFD. Text that was cut in the middle of an emoji ends in
  /// half a pair, such as \ud83d, which the JSON parser refuses.
  private static func withoutSurrogates(_ json: String) -> String {
    var bytes = Array(json.utf8)
    for i in bytes.indices.dropLast(5) where bytes[i...].starts(with: "\\u".utf8) {
      let unit = UInt16(String(decoding: bytes[i + 2..<i + 6], as: UTF8.self), radix: 16)
      if let unit, UTF16.isSurrogate(unit) {
        bytes.replaceSubrange(i + 2..<i + 6, with: "fffd".utf8)
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}
