/// Finds messages in sound of any number of channels. Each channel has a receiver of its own,
/// since a mix would lose an inverted pair and add the noise of a dead one.
package final class Listener {
  package let profiles: [Profile]
  private let rate: Int
  private let receivers: [Receiver]
  private var levellers: [Leveller]
  private var merger = Merger()
  private var frames = 0
  /// The profiles on which a frame was heard, even a damaged one.
  private var tried: [Profile] = []

  /// With no profiles `wanted`, it listens for all that fit the rate.
  package init(wanted: [Profile], rate: Int, channels: Int) throws {
    let profiles = try Profile.choose(wanted, at: rate)
    self.profiles = profiles
    self.rate = rate
    receivers = try (0..<channels).map { _ in try Receiver(rate: rate, profiles: profiles) }
    levellers = Array(repeating: Leveller(), count: channels)
  }

  /// How much sound it has been given.
  package var seconds: Double { Double(frames) / Double(rate) }

  /// The long message that is being collected, from the channel that has most of its parts.
  package var unfinished: Reception? { merger.unfinished }

  /// Returns the messages that were completed, and any that can no longer be recovered.
  package func hear(_ block: SoundBlock) -> [Reception] {
    var heard: [Merger.Heard] = []
    for (channel, receiver) in receivers.enumerated() {
      let samples = block.samples(
        channel, through: &levellers, withinFrame: receiver.status.isReceiving)
      heard += labelled(receiver.push(samples), channel)
      if channel == 0 { frames += samples.count }
    }
    return merger.merge(heard, now: seconds)
  }

  /// Flushes the receivers at the end of the input, or before a gap in it.
  package func finish() -> [Reception] {
    let heard = hear(.floats([]))  // empties the levellers
    let last = receivers.indices.flatMap { labelled(receivers[$0].finish(), $0) }
    return heard + merger.merge(last, now: .infinity)
  }

  /// The channels' statuses combined: the highest level, and the most specific trouble.
  package var status: InputStatus {
    receivers.dropFirst().reduce(into: receivers[0].status) { all, receiver in
      let one = receiver.status
      all.trouble = max(all.trouble, one.trouble)
      all.levelDB = max(all.levelDB, one.levelDB)
      all.isClipping = all.isClipping || one.isClipping
      all.isReceiving = all.isReceiving || one.isReceiving
    }
  }

  /// Explains why no message came. The error's text begins with `outcome`.
  package func problem(_ outcome: String) -> Problem {
    if let progress = unfinished?.progress {
      return Problem(
        "\(outcome): heard \(progress)", advice: Trouble.incomplete.advice, status: .nothingHeard)
    }
    // `tones` is advised only if the damaged frames are known to have used another profile.
    let trouble = status.trouble
    guard trouble == .damaged, !tried.isEmpty, !tried.contains(.tones) else {
      return trouble.problem(outcome)
    }
    return Problem(
      "\(outcome): \(trouble.cause)",
      advice: "Record all of it, move closer, or send with '--profile tones'.",
      status: .nothingHeard)
  }

  /// Tags receptions with their channel, takes the leveller's gain out of their levels, and records
  /// their profiles in `tried`.
  private func labelled(_ heard: [Reception], _ channel: Int) -> [Merger.Heard] {
    heard.map {
      var reception = $0
      if !tried.contains(reception.profile) { tried.append(reception.profile) }
      reception.levelDB -= levellers[channel].gainDB
      return Merger.Heard(reception: reception, channel: channel)
    }
  }
}

extension Reception {
  /// Such as "14 of 17 parts of a 4096-byte message".
  package var progress: String? {
    parts.map { "\($0.heard) of \($0.needed) parts of a \(length)-byte message" }
  }
}
