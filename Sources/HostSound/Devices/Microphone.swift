package struct Microphone {
  private let pcm: PCM

  package init(device: String, preferredRate: Int) throws {
    pcm = try PCM(device, for: .capture, preferredRate: preferredRate)
  }

  package var name: String { pcm.name }
  package var rate: Int { pcm.rate }
  package var channels: Int { pcm.channels }

  /// Returns the interleaved samples that have arrived, which may be none, or nil after an overrun.
  /// It waits a tenth of a second at most.
  package func read() throws -> [Int16]? { try pcm.read(frames: 1024) }
}
