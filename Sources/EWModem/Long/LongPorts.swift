// A sender and a receiver reach the code for long messages only through these function pointers,
// which `addLongMessages` sets. So a linker leaves that code out of a program that only takes
// payments. They are C pointers because a Swift closure would need a heap.
import EWBase

/// The function pointers through which a `MessagePlayer` calls the code that uses its `Splitter`.
struct LongOutput {
  private let begin:
    @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<UInt8>, Int, Int) -> Void
  private let proceed: @convention(c) (UnsafeMutableRawPointer) -> Void

  init() {
    begin = { player, bytes, count, redundancy in
      player.assumingMemoryBound(to: MessagePlayer.self).pointee
        .startParts(of: Region(bytes, count: count), redundancy: redundancy)
    }
    proceed = { $0.assumingMemoryBound(to: MessagePlayer.self).pointee.work() }
  }

  func start(_ player: inout MessagePlayer, _ payload: Region<UInt8>, redundancy: Int) {
    withUnsafeMutablePointer(to: &player) { begin($0, payload.base, payload.count, redundancy) }
  }

  func work(_ player: inout MessagePlayer) { withUnsafeMutablePointer(to: &player) { proceed($0) } }
}

/// The function pointer through which a receiver calls `Collector.take`.
struct LongInput {
  private let collect: @convention(c) (UnsafeMutableRawPointer, UnsafeMutableRawPointer) -> Bool

  init() {
    collect = { collector, event in
      collector.assumingMemoryBound(to: Collector.self).pointee
        .take(&event.assumingMemoryBound(to: Event.self).pointee)
    }
  }

  func take(_ event: inout Event, into collector: inout Collector) -> Bool {
    withUnsafeMutablePointer(to: &collector) { collector in
      withUnsafeMutablePointer(to: &event) { collect(collector, $0) }
    }
  }
}
