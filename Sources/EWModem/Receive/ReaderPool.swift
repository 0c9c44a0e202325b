import EWBase
import EWCoding

/// The frame readers, and the rules by which a new sighting gets one.
///
/// Two live readers demodulate, so that a false alarm or a truncated frame leaves one free. Any
/// further readers are a queue. A short frame waits there for the decoder, which frees its live
/// reader.
struct ReaderPool {
  static var live: Range<Int> { 0..<2 }

  /// The live readers' working memory.
  struct Memory {
    let first: Scratch
    let second: Scratch
    let sharedBits: SoftBits?

    /// With `sharesBits`, both readers can follow a header but only one a payload.
    init(for profiles: ProfileSet, sharesBits: Bool, in arena: inout Arena) {
      let bytes = FrameReader.memoryBytes(for: profiles, sharesBits: sharesBits)
      first = Scratch(bytes: bytes, in: &arena)
      second = Scratch(bytes: bytes, in: &arena)
      sharedBits =
        sharesBits ? SoftBits(capacity: FrameReader.mostSoftBits(profiles), in: &arena) : nil
    }
  }

  private let readers: Region<FrameReader>
  /// Whether the live readers share one payload's soft bits, so that a new payload displaces the
  /// last.
  let sharesBits: Bool

  init(for profiles: ProfileSet, queueLength: Int, _ memory: Memory, in arena: inout Arena) {
    sharesBits = memory.sharedBits != nil
    readers = arena.take(Self.live.count + queueLength) { index, arena in
      guard index < Self.live.count else { return FrameReader(queuedIn: &arena) }
      let own = index == 0 ? memory.first : memory.second
      return FrameReader(for: profiles, memory: own, sharedBits: memory.sharedBits)
    }
  }

  var indices: Range<Int> { readers.indices }

  subscript(index: Int) -> FrameReader {
    @inline(__always) unsafeAddress { UnsafePointer(readers.address(of: index)) }
    @inline(__always) nonmutating unsafeMutableAddress { readers.address(of: index) }
  }

  var isIdle: Bool {
    for i in indices where !readers[i].isIdle { return false }
    return true
  }

  /// Of the frames that wait for the decoder, the one that began first.
  var oldestHeard: Int? {
    var (oldest, start): (Int?, Int64) = (nil, .max)
    for i in indices where readers[i].isHeard && readers[i].sighting.start < start {
      (oldest, start) = (i, readers[i].sighting.start)
    }
    return oldest
  }

  /// Moves a frame that has been heard to the queue, if it fits.
  func enqueue(_ index: Int) {
    guard readers[index].block.distinctBits <= FrameReader.queuedBits else { return }
    for place in Self.live.upperBound..<readers.count where readers[place].isIdle {
      readers[place].takeOver(from: readers[index])
      return readers[index].stop()
    }
  }

  /// Assigns a reader to a sighting, if one can be spared. `evict` gets the index of a reader whose
  /// frame is dropped for it.
  func follow(_ sighting: Sighting, evict: (Int) -> Void) {
    // One preamble can peak more than once, and so can its first echoes. The best peak counts.
    let near = Int32(sighting.family.layout.preambleSamples / 2)
    for i in Self.live where !readers[i].isIdle {
      let other = readers[i].sighting
      let apart = (sighting.start &- other.start).clamped(to: near)
      guard other.family == sighting.family, abs(apart) < near else { continue }
      if sighting.score > other.score, readers[i].header == nil { readers[i].begin(sighting) }
      return
    }
    guard let spare = reader(for: sighting) else { return }
    if !readers[spare].isIdle { evict(spare) }
    readers[spare].begin(sighting)
  }

  private func reader(for sighting: Sighting) -> Int? {
    let lower = priority(of: 0) < priority(of: 1) ? 0 : 1
    let higher = 1 - lower
    if yields(lower, to: sighting) { return lower }
    // Beacons can start and end during an audible frame. They must share one reader, so that the
    // audible frame keeps the other.
    let protectsHigher =
      sighting.family.isInaudible && readers[lower].sighting.family.isInaudible
      && !readers[higher].sighting.family.isInaudible
    if !protectsHigher, yields(higher, to: sighting) { return higher }
    // Both readers may be waiting for the decoder. Giving up one of those frames, which has
    // probably failed already, is better than missing a new one that is certain.
    let isWaiting = readers[lower].isHeard && (protectsHigher || readers[higher].isHeard)
    let isNewest = sighting.start > readers[higher].sighting.start
    return isWaiting && sighting.isCertain && isNewest ? lower : nil
  }

  /// Whether a reader's frame may be dropped for `other`. A speaker plays one frame at a time, so a
  /// later preamble that is certain implies that this frame was cut short.
  private func yields(_ index: Int, to other: Sighting) -> Bool {
    let own = readers[index].sighting
    let wasCutShort = own.start < other.start && other.isCertain
    return switch readers[index].stage {
    case .idle: true
    case .header: wasCutShort || !own.isCertain
    case .payload: wasCutShort
    case .heard: false
    }
  }

  /// In rising order: idle, a possible false alarm, an inaudible frame, an audible frame. Between
  /// equals, the older frame has the lower priority.
  private func priority(of index: Int) -> (Int, Int64) {
    let own = readers[index].sighting
    if readers[index].isIdle { return (0, own.start) }
    let mayBeFalseAlarm = readers[index].header == nil && !own.isCertain
    return (mayBeFalseAlarm ? 1 : own.family.isInaudible ? 2 : 3, own.start)
  }
}
