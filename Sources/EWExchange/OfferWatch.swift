import EWBase
import EWCrypto

/// Picks, from all the offers on the air, the one that a client's user is shown.
struct OfferWatch {
  enum Verdict {
    case nothingNew
    /// The offer that is held, once more.
    case again
    /// A later offer of the same service, when the held one has been replied to.
    case movedOn
    case new
    case refused(Failure)
  }

  private let application: UInt32
  private var issuers: Region<UInt8>
  private(set) var message: StoredMessage
  private(set) var handshake = Handshake()
  private(set) var rung = Rung.counter
  /// Offers that were replied to. Only an approval adds to these, so no stream of forged offers can
  /// push one out and win it a second reply.
  private var done = Recent<16>()
  /// Offers that were dismissed or ran out.
  private var passed = Recent<8>()
  private var refused = Recent<4>()
  private var lifetime: Deadline
  private var lately = Timer()

  init(application: UInt32, capacity: Capacity, in arena: inout Arena) {
    self.application = application
    lifetime = Deadline(capacity)
    issuers = arena.take(32 * Client.maxIssuers)
    message = StoredMessage(capacity: Capacity.overhead + capacity.offer, in: &arena)
  }

  mutating func trust(_ keys: Region<UInt8>) {
    issuers.copy(from: keys)
    issuers = issuers.prefix(keys.count)
  }

  @inline(__always) var offer: Offer? { try? Offer(message.bytes) }
  var wasHeardLately: Bool { !lately.isOver }
  /// The service began to count before the offer was heard, so by now it has closed it.
  var hasExpired: Bool { lifetime.isOver }

  /// A frame that is still arriving may be the offer, on a slow rung.
  mutating func advance(by elapsed: UInt32, isHearing: Bool, isPaused: Bool) {
    lifetime.advance(by: elapsed, isPaused: isPaused)
    lately.advance(by: isHearing ? 0 : elapsed)
  }

  mutating func markDone(_ id: UInt64) { done.insert(id) }

  mutating func markPassed() { passed.insert(handshake.id) }

  /// Holds an offer that was verified in an earlier life.
  mutating func restore(_ offer: Offer, _ bytes: Region<UInt8>, on rung: Rung) {
    message.store(bytes)
    (handshake, self.rung) = (offer.handshake, rung)
  }

  /// `isHolding` says that the held offer still matters, and `mayReplace` that it is not yet replied
  /// to. `accepts` judges the application's own bytes.
  @inline(never)
  mutating func hear(
    _ bytes: Region<UInt8>, on rung: Rung, today: Day, isHolding: Bool, mayReplace: Bool,
    accepts: (Region<UInt8>) -> Bool
  ) -> Verdict {
    if isHolding, isEqual(bytes.span, message.bytes.span) {
      // A recording on the other ladder must not make an inaudible exchange audible.
      guard rung.isSilent == self.rung.isSilent else { return .nothingNew }
      self.rung = rung
      lately.start(Timing.lately)
      return .again
    }
    guard mayReplace else {
      guard Self.isLater(bytes, than: message.bytes) else { return .nothingNew }
      // A reply that has not been played need not wait for an offer that will never come again.
      lifetime.start(0)
      return .movedOn
    }
    let digest = SHA256.hash(bytes.span).number(at: 0).wide
    guard !refused.contains(digest) else { return .nothingNew }
    do throws(Failure) {
      let offer = try Offer(bytes)
      guard !done.contains(offer.id), !passed.contains(offer.id), !isHolding || supersedes(bytes)
      else { return .nothingNew }
      try offer.certificate.verify(issuers: issuers)
      try offer.certificate.check(today: today)
      guard offer.certificate.application == application else { throw Failure.application }
      guard message.fits(bytes.count), accepts(offer.payload) else { throw Failure.offer }
      restore(offer, bytes, on: rung)
      lifetime.start(1000 * offer.lifetime)
      lately.start(Timing.lately)
      return .new
    } catch {
      refused.insert(digest)
      return .refused(error)
    }
  }

  /// What is on the screen does not change under the user's finger for a neighbouring till: only
  /// when its own has gone quiet or moved on.
  @inline(__always)
  private func supersedes(_ bytes: Region<UInt8>) -> Bool {
    lately.isOver || Self.isLater(bytes, than: message.bytes)
  }

  /// Offers of different services have no order.
  @inline(never)
  private static func isLater(_ new: Region<UInt8>, than old: Region<UInt8>) -> Bool {
    guard let new = try? Offer(new), let old = try? Offer(old) else { return false }
    return new.counter > old.counter && isEqual(new.certificate.key.span, old.certificate.key.span)
  }
}
