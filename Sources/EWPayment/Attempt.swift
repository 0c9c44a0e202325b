import EWBase
import EWCrypto
import EWExchange

/// An attempt is one offer that took a card. A sale may have several, as after a decline.
extension Offer {
  /// What people look an attempt up by, such as "TILL1-42". It takes at most 29 bytes.
  public func writeReference(to writer: inout ByteWriter) {
    certificate.identity.terminalID.withBytes { writer.add($0.span) }
    writer.add(Region(text: "-").span)
    writer.add(decimal: counter, leastDigits: 1)
  }

  /// Writes 32 hexadecimal digits by which an acquirer tells a repeated request from a new attempt.
  /// They come from the hash of the whole offer. That includes the ephemeral key, so they are
  /// unique even if a restored backup has set the counter back.
  public func writeIdempotencyKey(to writer: inout ByteWriter) {
    writer.add(hexadecimalEndOf: hash, bytes: 16)
  }
}

extension ByteWriter {
  @inline(never)
  public mutating func add(hexadecimalEndOf hash: Bytes<32>, bytes: Int) {
    let digits = Region(text: "0123456789abcdef")
    for i in 32 - bytes..<32 {
      add(UInt32(digits[Int(hash[i] >> 4)]), width: 1)
      add(UInt32(digits[Int(hash[i] & 15)]), width: 1)
    }
  }
}
