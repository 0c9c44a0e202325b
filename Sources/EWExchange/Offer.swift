import EWBase
import EWCrypto

/// How an offer is made.
public struct Terms: Sendable {
  /// How often an offer is played when nobody has hailed it.
  public enum Pace: Sendable {
    /// Every second or two, for an application whose clients may not hail.
    case frequent
    /// Every four seconds or so, and only on fast rungs at first.
    case sparse
    case onHail
  }

  public var today: Day
  /// Seconds.
  public var lifetime: UInt32
  public var isSilent: Bool
  public var pace: Pace

  public init(today: Day, lifetime: UInt32, isSilent: Bool, pace: Pace = .frequent) {
    self.today = today
    self.lifetime = lifetime
    self.isSilent = isSilent
    self.pace = pace
  }
}

/// A service's opening message, all in clear. Only its certificate is signed. The rest is
/// authenticated once an answer decrypts, because nobody can decrypt a reply to an altered offer.
public struct Offer {
  public static var maxLifetime: UInt32 { 3600 }
  /// The size of an offer with the shortest certificate (115 bytes) and no payload.
  static var leastBytes: Int { 158 }

  public let certificate: Certificate
  public let counter: UInt64
  /// Seconds.
  public let lifetime: UInt32
  /// The application's own bytes, within the message that was parsed.
  public let payload: Region<UInt8>
  let ephemeralKey: Region<UInt8>
  let handshake: Handshake

  /// Parses an offer, without verifying its certificate.
  @inline(never)
  public init(_ message: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(message)
    guard reader.number(1) == MessageKind.offer.firstByte else { throw .version }
    ephemeralKey = reader.bytes(32)
    let staticKey = reader.bytes(32)
    certificate = try Certificate(version: reader.number(1), key: staticKey, from: &reader)
    (counter, lifetime) = (reader.wideNumber(8), reader.number(2))
    payload = reader.rest
    guard reader.isIntact, lifetime > 0, lifetime <= Self.maxLifetime else { throw .offer }
    handshake = Handshake(application: certificate.application, offer: message.dropFirst(1))
  }

  /// Whether a message is probably an offer, of any version. The low four bits of the first byte
  /// are not enough, since text that begins with "A", "a" or "1" matches too. But every offer holds
  /// keys, so it is neither short nor valid UTF-8.
  static func isLikely(_ message: Region<UInt8>) -> Bool {
    guard message.count > 0, message[0] & 15 == MessageKind.offer.rawValue else { return false }
    if message[0] == MessageKind.offer.firstByte { return true }
    guard message.count > 64 else { return false }
    // In UTF-8 a continuation byte never follows ASCII. In random bytes, one pair in eight does.
    for i in 1..<message.count where message[i - 1] < 0x80 && message[i] & 0xC0 == 0x80 {
      return true
    }
    return false
  }

  /// Leaves the ephemeral key zero, since it is derived from all the rest.
  static func write(
    _ certificate: Certificate, counter: UInt64, lifetime: UInt32, payload: Region<UInt8>,
    to writer: inout ByteWriter
  ) {
    writer.add(UInt32(MessageKind.offer.firstByte), width: 1)
    writer.reserve(32).fill(with: 0)
    writer.add(certificate.key.span)
    writer.add(Certificate.version, width: 1)
    writer.add(certificate.afterKey.span)
    writer.add(wide: counter, width: 8)
    writer.add(lifetime, width: 2)
    writer.add(payload.span)
  }

  /// The hash of the whole offer. Anyone who hears the offer can compute it.
  public var hash: Bytes<32> { handshake.hash }

  /// Tells this offer from any other.
  public var id: UInt64 { handshake.id }

  /// From 0 to 9999, for people to tell two tills apart. It stops no forger.
  public var checkCode: UInt32 { handshake.hash.number(at: 8) % 10000 }
}

extension Handshake {
  var id: UInt64 { hash.number(at: 0).wide | hash.number(at: 4).wide &<< 32 }
  var offerTag: UInt32 { hash.number(at: 0) & 0xFFFF }
}
