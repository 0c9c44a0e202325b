import EWBase
import EWCrypto

/// The facts about a service that its certificate vouches for.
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

  fileprivate func writeAfterKey(to writer: inout ByteWriter) {
    writer.add(application, width: 4)
    writer.add(lastDay, width: 4)
    merchantID.write(to: &writer)
    terminalID.write(to: &writer)
    name.write(to: &writer)
  }

  fileprivate init(key: Region<UInt8>, from reader: inout ByteReader) {
    self.key = Bytes(key.span)
    (application, lastDay) = (reader.number(4), reader.number(4))
    (merchantID, terminalID, name) = (Text(from: &reader), Text(from: &reader), Text(from: &reader))
  }

  fileprivate var isComplete: Bool {
    merchantID.isCode && terminalID.isCode && name.count > 0 && (try? Day(lastDay)) != nil
  }
}

/// An identity with its issuer's Ed25519 signature. It points into the bytes that it was read from,
/// so that passing it on costs no stack.
public struct Certificate {
  public static var version: UInt32 { 1 }
  /// 1 + 32 + 4 + 4 + 4 bytes of fixed fields, texts of 16 + 9 + 49, and the signature.
  public static var maxBytes: Int { 183 }
  private static var signatureBytes: Int { 64 }

  let key: Region<UInt8>
  /// The issuer's id, the rest of the identity, and the signature.
  let afterKey: Region<UInt8>

  /// Writes the stored form to `buffer`, which has `maxBytes`, leaving the signature for `attach`.
  @inline(never)
  public init(unsigned identity: Identity, issuer: Bytes<32>, in buffer: Region<UInt8>)
    throws(Failure)
  {
    guard identity.isComplete else { throw .text }
    var writer = ByteWriter(buffer)
    writer.add(Self.version, width: 1)
    writer.add(identity.key.span)
    writer.add(Self.id(of: issuer), width: 4)
    identity.writeAfterKey(to: &writer)
    _ = writer.reserve(Self.signatureBytes)
    try self.init(writer.written)
  }

  @inline(never)
  public init(issuing identity: Identity, issuerSeed: Bytes<32>, in buffer: Region<UInt8>)
    throws(Failure)
  {
    try self.init(unsigned: identity, issuer: Ed25519.publicKey(of: issuerSeed), in: buffer)
    attach(withSignedBytes { Ed25519.sign($0.span, seed: issuerSeed) })
  }

  /// Fills in the signature, which must be of the bytes that `withSignedBytes` gives.
  public func attach(_ signed: Bytes<64>) {
    var writer = ByteWriter(signature)
    writer.add(signed.span)
  }

  /// Parses the stored form, without verifying the signature.
  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    let version = reader.number(1)
    try self.init(version: version, key: reader.bytes(32), from: &reader)
    guard reader.rest.count == 0 else { throw .certificate }
  }

  /// Parses either the stored form or the bytes of a certificate line, which has the issuer's
  /// public key before the stored form.
  public init(storedOrFromLine bytes: Region<UInt8>) throws(Failure) {
    if let inner = try? Certificate(bytes.dropFirst(32)),
      inner.issuerID == Self.id(of: Bytes(bytes.span))
    {
      self = inner
    } else {
      try self.init(bytes)
    }
  }

  /// Parses what follows the key. An offer carries the key separately, as Noise's `s`.
  @inline(never)
  init(version: UInt32, key: Region<UInt8>, from reader: inout ByteReader) throws(Failure) {
    guard reader.isIntact else { throw .certificate }
    guard version == Self.version else { throw .version }
    let start = reader.rest
    _ = reader.bytes(4)
    let isComplete = Identity(key: key, from: &reader).isComplete
    _ = reader.bytes(Self.signatureBytes)
    guard reader.isIntact, isComplete else { throw .certificate }
    (self.key, afterKey) = (key, start.prefix(start.count - reader.rest.count))
  }

  /// The start of the SHA-256 of the issuer's public key. It only saves trying every key.
  public var issuerID: UInt32 { afterKey.number(at: 0, width: 4) }
  public var application: UInt32 { afterKey.number(at: 4, width: 4) }
  private var lastDay: UInt32 { afterKey.number(at: 8, width: 4) }
  private var signature: Region<UInt8> { afterKey.dropFirst(afterKey.count - Self.signatureBytes) }

  /// The bytes in the stored form.
  public var size: Int { 1 + key.count + afterKey.count }

  public var identity: Identity {
    @inline(never) get {
      var reader = ByteReader(afterKey.dropFirst(4))
      return Identity(key: key, from: &reader)
    }
  }

  public func write(to writer: inout ByteWriter) {
    writer.add(Self.version, width: 1)
    writer.add(key.span)
    writer.add(afterKey.span)
  }

  /// `issuers` holds the trusted public keys, concatenated. Returns the index of the one that
  /// signed.
  @inline(never) @discardableResult
  public func verify(issuers: Region<UInt8>) throws(Failure) -> Int {
    let signature = signature
    var (reader, failure) = (ByteReader(issuers), Failure.untrusted)
    for index in 0..<issuers.count / 32 {
      let issuer: Bytes<32> = reader.array()
      guard Self.id(of: issuer) == issuerID else { continue }
      failure = .certificate
      if withSignedBytes({ Ed25519.verify(signature.span, of: $0.span, publicKey: issuer) }) {
        return index
      }
    }
    throw failure
  }

  public func check(today: Day) throws(Failure) {
    guard today.number <= lastDay else { throw .certificateExpired }
  }

  /// For an expiry warning: the days left, counting today, if the last day is at most 14 days away.
  /// Otherwise 0.
  public func lastDays(from today: Day) -> UInt32 {
    guard let last = try? Day(lastDay), today <= last else { return 0 }
    let after = last.days(from: today)
    return after <= 14 ? after + 1 : 0
  }

  @inline(never)
  private static func id(of issuer: Bytes<32>) -> UInt32 {
    SHA256.hash(issuer.span).number(at: 0)
  }

  /// Runs `body` on the bytes that the issuer signs: a context string, and the stored form up to
  /// the signature.
  public func withSignedBytes<Result>(_ body: (Region<UInt8>) -> Result) -> Result {
    withBuffer(Bytes<208>.self) { buffer in
      var writer = ByteWriter(buffer)
      writer.add(Region(text: "eWallet certificate").span)
      write(to: &writer)
      return body(writer.written.prefix(writer.written.count - Self.signatureBytes))
    }
  }
}
