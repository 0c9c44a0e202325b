import EWBase
import EWCrypto

/// What a client stores so that it can repeat its reply after a restart and read the answer. It
/// holds the answer key, so it must be stored encrypted. The request cannot be recovered from it.
public struct Record {
  public static var version: UInt32 { 1 }

  public let offer: Region<UInt8>
  let reply: Region<UInt8>
  let answerKey: Bytes<32>
  let rung: Rung

  /// Returns the bytes written, which are 42 more than the offer and the reply together.
  public func write(to buffer: Region<UInt8>) -> Int {
    var writer = ByteWriter(buffer)
    writer.add(Self.version, width: 1)
    writer.add(UInt32(rung.storedByte), width: 1)
    writer.add(answerKey.span)
    writer.add(UInt32(offer.count), width: 2)
    writer.add(offer.span)
    writer.add(UInt32(reply.count), width: 2)
    writer.add(reply.span)
    let check = SHA256.hash(writer.written.span)
    writer.add(check.span.extracting(first: 4))
    return writer.written.count
  }
}

extension Record {
  public init(_ bytes: Region<UInt8>) throws(Failure) {
    var reader = ByteReader(bytes)
    guard reader.number(1) == Self.version else { throw reader.isIntact ? .version : .record }
    guard let rung = Rung(storedByte: reader.number(1)) else { throw .record }
    let key: Bytes<32> = reader.array()
    let offer = reader.bytes(Int(reader.number(2)))
    let reply = reader.bytes(Int(reader.number(2)))
    let rest = reader.rest
    let check = SHA256.hash(bytes.prefix(bytes.count - rest.count).span)
    guard reader.isIntact, rest.count == 4, reply.count >= Capacity.replyOverhead,
      isEqual(check.span.extracting(first: 4), rest.span)
    else { throw .record }
    self.init(offer: offer, reply: reply, answerKey: key, rung: rung)
  }
}

extension Rung {
  /// The rung's number in a stored record, so it must never change. It implies no order.
  var storedByte: UInt8 {
    switch self {
    case .counter: 0
    case .tap: 1
    case .noisy: 2
    case .tones: 3
    case .silent: 4
    case .silentFar: 5
    }
  }

  init?(storedByte: UInt32) {
    switch storedByte {
    case 0: self = .counter
    case 1: self = .tap
    case 2: self = .noisy
    case 3: self = .tones
    case 4: self = .silent
    case 5: self = .silentFar
    default: return nil
    }
  }
}
