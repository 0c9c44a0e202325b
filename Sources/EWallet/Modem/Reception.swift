/// Something that a receiver heard.
public struct Reception: Equatable, Sendable {
  /// Whether a whole message arrived.
  public enum Content: Equatable, Sendable {
    /// A whole message, with its payload.
    case message([UInt8])
    /// A frame that could not be repaired, or a long message that failed its check.
    case damaged
    /// A part of a long message that needs more.
    case incomplete
  }

  /// How far a long message has come.
  public struct Parts: Equatable, Sendable {
    /// With the length, it tells one long message from another.
    public let messageID: UInt32
    /// The different parts that have been collected.
    public let heard: Int
    /// The number of parts needed to complete the message.
    public let needed: Int
  }

  /// The message, or why there is none.
  public let content: Content
  /// Bytes in the message; 0 if that is not known.
  public let length: Int
  /// Nil unless this is about a long message.
  public let parts: Parts?
  /// The profile on which it was sent.
  public let profile: Profile
  /// Seconds from the start of the input. For a long message, its whole sending.
  public let time: ClosedRange<Double>
  /// The power in its band, where a full-scale sine is 0. Subtract any gain that you applied.
  public var levelDB: Int
  /// The signal over noise, echo and the sender's own distortion.
  public let snrDB: Int
  /// How much faster than nominal the sound arrived, because of clock error and movement.
  public let rateErrorPPM: Int

  /// Nil unless it is a whole message.
  public var payload: [UInt8]? { if case .message(let bytes) = content { bytes } else { nil } }

  /// Nil for a kind of event that is not known.
  init?(_ kind: Int32, _ raw: ew_reception, rate: Int) {
    switch kind {
    case EW_EVENT_MESSAGE:
      content = .message(Array(UnsafeBufferPointer(start: raw.payload, count: Int(raw.length))))
    case EW_EVENT_DAMAGED: content = .damaged
    case EW_EVENT_PROGRESS: content = .incomplete
    default: return nil
    }
    guard let profile = Profile.with(raw.profile).first else { return nil }
    self.profile = profile
    length = Int(raw.length)
    let parts = Parts(messageID: raw.id, heard: Int(raw.parts), needed: Int(raw.parts_needed))
    self.parts = parts.needed > 0 ? parts : nil
    time = seconds(from: raw.start, to: raw.end, rate: rate)
    levelDB = Int(raw.level_db)
    snrDB = Int(raw.snr_db)
    rateErrorPPM = Int(raw.rate_error_ppm)
  }
}
