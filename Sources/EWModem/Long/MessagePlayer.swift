import EWBase

/// Plays a message at the air rate: one frame, or a long message's frames back to back.
struct MessagePlayer: ~Copyable {
  private var player: FramePlayer
  private var splitter: Splitter
  /// While this is nil, a message must fit one frame.
  var long: LongOutput?
  private var profile = Profile.tap
  private var peak: Int32 = 0
  /// The value of `player.remaining` at which `work` is next due, or -1 for never.
  private var due = -1
  /// The samples between two steps of computing the next spare, which spread that work over a
  /// frame.
  private var pace = 0

  init(for profiles: ProfileSet, longest: Int, shaping: Scratch, in arena: inout Arena) {
    player = FramePlayer(for: profiles, shaping: shaping, in: &arena)
    splitter = Splitter(longest: longest, in: &arena)
  }

  /// Returns the samples in the whole message. A long `payload` is borrowed until they are played.
  mutating func start(_ payload: Region<UInt8>, on profile: Profile, peak: Int32, redundancy: Int)
    -> Int
  {
    (self.profile, self.peak) = (profile, peak)
    if payload.count > FrameHeader.maxLength, let long {
      long.start(&self, payload, redundancy: redundancy)
      return player.remaining * (1 + splitter.framesLeft)
    }
    player.payload.copy(from: payload)
    startFrame(.message, length: payload.count)
    due = -1  // a long message that was stopped may have frames left
    return player.remaining
  }

  /// Silence once the message is over.
  mutating func next() -> Int16 {
    if player.remaining == due, let long { long.work(&self) }
    return player.next()
  }

  mutating func startParts(of payload: Region<UInt8>, redundancy: Int) {
    splitter.start(payload, redundancy: redundancy)
    startPart()
  }

  /// Takes one step towards the next spare, or starts the next frame if this one is over.
  mutating func work() {
    guard player.remaining > 0 else { return startPart() }
    splitter.mix()
    schedule()
  }

  @inline(never)
  private mutating func startPart() {
    startFrame(.part, length: splitter.writeFrame(to: player.payload))
    pace = player.remaining / (splitter.unmixed + 1)
    schedule()
  }

  private mutating func startFrame(_ content: FrameHeader.Content, length: Int) {
    player.start(FrameHeader(profile: profile, content: content, length: length), peak: peak)
  }

  private mutating func schedule() { due = splitter.framesLeft > 0 ? splitter.unmixed * pace : -1 }
}
