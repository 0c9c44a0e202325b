import EWBase

/// How a message was heard.
public struct Reception: Sendable {
  /// The lowest SNR that counts as a clear path. A phone at 12 cm gives 7 to 15 dB in a busy shop.
  /// A phone in the next checkout lane gives under 4 dB, and so may a near one in very loud noise.
  static var clearDB: Int32 { 6 }

  public var rung: Rung
  /// A full-scale sine is 0 dB. Microphones differ by 24 dB, so only compare levels from one
  /// device.
  public var levelDB: Int32
  /// Echo counts as noise, so it falls with distance whatever the microphone's gain.
  public var snrDB: Int32
  /// How much faster than nominal it arrived, because of the two clocks and any movement.
  public var rateErrorPPM: Int32
  /// How long it took to play.
  public var milliseconds: UInt32

  public init(
    on rung: Rung, levelDB: Int32 = 0, snrDB: Int32 = 0, rateErrorPPM: Int32 = 0,
    milliseconds: UInt32 = 0
  ) {
    self.rung = rung
    self.levelDB = levelDB
    self.snrDB = snrDB
    self.rateErrorPPM = rateErrorPPM
    self.milliseconds = milliseconds
  }
}

/// Where the exchange's messages come from and go to. It may lose, repeat, delay and forge them.
public protocol Channel: ~Copyable {
  var ladder: Ladder { get }
  /// The most bytes in a message.
  var capacity: Int { get }
  var isPlaying: Bool { get }

  /// Whether a frame is arriving on that ladder. The other ladder is in another band, so its frames
  /// need not be waited for.
  func isHearing(silent: Bool) -> Bool
  /// Whether a message of many frames is being played, or heard on that ladder. It may take
  /// minutes.
  func isCarryingLongMessage(silent: Bool) -> Bool

  /// The bytes are valid until the channel's next call.
  mutating func receive() -> (message: Region<UInt8>, reception: Reception)?
  /// The length of the last message on that ladder that was heard damaged since the last call.
  mutating func takeDamagedLength(silent: Bool) -> Int?
  /// Copies the message, and plays it `rateErrorPPM` faster than nominal. Only call it while
  /// nothing is playing.
  mutating func play(_ message: Region<UInt8>, on rung: Rung, rateErrorPPM: Int32)
  /// Cuts short whatever is playing.
  mutating func stop()
}
