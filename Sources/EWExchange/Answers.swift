import EWBase
import EWCrypto

/// Recognises a repeat of a sealed message by the end of its tag. A forger who copies that only
/// gets to hear an old answer again.
struct Fingerprint: Equatable {
  private let value: UInt64

  init(of message: Region<UInt8>) {
    var reader = ByteReader(message.dropFirst(max(message.count - 8, 0)))
    value = reader.wideNumber(8)
  }
}

/// What a service has to say to the client that it took, and to the last that it did not.
///
/// It holds no keys, so an answer can still be repeated once the next customer's offer has begun.
struct Answers {
  private struct Outbox {
    var message: StoredMessage
    var request: Fingerprint?
    var rung = Rung.tap
    var isDue = false

    mutating func address(to fingerprint: Fingerprint, on rung: Rung) {
      (request, self.rung, isDue) = (fingerprint, rung, true)
    }

    mutating func seal(_ payload: Region<UInt8>, _ envelope: Envelope, with cipher: Cipher) {
      message.write {
        envelope.write(to: &$0)
        cipher.seal(payload, nonce: envelope.nonce, associated: Span(), to: &$0)
      }
    }

    /// The client steps down when it hears nothing, and the answer follows it.
    mutating func `repeat`(for fingerprint: Fingerprint, on heard: Rung) -> Bool {
      guard fingerprint == request, heard.isSilent == rung.isSilent else { return false }
      address(to: fingerprint, on: heard)
      return true
    }

    mutating func take() -> (Region<UInt8>, Rung)? {
      defer { isDue = false }
      return isDue ? (message.bytes, rung) : nil
    }
  }

  private var taken: Outbox
  private var refused: Outbox
  private var envelope = Envelope(kind: .answer, offerTag: 0)
  private var grace = Timer()

  init(capacity: Int, in arena: inout Arena) {
    taken = Outbox(message: StoredMessage(capacity: Capacity.answerOverhead + capacity, in: &arena))
    refused = Outbox(message: StoredMessage(capacity: Capacity.answerOverhead, in: &arena))
  }

  var round: UInt32 { envelope.round }

  /// Where the next one is to be played, if one is due.
  var dueRung: Rung? { taken.isDue ? taken.rung : refused.isDue ? refused.rung : nil }

  mutating func advance(by elapsed: UInt32) { grace.advance(by: elapsed) }

  /// A request was taken: say "pending", unless the answer comes at once.
  mutating func begin(_ request: Fingerprint, _ heard: Envelope, with cipher: Cipher, on rung: Rung)
  {
    envelope = Envelope(kind: .pending, offerTag: heard.offerTag, round: heard.round)
    taken.seal(.empty, envelope, with: cipher)
    taken.address(to: request, on: rung)
    grace.start(Timing.grace)
  }

  mutating func seal(_ answer: Region<UInt8>, with cipher: Cipher) {
    envelope.kind = .answer
    taken.seal(answer, envelope, with: cipher)
    taken.isDue = true
    grace.start(0)
  }

  mutating func refuse(_ reply: Fingerprint, _ heard: Envelope, with cipher: Cipher, on rung: Rung)
  {
    refused.seal(.empty, Envelope(kind: .notUsed, offerTag: heard.offerTag), with: cipher)
    refused.address(to: reply, on: rung)
  }

  /// Whether `message` has been answered before. If so, that answer is due again.
  mutating func `repeat`(for message: Region<UInt8>, on rung: Rung) -> Bool {
    let fingerprint = Fingerprint(of: message)
    return taken.repeat(for: fingerprint, on: rung) || refused.repeat(for: fingerprint, on: rung)
  }

  mutating func next() -> (Region<UInt8>, Rung)? {
    guard grace.isOver else { return nil }
    return taken.take() ?? refused.take()
  }
}
