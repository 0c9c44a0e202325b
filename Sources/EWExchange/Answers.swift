import EWBase
import EWCrypto

/// Identifies a sealed message by the last 8 bytes of its GCM tag, to recognise a repeat. A forger
/// who copies those bytes only makes the service replay an old answer.
struct Fingerprint: Equatable {
  private let value: UInt64

  init(of message: Region<UInt8>) {
    var reader = ByteReader(message.dropFirst(max(message.count - 8, 0)))
    value = reader.wideNumber(8)
  }
}

/// A service's outgoing answers: one for the client whose reply it took, and a "not used" for the
/// last client that it refused.
///
/// It holds no keys, so an answer can still be repeated once the next customer's offer has begun.
struct Answers {
  private struct Outbox {
    var message: StoredMessage
    var request: Fingerprint?
    var rungs = Rungs(.tap)
    var isDue = false

    mutating func address(to fingerprint: Fingerprint, on rungs: Rungs) {
      request = fingerprint
      self.rungs = rungs
      isDue = true
    }

    mutating func seal(_ payload: Region<UInt8>, _ envelope: Envelope, with cipher: Cipher) {
      message.write {
        envelope.write(to: &$0)
        cipher.seal(payload, nonce: envelope.nonce, associated: Span(), to: &$0)
      }
    }

    /// Makes the answer due again if `fingerprint` is its request's. A client that hears nothing
    /// retries on a more robust rung, so the answer moves to that rung too.
    mutating func `repeat`(for fingerprint: Fingerprint, on new: Rungs) -> Bool {
      guard fingerprint == request, new.first.isSilent == rungs.first.isSilent else { return false }
      address(to: fingerprint, on: new)
      return true
    }

    mutating func take() -> (Region<UInt8>, Rungs)? {
      defer { isDue = false }
      return isDue ? (message.bytes, rungs) : nil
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

  /// The rung of the next answer, if one is due.
  var dueRung: Rung? {
    @inline(never) get {
      taken.isDue ? taken.rungs.first : refused.isDue ? refused.rungs.first : nil
    }
  }

  mutating func advance(by elapsed: UInt32) { grace.advance(by: elapsed) }

  /// Schedules "pending" for a request that was taken. The real answer replaces it if that comes
  /// within `Timing.grace`.
  mutating func begin(
    _ request: Fingerprint, _ heard: Envelope, with cipher: Cipher, on rungs: Rungs
  ) {
    envelope = Envelope(kind: .pending, offerTag: heard.offerTag, round: heard.round)
    taken.seal(.empty, envelope, with: cipher)
    taken.address(to: request, on: rungs)
    grace.start(Timing.grace)
  }

  mutating func seal(_ answer: Region<UInt8>, with cipher: Cipher) {
    envelope.kind = .answer
    taken.seal(answer, envelope, with: cipher)
    taken.isDue = true
    grace.start(0)
  }

  mutating func refuse(
    _ reply: Fingerprint, _ heard: Envelope, with cipher: Cipher, on rungs: Rungs
  ) {
    refused.seal(.empty, Envelope(kind: .notUsed, offerTag: heard.offerTag), with: cipher)
    refused.address(to: reply, on: rungs)
  }

  /// Whether `message` has been answered before. If so, that answer is due again.
  mutating func `repeat`(for message: Region<UInt8>, on rungs: Rungs) -> Bool {
    let fingerprint = Fingerprint(of: message)
    return taken.repeat(for: fingerprint, on: rungs) || refused.repeat(for: fingerprint, on: rungs)
  }

  mutating func next() -> (Region<UInt8>, Rungs)? {
    guard grace.isOver else { return nil }
    return taken.take() ?? refused.take()
  }
}

extension Rungs {
  /// An answer normally uses its request's rung. In loud noise it is played on both `counter` and
  /// `noisy`: the way back has a different speaker and microphone, so either may be the one that
  /// works.
  init(answering request: Reception, of ladder: Ladder) {
    let isWeak = request.rung == .counter && request.snrDB < Reception.clearDB
    let hasBoth = ladder.contains(.counter) && ladder.contains(.noisy)
    let isDin = (isWeak || request.rung == .noisy) && hasBoth
    self = isDin ? Rungs(.counter, then: .noisy) : Rungs(request.rung)
  }
}
