import EWBase
import EWCoding

/// Chase combining: keeps the soft bits of damaged frames, and adds them to those of a repeat.
struct RepeatCombiner {
  /// A link may hear its own echo between two repeats from its peer, so two frames are kept.
  private static var frames: Int { 2 }
  private static var mostHearings: Int { 4 }
  /// How long a frame is kept after its last repeat: 30 s, in samples at the air rate.
  private static var lifetime: Int64 { 30 * 48000 }

  private struct Entry {
    let sum: SoftBits
    /// Nil while the entry is free.
    var header: FrameHeader?
    var hearings = 0
    var lastHeard: Int64 = 0
  }

  /// None if repeats are not to be combined.
  private let entries: Region<Entry>

  init(for profiles: ProfileSet, options: ListeningOptions, in arena: inout Arena) {
    entries = arena.take(options.combinesRepeats ? Self.frames : 0) {
      Entry(sum: SoftBits(capacity: FrameReader.mostSoftBits(profiles), in: &$1))
    }
  }

  /// Keeps the first `count` bits of a damaged frame. If it seems to repeat a frame that was kept,
  /// `heard` becomes the sum of all the repeats, and the result is true.
  func combine(_ heard: SoftBits, count: Int, of header: FrameHeader, at now: Int64) -> Bool {
    // The parts of a long message share one header and are not repeats of each other. The erasure
    // code recovers those.
    guard entries.count > 0, header.content == .message else { return false }
    var oldest = 0
    for i in entries.indices {
      if entries[i].lastHeard < entries[oldest].lastHeard { oldest = i }
      guard entries[i].header == header, now &- entries[i].lastHeard < Self.lifetime,
        heard.resembles(entries[i].sum, count: count)
      else { continue }
      entries[i].sum.add(heard, count: count)
      heard.copy(from: entries[i].sum)
      entries[i].hearings += 1
      entries[i].lastHeard = now
      if entries[i].hearings == Self.mostHearings { free(i) }
      return true
    }
    entries[oldest].sum.copy(from: heard)
    entries[oldest].header = header
    entries[oldest].hearings = 1
    entries[oldest].lastHeard = now
    return false
  }

  /// Drops the kept frames with the header of one that has been delivered, so that they cannot
  /// cause a second delivery.
  func forget(_ header: FrameHeader) {
    for i in entries.indices where entries[i].header == header { free(i) }
  }

  private func free(_ i: Int) {
    entries[i].header = nil
    entries[i].lastHeard = 0
  }
}
