/// A payload, with the settings for sending it.
package struct Transmission {
  private let payload: [UInt8]
  private let profile: Profile
  /// Percent of full scale.
  private let volume: Int
  /// The percentage of a long message's frames that may be lost.
  private let redundancy: Int

  package init(_ payload: [UInt8], profile: Profile, volume: Int, redundancy: Int = 0) {
    (self.payload, self.profile) = (payload, profile)
    (self.volume, self.redundancy) = (volume, redundancy)
  }

  /// Returns a function that gives the next block of sound. Each call updates a progress line such
  /// as "Sending 9 bytes on tap [#.] 0:04 of 0:09".
  package func blocks(at rate: Int, showing verb: String) throws -> () -> [Int16] {
    try profile.checkFits(rate)
    let sender = try Sender(
      payload, profile: profile, rate: rate, volume: volume, redundancy: redundancy)
    let end = Double(sender.remaining) / Double(rate)
    var progress = ProgressLine()
    return {
      let now = end - Double(sender.remaining) / Double(rate)
      progress.update(
        "\(verb) \(counted(payload.count, "byte")) on \(profile) \(bar(filled: now / end)) "
          + "\(clockTime(now)) of \(clockTime(end))")
      return sender.pull(2048)
    }
  }

  /// Plays the message, and starts it again after an underrun.
  package func play(on speaker: Speaker) throws {
    let attempts = 3
    for attempt in 1...attempts {
      if try speaker.play(nextBlock: blocks(at: speaker.rate, showing: "Sending")) { return }
      if attempt < attempts { Console.say("ew: the sound broke off (underrun); sending it again") }
    }
    throw Problem(
      "the sound broke off (underrun) \(attempts) times, so the message was not sent",
      advice: "This machine is too busy to play sound. Close other programs, and try again.")
  }
}
