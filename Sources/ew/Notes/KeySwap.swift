/// Swaps two public keys through the air. Both sides do the same, and either may start first.
///
/// Each repeats its frame after a random pause, so lost frames and collisions only cost time.
final class KeySwap: Talker {
  /// A frame is the core's pairing payload until the other side's key has been heard. After that it
  /// is a receipt: `0x0D  version = 1 (1)  is sure (1)  own key (32)  the key heard (32)`.
  private struct Frame {
    private static let receipt: [UInt8] = [0x0D, 1]

    let key: [UInt8]
    var heard: [UInt8] = []
    /// The sender knows that each side has the other's key.
    var isSure = false

    init(key: [UInt8]) { self.key = key }

    init?(_ bytes: [UInt8]) {
      if let key = PublicKey(pairingPayload: bytes) {
        self.key = key.bytes
      } else if bytes.starts(with: Self.receipt), bytes.count == 67 {
        (isSure, key, heard) = (bytes[2] == 1, Array(bytes[3..<35]), Array(bytes[35...]))
      } else {
        return nil
      }
    }

    func payload() throws -> [UInt8] {
      guard !heard.isEmpty else { return try PublicKey(bytes: key).pairingPayload() }
      return Self.receipt + [isSure ? 1 : 0] + key + heard
    }
  }

  private let loop: any SoundLoop
  private let receiver: Receiver
  private let profile: Profile
  private let volume: Int
  private var own: Frame
  private var sender: Sender?
  private var isOtherSure = false
  /// Times on the loop's clock, in seconds.
  private var nextTurn = 0.0
  private var lastHeard = 0.0
  private var turnBegan = 0.0
  /// The duration of this side's last frame, in seconds.
  private var frameTime = 1.0

  init(_ key: PublicKey, on loop: any SoundLoop, profile: Profile, volume: Int) throws {
    try profile.checkFits(loop.lowerRate)
    (self.loop, self.profile, self.volume) = (loop, profile, volume)
    own = Frame(key: key.bytes)
    receiver = try Receiver(rate: loop.microphoneRate)
    nextTurn = loop.seconds + .random(in: 0...0.5)
  }

  /// The other side's key, once that side has shown that it has this one's.
  func otherKey(timeout: Double) throws -> PublicKey {
    let deadline = loop.seconds + timeout
    while !own.isSure {
      guard loop.seconds < deadline else {
        throw Problem(
          own.heard.isEmpty
            ? "the other side was not heard" : "the other side does not hear this one",
          advice: "Nothing was changed. Run it on both at once, closer or louder; see 'ew doctor'.",
          status: .nothingHeard)
      }
      try loop.step(self)
    }
    return try PublicKey(bytes: own.heard)
  }

  /// Keeps answering until the other side confirms the swap too. Returns false if that side falls
  /// silent first, or the time runs out.
  func finish(timeout: Double) throws -> Bool {
    let (began, deadline) = (loop.seconds, loop.seconds + timeout)
    while loop.seconds < min(deadline, lastHeard + 10 + 8 * frameTime) {
      // The other side needs this side's confirmation too, so it is played at least once.
      if isOtherSure, turnBegan > began, sender == nil { break }
      try loop.step(self)
    }
    return isOtherSure
  }

  func push(_ samples: [Int16]) {
    for case .message(let bytes) in receiver.push(samples).map(\.content) {
      guard let frame = Frame(bytes), frame.key != own.key else { continue }  // ignores its echo
      let isForThis = frame.heard == own.key
      // Until the swap is confirmed, a new key is accepted, since the other side may have
      // restarted.
      guard own.isSure ? frame.key == own.heard : isForThis || !frame.isSure else { continue }
      own.heard = frame.key
      own.isSure = own.isSure || isForThis
      isOtherSure = isOtherSure || (isForThis && frame.isSure)
      lastHeard = loop.seconds
      nextTurn = loop.seconds + 0.1
    }
  }

  func pull(_ count: Int) throws -> [Int16] {
    if sender == nil, loop.seconds >= nextTurn, !receiver.status.isReceiving {
      sender = try Sender(own.payload(), profile: profile, rate: loop.speakerRate, volume: volume)
      turnBegan = loop.seconds
    }
    guard let playing = sender else { return [] }
    if playing.remaining > 0 { return playing.pull(count) }
    (sender, frameTime) = (nil, loop.seconds - turnBegan)
    nextTurn = loop.seconds + (0.5 + frameTime) * .random(in: 1...3)
    return []
  }
}
