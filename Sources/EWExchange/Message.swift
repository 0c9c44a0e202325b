import EWBase
import EWCrypto

/// A message's first byte has the version in its high half and this in its low half.
enum MessageKind: UInt8 {
  case offer = 1
  /// In clear: a client has the offer, and its user is thinking.
  case heard
  /// Noise's second message, which carries the request of round 0.
  case reply
  /// The request of a later round.
  case request
  case pending, answer, notUsed
  /// In clear, and with no envelope: a client asks for offers.
  case hail

  static var version: UInt8 { 1 }

  var firstByte: UInt8 { Self.version << 4 | rawValue }
  var isRequest: Bool { self == .reply || self == .request }
  var isAnswer: Bool { self == .pending || self == .answer || self == .notUsed }
}

/// The header of every message except an offer or a hail. It is not authenticated: it only selects
/// the key and nonce, and wrong ones fail to decrypt the body.
struct Envelope {
  static var bytes: Int { 5 }
  static var lastRound: UInt32 { 0xFFFF }

  var kind: MessageKind
  /// The first two bytes of the offer's hash. A service uses them to skip the public-key work for
  /// messages to other services.
  var offerTag: UInt32
  var round: UInt32 = 0

  /// Each kind and round has its own nonce, so no nonce is used for two plaintexts under one key.
  var nonce: UInt32 {
    switch kind {
    case .offer, .heard, .reply, .hail: 0
    case .request: round &- 1
    case .pending: 3 * round
    case .answer: 3 * round + 1
    case .notUsed: 3 * round + 2
    }
  }

  func write(to writer: inout ByteWriter) {
    writer.add(UInt32(kind.firstByte), width: 1)
    writer.add(offerTag, width: 2)
    writer.add(round, width: 2)
  }
}

extension Envelope {
  init?(from reader: inout ByteReader) {
    let first = UInt8(reader.number(1))
    guard let kind = MessageKind(rawValue: first & 15), first == kind.firstByte else { return nil }
    self.init(kind: kind, offerTag: reader.number(2), round: reader.number(2))
    let isHandshake = kind == .heard || kind == .reply
    guard reader.isIntact, kind != .offer, kind != .hail,
      round == 0 ? kind != .request : !isHandshake
    else { return nil }
  }
}

/// The largest application payload in each kind of message, in bytes.
public struct Capacity: Sendable {
  /// The most that the exchange adds to a payload. That is in an offer: the first byte, the
  /// ephemeral key, the certificate, and 10 bytes of counter and lifetime.
  public static var overhead: Int { 1 + 32 + Certificate.maxBytes + 10 }
  static var replyOverhead: Int { Envelope.bytes + 32 + Cipher.tagBytes }
  static var answerOverhead: Int { Envelope.bytes + Cipher.tagBytes }

  public var offer: Int
  public var request: Int
  public var answer: Int
  /// Extra payload that an offer may have, if its certificate is that much below the maximum size.
  public var offerSpare: Int

  public init(offer: Int, request: Int, answer: Int, offerSpare: Int = 0) {
    (self.offer, self.request, self.answer, self.offerSpare) = (offer, request, answer, offerSpare)
  }

  /// The longest message.
  public var message: Int {
    max(offer + Self.overhead, max(request + Self.replyOverhead, answer + Self.answerOverhead))
  }

  /// Whether a message can exceed one frame. Only then do long messages pause this side's
  /// deadlines.
  var needsLongMessages: Bool { message > 255 }
}

/// A message as it was sealed or heard. A retry sends these bytes, and never seals again.
struct StoredMessage {
  private let buffer: Region<UInt8>
  private(set) var bytes = Region<UInt8>.empty

  init(capacity: Int, in arena: inout Arena) { buffer = arena.take(capacity) }

  func fits(_ count: Int) -> Bool { count <= buffer.count }

  mutating func write(_ fill: (inout ByteWriter) -> Void) {
    var writer = ByteWriter(buffer)
    fill(&writer)
    bytes = writer.written
  }

  mutating func store(_ message: Region<UInt8>) {
    buffer.copy(from: message)
    bytes = buffer.prefix(message.count)
  }

  mutating func erase() {
    wipe(bytes)
    bytes = .empty
  }
}
