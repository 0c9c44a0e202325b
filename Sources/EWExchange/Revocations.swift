import EWBase
import EWCrypto

/// A certificate issuer's list of the services that it no longer vouches for:
///
///     "eWallet revocations"  version (1)  issuer's key (32)  number (4)
///     keys (32 each)  signature (64)
///
/// It names keys and not terminal ids, so that a till which replaces a stolen one can keep its id.
/// It points into the bytes that it was read from.
public struct Revocations {
  /// As many as fit one line of text.
  public static var maxKeys: Int { 2000 }
  private static var context: Region<UInt8> { Region(text: "eWallet revocations") }
  private static var version: UInt32 { 1 }
  private static var signatureBytes: Int { 64 }

  public let issuer: Region<UInt8>
  /// The serial number. Each list is complete, and has a higher number than the one before.
  public let number: UInt32
  public let keys: Region<UInt8>
  private let bytes: Region<UInt8>

  public static func signedBytes(keys: Int) -> Int { context.count + 1 + 32 + 4 + 32 * keys }

  /// Writes the bytes to be signed, which are the whole list except its signature.
  public static func write(
    issuer: Bytes<32>, number: UInt32, keys: Region<UInt8>, to writer: inout ByteWriter
  ) {
    let context = context
    writer.add(context.span)
    writer.add(version, width: 1)
    writer.add(issuer.span)
    writer.add(number, width: 4)
    writer.add(keys.span)
  }

  /// The signature is not verified.
  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    let (start, context) = (reader.bytes(Self.context.count), Self.context)
    guard isEqual(start.span, context.span), reader.rest.count > 0 else { throw .revocations }
    guard reader.number(1) == Self.version else { throw .version }
    issuer = reader.bytes(32)
    number = reader.number(4)
    let keyBytes = reader.rest.count - Self.signatureBytes
    guard keyBytes >= 0, keyBytes % 32 == 0, keyBytes <= 32 * Self.maxKeys else {
      throw .revocations
    }
    keys = reader.bytes(keyBytes)
    self.bytes = bytes
  }

  /// `issuers` holds the trusted public keys, concatenated. Returns the index of the one that
  /// signed.
  @discardableResult
  public func verify(issuers: Region<UInt8>) throws(Failure) -> Int {
    guard let index = issuers.index(ofKey: issuer) else { throw .untrusted }
    let signed = bytes.prefix(bytes.count - Self.signatureBytes)
    let signature = bytes.dropFirst(signed.count)
    guard Ed25519.verify(signature.span, of: signed.span, publicKey: Bytes(issuer.span)) else {
      throw .revocations
    }
    return index
  }

  /// Refuses to replace `held` with an older list, which could make a stolen till valid again.
  public func check(replacing held: Revocations) throws(Failure) {
    guard isEqual(issuer.span, held.issuer.span) else { throw .argument }
    guard number > held.number || isEqual(bytes.span, held.bytes.span) else {
      throw .olderRevocations
    }
  }
}

/// The certificate issuers that a client trusts, and the newest list of each.
struct Trust {
  private var issuers: Region<UInt8>
  /// One list for each issuer, pointing into the host's memory. It is empty until one is adopted.
  private let lists: Region<Region<UInt8>>

  init(in arena: inout Arena) {
    issuers = arena.take(32 * Client.maxIssuers)
    lists = arena.take(Client.maxIssuers) { _, _ in .empty }
  }

  mutating func adopt(issuers keys: Region<UInt8>) {
    issuers.copy(from: keys)
    issuers = issuers.prefix(keys.count)
  }

  func adopt(list bytes: Region<UInt8>) throws(Failure) {
    let list = try Revocations(bytes)
    let index = try list.verify(issuers: issuers)
    if let held = try? Revocations(lists[index]) { try list.check(replacing: held) }
    lists[index] = bytes
  }

  /// Returns the public key of the issuer that vouches for it.
  func verify(_ certificate: Certificate) throws(Failure) -> Region<UInt8> {
    let index = try certificate.verify(issuers: issuers)
    guard (try? Revocations(lists[index]))?.keys.index(ofKey: certificate.key) == nil else {
      throw .revoked
    }
    return issuers.dropFirst(32 * index).prefix(32)
  }
}

extension Region where Element == UInt8 {
  /// Searches this region as an array of 32-byte keys.
  fileprivate func index(ofKey key: Region<UInt8>) -> Int? {
    for index in 0..<count / 32 {
      let candidate = dropFirst(32 * index).prefix(32)
      if isEqual(candidate.span, key.span) { return index }
    }
    return nil
  }
}
