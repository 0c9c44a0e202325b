import EWBase
import EWCrypto

/// Who a service is, as its issuer vouches.
public struct Identity: Sendable {
  /// The service's static X25519 key.
  public var key: Bytes<32>
  /// The one application that it may offer.
  public var application: UInt32
  /// YYYYMMDD.
  public var lastDay: UInt32
  public var merchantID: Text<15>
  public var terminalID: Text<8>
  /// Short enough for a payment's offer to fit one frame.
  public var name: Text<48>

  public init(
    key: Bytes<32>, application: UInt32, lastDay: Day, merchantID: Text<15>, terminalID: Text<8>,
    name: Text<48>
  ) {
    (self.key, self.application, self.lastDay) = (key, application, lastDay.number)
    (self.merchantID, self.terminalID, self.name) = (merchantID, terminalID, name)
  }

  fileprivate init(key: Bytes<32>, from reader: inout ByteReader) {
    self.key = key
    (application, lastDay) = (reader.number(4), reader.number(4))
    (merchantID, terminalID, name) = (Text(from: &reader), Text(from: &reader), Text(from: &reader))
  }

  fileprivate var isComplete: Bool { merchantID.isCode && terminalID.isCode && name.count > 0 }
}

/// An identity with its issuer's Ed25519 signature.
public struct Certificate: Sendable {
  public static var version: UInt32 { 1 }
  public static var maxBytes: Int { 183 }

  public let identity: Identity
  /// The start of the SHA-256 of the issuer's public key. It only saves trying every key.
  public let issuerID: UInt32
  private var signature = Bytes<64>(repeating: 0)

  public init(issuing identity: Identity, issuerSeed: Bytes<32>) throws(Failure) {
    guard identity.isComplete else { throw .text }
    self.identity = identity
    issuerID = Self.id(of: Ed25519.publicKey(of: issuerSeed))
    signature = withSignedBytes { Ed25519.sign($0.span, seed: issuerSeed) }
  }

  /// As it is stored. Nothing is verified.
  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    let version = reader.number(1)
    try self.init(version: version, key: reader.array(), from: &reader)
    guard reader.rest.count == 0 else { throw .certificate }
  }

  /// In an offer the key stands apart, where Noise wants it.
  init(version: UInt32, key: Bytes<32>, from reader: inout ByteReader) throws(Failure) {
    guard version == Self.version else { throw reader.isIntact ? .version : .certificate }
    issuerID = reader.number(4)
    identity = Identity(key: key, from: &reader)
    signature = reader.array()
    guard reader.isIntact, identity.isComplete else { throw .certificate }
  }

  public func write(to writer: inout ByteWriter) {
    writer.add(Self.version, width: 1)
    writer.add(identity.key.span)
    writeAfterKey(to: &writer)
  }

  func writeAfterKey(to writer: inout ByteWriter) {
    writer.add(issuerID, width: 4)
    writer.add(identity.application, width: 4)
    writer.add(identity.lastDay, width: 4)
    identity.merchantID.write(to: &writer)
    identity.terminalID.write(to: &writer)
    identity.name.write(to: &writer)
    writer.add(signature.span)
  }

  /// `issuers` holds the trusted public keys, one after the other.
  public func verify(issuers: Region<UInt8>) throws(Failure) {
    var (reader, failure) = (ByteReader(issuers), Failure.untrusted)
    while reader.rest.count > 0 {
      let issuer: Bytes<32> = reader.array()
      guard Self.id(of: issuer) == issuerID else { continue }
      failure = .certificate
      if withSignedBytes({ Ed25519.verify(signature.span, of: $0.span, publicKey: issuer) }) {
        return
      }
    }
    throw failure
  }

  public func check(today: Day) throws(Failure) {
    guard today.number <= identity.lastDay else { throw .certificateExpired }
  }

  private static func id(of issuer: Bytes<32>) -> UInt32 {
    SHA256.hash(issuer.span).number(at: 0)
  }

  /// A context string, and the stored form up to the signature.
  private func withSignedBytes<Result>(_ body: (Region<UInt8>) -> Result) -> Result {
    withBuffer(Bytes<208>.self) { buffer in
      var writer = ByteWriter(buffer)
      writer.add(Region(text: "eWallet certificate").span)
      write(to: &writer)
      return body(writer.written.prefix(writer.written.count - 64))
    }
  }
}
