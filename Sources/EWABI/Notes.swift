// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCrypto
import EWNotes
import EWTypes

/// Counts the septets (7-bit GSM characters) of a UTF-8 text, and says whether ew_note_seal() would
/// take it. The report is also filled in for EW_ERROR_ALPHABET and EW_ERROR_NOTE_TOO_LONG, and then
/// names the character at fault.
///
/// Errors: EW_ERROR_ALPHABET, EW_ERROR_NOTE_TOO_LONG, and EW_ERROR_TEXT_TOO_LONG above
/// EW_NOTE_MAX_INPUT.
@_cdecl("ew_note_count")
public func ew_note_count(
  _ text: UnsafePointer<CChar>?, _ textLength: Int, _ report: UnsafeMutablePointer<ew_note_report>?
) -> Int32 {
  secretly { () throws(Failure) in
    try reporting(to: report) { findings throws(Failure) in
      try withBuffer(Plaintext.Buffer.self) { buffer throws(Failure) in
        try Plaintext(in: buffer).read(bytes(text, textLength), findings: &findings)
      }
    }
  }
}

/// Encrypts a text with the contact's next key, and erases that key from `contact`. Store the
/// changed contact before you show the note. An error leaves the contact as it was. `*length` is
/// set to EW_NOTE_BYTES.
///
/// Errors: those of ew_note_count(), EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY.
@_cdecl("ew_note_seal")
public func ew_note_seal(
  _ contact: UnsafeMutableRawPointer?, _ contactLength: Int, _ text: UnsafePointer<CChar>?,
  _ textLength: Int, _ note: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    let note = try Note(in: room(note, capacity, for: Note.bytes, length))
    let contact = try Contact(bytes(contact, contactLength))
    try withBuffer(Plaintext.Buffer.self) { buffer throws(Failure) in
      var findings = Findings()
      let plaintext = Plaintext(in: buffer)
      try plaintext.read(bytes(text, textLength), findings: &findings)
      contact.seal(plaintext, to: note)
    }
  }
}

/// Decrypts a note of EW_NOTE_BYTES to a string, and erases its key from `contact`. Store the
/// changed contact and the text together. An error leaves the contact as it was, so you can try
/// each contact in turn to find the sender. `*size` is set to the string's bytes with the final 0,
/// also when they do not fit.
///
/// Errors: EW_ERROR_NOTE_REFUSED, EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY,
/// EW_ERROR_ARGUMENT for the length, and EW_ERROR_ALPHABET if the note is authentic but its content
/// is not valid text.
@_cdecl("ew_note_open")
public func ew_note_open(
  _ contact: UnsafeMutableRawPointer?, _ contactLength: Int, _ note: UnsafeRawPointer?,
  _ length: Int, _ text: UnsafeMutablePointer<CChar>?, _ capacity: Int,
  _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  secretly { () throws(Failure) in
    _ = try (output(size, clearedTo: 0), bytes(text, capacity))
    let contact = try Contact(bytes(contact, contactLength))
    try withBuffer(Plaintext.Buffer.self) { buffer throws(Failure) in
      let plaintext = Plaintext(in: buffer)
      let match = try contact.open(Note(in: bytes(note, length)), to: plaintext)
      try deliver(plaintext, to: text, capacity, size)
      contact.spend(match)
    }
  }
}

/// Writes a note of EW_NOTE_BYTES as a string of EW_NOTE_CHARACTERS, in UTF-8. `*size` is set to
/// its bytes with the final 0, also when they do not fit.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the length.
@_cdecl("ew_note_format")
public func ew_note_format(
  _ note: UnsafeRawPointer?, _ length: Int, _ text: UnsafeMutablePointer<CChar>?, _ capacity: Int,
  _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    _ = try output(size, clearedTo: 0)
    let note = try Note(in: bytes(note, length))
    try withBuffer(Note.TextBuffer.self) { buffer throws(Failure) in
      try deliver(buffer.prefix(note.write(to: buffer) + 1), to: text, capacity, size)
    }
  }
}

