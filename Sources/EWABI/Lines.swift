// swift-format-ignore-file: AlwaysUseLowerCamelCase

import EWBase
import EWCoding
import EWCrypto
import EWExchange
import EWTypes

/// Writes bytes as a string such as "ewallet-issuer-1:3d40...", with no line end. `kind` is an
/// EW_LINE_ code. `*size` is set to the string's bytes with the final 0, also when they do not fit.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the kind, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
@_cdecl("ew_line_format")
public func ew_line_format(
  _ kind: UInt32, _ bytes: UnsafeRawPointer?, _ length: Int, _ text: UnsafeMutablePointer<CChar>?,
  _ capacity: Int, _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (size, text) = (try output(size, clearedTo: 0), try region(text, capacity))
    guard let kind = Line.Kind(rawValue: kind) else { throw .argument }
    size.pointee = try Line.write(kind, region(bytes, length), to: text)
    guard size.pointee <= text.count else { throw .capacity }
  }
}

/// Reads a line as people paste or save it: in either case, wrapped, with a byte-order mark or in
/// UTF-16. `*kind` is set to its EW_LINE_ code, also when the rest cannot be read, and `*length` to
/// the number of its bytes, also when they do not fit. Check that both are what you expect.
///
/// Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_CAPACITY.
@_cdecl("ew_line_parse")
public func ew_line_parse(
  _ text: UnsafePointer<CChar>?, _ textLength: Int, _ kind: UnsafeMutablePointer<UInt32>?,
  _ bytes: UnsafeMutableRawPointer?, _ capacity: Int, _ length: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (kind, length) = (try output(kind, clearedTo: 0), try output(length, clearedTo: 0))
    let (out, line) = (try region(bytes, capacity), try Line(region(text, textLength)))
    kind.pointee = line.kind.rawValue
    length.pointee = try line.read(into: out)
    guard length.pointee <= out.count else { throw .capacity }
  }
}

/// Writes the line that asks a certificate issuer to certify an identity's key, name and ids, as
/// ew_line_format() would. Its `application` and `last_day` are not read: the issuer chooses them.
///
/// Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_request_format")
public func ew_request_format(
  _ identity: UnsafePointer<ew_identity>?, _ text: UnsafeMutablePointer<CChar>?, _ capacity: Int,
  _ size: UnsafeMutablePointer<Int>?
) -> Int32 {
  result { () throws(Failure) in
    let (size, text) = (try output(size, clearedTo: 0), try region(text, capacity))
    let applicant = try Applicant(identity)
    try withBuffer(Applicant.Buffer.self) { buffer throws(Failure) in
      var writer = ByteWriter(buffer)
      applicant.write(to: &writer)
      size.pointee = try Line.write(.request, writer.written, to: text)
    }
    guard size.pointee <= text.count else { throw .capacity }
  }
}

/// Reads a line from ew_request_format(), as ew_line_parse() does, and fills in `*identity`. Its
/// `application` is EW_APPLICATION_PAYMENT. Its `last_day` is 0, so set that before
/// ew_certificate_issue(). A request is not signed, so confirm who sent it.
///
/// Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_KEY, EW_ERROR_TEXT,
/// EW_ERROR_TEXT_TOO_LONG.
@_cdecl("ew_request_parse")
public func ew_request_parse(
  _ text: UnsafePointer<CChar>?, _ textLength: Int, _ identity: UnsafeMutablePointer<ew_identity>?
) -> Int32 {
  result { () throws(Failure) in
    let (identity, line) = (try sizedStruct(identity), try Line(region(text, textLength)))
    guard line.kind == .request else { throw .line }
    try withBuffer(Applicant.Buffer.self) { buffer throws(Failure) in
      let count = try line.read(into: buffer)
      guard count <= buffer.count else { throw .textTooLong }
      fillIn(identity, with: ew_identity(try Applicant(buffer.prefix(count))))
    }
  }
}

/// Another name for `bytes(_:_:)`, for functions in which a parameter named `bytes` shadows it.
private func region(_ pointer: UnsafeRawPointer?, _ count: Int) throws(Failure) -> Region<UInt8> {
  try bytes(pointer, count)
}

extension Applicant {
  fileprivate init(_ pointer: UnsafePointer<ew_identity>?) throws(Failure) {
    let given = try sizedInput(pointer).pointee
    try self.init(
      key: unsafeBitCast(given.key, to: Bytes<32>.self), name: Text(field: given.name),
      merchantID: Text(field: given.merchant_id), terminalID: Text(field: given.terminal_id))
  }
}

extension ew_identity {
  fileprivate init(_ applicant: Applicant) {
    self.init()
    (application, key) = (EW_APPLICATION_PAYMENT, ew_key(applicant.key))
    applicant.name.copy(to: &name)
    applicant.merchantID.copy(to: &merchant_id)
    applicant.terminalID.copy(to: &terminal_id)
  }
}
