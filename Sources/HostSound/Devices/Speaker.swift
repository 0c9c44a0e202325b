/// Plays mono sound on the first channel of a device.
package struct Speaker {
  private let pcm: PCM

  /// Seconds of silence before the sound, so that an amplifier can wake, and after it, for devices
  /// that stop early.
  private static let lead = 0.2
  private static let tail = 0.1

  package init(device: String, preferredRate: Int) throws {
    pcm = try PCM(device, for: .playback, preferredRate: preferredRate)
  }

  package var name: String { pcm.name }
  package var rate: Int { pcm.rate }

  /// When the next block will begin to sound.
  package var nextMoment: Timestamp { Timestamp.now.adding(seconds: pcm.delay) }

  /// Plays blocks until one is empty, and waits until the last sample has been played. Returns
  /// false after an underrun, which cuts the sound short but leaves the speaker usable.
  package func play(nextBlock: () throws -> [Int16]) throws -> Bool {
    _ = try write(silence(Self.lead))
    while case let block = try nextBlock(), !block.isEmpty {
      guard try write(block) else { return false }
    }
    if try write(silence(Self.tail)) { try pcm.drain() }
    return true
  }

  private func silence(_ seconds: Double) -> [Int16] {
    Array(repeating: 0, count: Int(seconds * Double(rate)))
  }

  private func write(_ mono: [Int16]) throws -> Bool {
    var rest = try pcm.arrange(mono)
    while !rest.isEmpty {
      try Interruption.check()
      guard let count = try pcm.write(rest) else { return false }
      rest = rest.dropFirst(count)
    }
    return true
  }
}