/// Reads such a string as people paste it, with line breaks, spaces, a byte-order mark or
/// decomposed accents, and writes EW_NOTE_BYTES. The report counts characters and names a bad one.
///
/// Errors: EW_ERROR_NOTE_CHARACTER, EW_ERROR_NOTE_CUT_SHORT, EW_ERROR_NOTE_EXCESS,
/// EW_ERROR_NOTE_RANGE, EW_ERROR_CAPACITY, and EW_ERROR_TEXT_TOO_LONG above EW_NOTE_MAX_INPUT.
@_cdecl("ew_note_parse")
public func ew_note_parse(
  _ text: UnsafePointer<CChar>?, _ textLength: Int, _ note: UnsafeMutableRawPointer?,
  _ capacity: Int, _ report: UnsafeMutablePointer<ew_note_report>?
) -> Int32 {
  result { () throws(Failure) in
    try reporting(to: report) { findings throws(Failure) in
      let note = try bytes(note, capacity)
      guard note.count >= Note.bytes else { throw .capacity }
      try withBuffer(Note.Buffer.self) { buffer throws(Failure) in
        try Note(in: buffer).read(pasted: bytes(text, textLength), findings: &findings)
        note.copy(from: buffer)
      }
    }
  }
}

/// Writes the payload that carries a pairing key or a note by sound. `kind` is an EW_PAYLOAD_ code.
/// `*payloadLength` is set to its bytes, also when they do not fit.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the kind or a length that is not the kind's.
@_cdecl("ew_note_wrap")
public func ew_note_wrap(
  _ kind: UInt32, _ content: UnsafeRawPointer?, _ length: Int, _ payload: UnsafeMutableRawPointer?,
  _ capacity: Int, _ payloadLength: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    _ = try output(payloadLength, clearedTo: 0)
    guard let kind = Payload(rawValue: kind), length == kind.contentBytes else { throw .argument }
    let payload = try room(payload, capacity, for: Payload.headerBytes + length, payloadLength)
    kind.wrap(try bytes(content, length), in: payload)
  }
}

/// Takes the pairing key or the note out of a payload that was heard. `*length` is set to its
/// bytes, also when they do not fit.
///
/// Errors: EW_ERROR_NOTE_PAYLOAD if it is not of this `kind`, EW_ERROR_VERSION, EW_ERROR_CAPACITY,
/// EW_ERROR_ARGUMENT for the kind.
@_cdecl("ew_note_unwrap")
public func ew_note_unwrap(
  _ kind: UInt32, _ payload: UnsafeRawPointer?, _ payloadLength: Int,
  _ content: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    _ = try output(length, clearedTo: 0)
    guard let kind = Payload(rawValue: kind) else { throw .argument }
    try deliver(kind.content(of: bytes(payload, payloadLength)), to: content, capacity, length)
  }
}

private func deliver(
  _ source: Region<UInt8>, to buffer: UnsafeMutableRawPointer?, _ capacity: Int,
  _ length: UnsafeMutablePointer<Int>?
) throws(Failure) {
  try room(buffer, capacity, for: source.count, length).copy(from: source)
}

/// Out of line, so that its buffer is not on the stack during the search for a key.
@inline(never)
private func deliver(
  _ plaintext: Plaintext, to text: UnsafeMutableRawPointer?, _ capacity: Int,
  _ size: UnsafeMutablePointer<Int>?
) throws(Failure) {
  try withBuffer(Plaintext.TextBuffer.self) { buffer throws(Failure) in
    try deliver(buffer.prefix(plaintext.write(to: buffer) + 1), to: text, capacity, size)
  }
}

/// Fills in the report whether or not `body` fails.
@inline(__always)
private func reporting(
  to report: UnsafeMutablePointer<ew_note_report>?, _ body: (inout Findings) throws(Failure) -> Void
) throws(Failure) {
  let report = try sizedStruct(report)
  var findings = Findings()
  defer {
    report.pointee.count = findings.count
    report.pointee.position = findings.fault.position
    report.pointee.code_point = findings.fault.point
  }
  try body(&findings)
}
