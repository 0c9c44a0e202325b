/// Interleaved samples, as a file or a device gives them.
enum SoundBlock {
  case integers([Int16])
  case floats([Float])
}

/// Finds messages in sound of any number of channels. Each channel has a receiver of its own,
/// since a mix would lose an inverted pair and add the noise of a dead one.
final class Listener {
  let profiles: [Profile]
  private let rate: Int
  private let receivers: [Receiver]
  private var levellers: [Leveller]
  private var merger = Merger()
  private var frames = 0

  /// With no profiles `wanted`, it listens for all that fit the rate.
  init(wanted: [Profile], rate: Int, channels: Int) throws {
    let profiles = try Profile.choose(wanted, at: rate)
    self.profiles = profiles
    self.rate = rate
    receivers = try (0..<channels).map { _ in try Receiver(profiles: profiles, rate: rate) }
    levellers = Array(repeating: Leveller(), count: channels)
  }

  /// How much sound it has been given.
  var seconds: Double { Double(frames) / Double(rate) }

  /// The long message that is being collected, as far as the best channel has it.
  var unfinished: Reception? { merger.unfinished }

  /// Messages, and what was lost for good.
  func hear(_ block: SoundBlock) throws -> [Reception] {
    var heard: [Reception] = []
    for (channel, receiver) in receivers.enumerated() {
      let samples =
        switch block {
        case .integers(let all): pick(channel, from: all)
        case .floats(let all):
          levellers[channel].exchange(
            pick(channel, from: all), withinFrame: try receiver.status().isReceiving)
        }
      heard += labelled(try receiver.hear(samples), channel)
      if channel == 0 { frames += samples.count }
    }
    return merger.merge(heard, now: seconds)
  }

  /// The frames at the end of the input, or before a gap in it.
  func finish() throws -> [Reception] {
    var heard = try hear(.floats([]))  // empties the levellers
    let last = try receivers.indices.flatMap { labelled(try receivers[$0].finish(), $0) }
    heard += merger.merge(last, now: .infinity)
    return heard
  }

  /// The most telling of each channel's figures.
  func status() throws -> InputStatus {
    try receivers.dropFirst().reduce(into: receivers[0].status()) { all, receiver in
      let one = try receiver.status()
      all.trouble = max(all.trouble, one.trouble)
      all.levelDB = max(all.levelDB, one.levelDB)
      all.isClipping = all.isClipping || one.isClipping
      all.isReceiving = all.isReceiving || one.isReceiving
    }
  }

  /// Why no message came. `outcome` opens the sentence.
  func problem(_ outcome: String) throws -> Problem {
    let trouble = try status().trouble
    guard let progress = unfinished?.progress else { return trouble.problem(outcome) }
    return Problem(
      "\(outcome): heard \(progress)", advice: Trouble.incomplete.advice, status: .nothingHeard)
  }

  private func pick<Sample>(_ channel: Int, from all: [Sample]) -> [Sample] {
    let channels = receivers.count
    return channels == 1 ? all : (0..<all.count / channels).map { all[$0 * channels + channel] }
  }

  /// With their channel, and without its leveller's gain.
  private func labelled(_ heard: [Reception], _ channel: Int) -> [Reception] {
    heard.map {
      var reception = $0
      reception.levelDB -= levellers[channel].gainDB
      reception.channel = channel
      return reception
    }
  }
}
