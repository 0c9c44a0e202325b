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

  /// The difference in level that makes one offer clearly louder than another. One service's level
  /// varies by less than this between rungs, and a till in the next lane is at least 14 dB fainter.
  private static var clearlyDB: Int32 { 7 }

  private let application: UInt32
  var trust: Trust
  /// The public key of the certificate issuer that vouches for the latest new offer.
  private(set) var issuer = Region<UInt8>.empty
  private(set) var message: StoredMessage
  private(set) var handshake = Handshake()
  /// How the held offer was last heard.
  private(set) var reception = Reception(on: .counter)
  /// Offers that were replied to. Only an approval adds to these, so no stream of forged offers can
  /// push one out and win it a second reply.
  private var done = Recent<16>()
  /// Offers that were dismissed or ran out.
  private var passed = Recent<8>()
  private var refused = Recent<4>()
  private var lifetime: Deadline
  /// Since the held offer was last heard, not counting time in frames.
  private var silence = Age()

  init(application: UInt32, capacity: Capacity, in arena: inout Arena) {
    self.application = application
    lifetime = Deadline(capacity)
    trust = Trust(in: &arena)
    message = StoredMessage(capacity: Capacity.overhead + capacity.offer, in: &arena)
  }

  @inline(__always) var offer: Offer? { try? Offer(message.bytes) }
  var wasHeardLately: Bool { silence.milliseconds < Timing.lately }
  /// The service's timer started before this one, so it has closed the offer by now.
  var hasExpired: Bool { lifetime.isOver }

  /// Time spent hearing a frame does not count as silence, since the frame may be a slow offer.
  mutating func advance(by elapsed: UInt32, isHearing: Bool, isPaused: Bool) {
    lifetime.advance(by: elapsed, isPaused: isPaused)
    silence.advance(by: isHearing ? 0 : elapsed)
  }

  mutating func markDone(_ id: UInt64) { done.insert(id) }

  mutating func markPassed() { passed.insert(handshake.id) }

  mutating func reconsider() { (passed, refused) = (Recent(), Recent()) }

  /// Holds an offer that has already been verified, perhaps before a restart.
  mutating func restore(_ offer: Offer, _ bytes: Region<UInt8>, as reception: Reception) {
    message.store(bytes)
    handshake = offer.handshake
    self.reception = reception
  }

  /// `isHolding` says whether an offer is being shown or replied to, and `mayReplace` that no reply
  /// has been sealed yet. `accepts` validates the application's payload.
  @inline(never)
  mutating func hear(
    _ bytes: Region<UInt8>, as heard: Reception, today: Day, isHolding: Bool, mayReplace: Bool,
    accepts: (Region<UInt8>) -> Bool
  ) -> Verdict {
    if isHolding, isEqual(bytes.span, message.bytes.span) {
      // A recording on the other ladder must not make an inaudible exchange audible.
      guard heard.rung.isSilent == reception.rung.isSilent else { return .nothingNew }
      reception = heard
      silence.restart()
      return .again
    }
    guard mayReplace else {
      guard Self.isLater(bytes, than: message.bytes) else { return .nothingNew }
      // The held offer will never be repeated, so a reply that is waiting for it expires now.
      lifetime.start(0)
      return .movedOn
    }
    let digest = SHA256.hash(bytes.span).number(at: 0).wide
    guard !refused.contains(digest) else { return .nothingNew }
    do throws(Failure) {
      let offer = try Offer(bytes)
      guard !done.contains(offer.id), !passed.contains(offer.id),
        !isHolding || supersedes(bytes, heard)
      else { return .nothingNew }
      let signer = try trust.verify(offer.certificate)
      try offer.certificate.check(today: today)
      guard offer.certificate.application == application else { throw Failure.application }
      guard message.fits(bytes.count), accepts(offer.payload) else { throw Failure.offer }
      restore(offer, bytes, as: heard)
      issuer = signer
      lifetime.start(1000 * offer.lifetime)
      silence.restart()
      return .new
    } catch {
      refused.insert(digest)
      return .refused(error)
    }
  }

  /// Whether a new offer replaces the one on the screen. The user may be about to tap, so it does
  /// only if the shown service has begun a later offer or gone quiet, or if the new one is clearly
  /// louder and therefore nearer.
  @inline(__always)
  private func supersedes(_ bytes: Region<UInt8>, _ heard: Reception) -> Bool {
    if Self.isLater(bytes, than: message.bytes) { return true }
    let gain = heard.levelDB - reception.levelDB
    guard wasHeardLately else {
      return gain > -Self.clearlyDB || silence.milliseconds >= Timing.gone
    }
    // Devices lose up to 29 dB in the inaudible band, so an audible offer may be louder from afar.
    let isComparable = heard.rung.isSilent || !reception.rung.isSilent
    // A louder recording of the same service's earlier offer is no nearer.
    return isComparable && gain >= Self.clearlyDB && !Self.isLater(message.bytes, than: bytes)
  }

  /// Offers of different services have no order.
  @inline(never)
  private static func isLater(_ new: Region<UInt8>, than old: Region<UInt8>) -> Bool {
    guard let new = try? Offer(new), let old = try? Offer(old) else { return false }
    return new.counter > old.counter && isEqual(new.certificate.key.span, old.certificate.key.span)
  }
}
