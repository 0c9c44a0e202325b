// A sender and a receiver reach the bulk profiles' code only through these function pointers, and
// only `addBulk` sets them. So a linker leaves that code out of a program that never calls it. They
// are C pointers because a Swift closure would need a heap.
import EWBase

/// The function pointers through which a sender calls its `BulkPlayer`.
struct BulkOutput {
  /// The bits of the profiles that it can play.
  let profiles: UInt32
  fileprivate let player: UnsafeMutableRawPointer
  fileprivate let begin:
    @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<UInt8>, Int, UInt32, Int32, Int)
      -> Int
  fileprivate let play: @convention(c) (UnsafeMutableRawPointer) -> Int16

  func start(_ payload: Region<UInt8>, onBit bit: UInt32, peak: Int32, redundancy: Int) -> Int {
    begin(player, payload.base, payload.count, bit, peak, redundancy)
  }

  func next() -> Int16 { play(player) }
}

/// The function pointer through which a receiver calls its `BulkReceiver`.
struct BulkInput {
  fileprivate let receiver: UnsafeMutableRawPointer
  fileprivate let listen:
    @convention(c) (
      UnsafeMutableRawPointer, UnsafeMutablePointer<Int16>, Int, UnsafeMutableRawPointer
    ) -> UInt32

  /// Returns the bit of the profile that is arriving, or 0.
  func hear(_ samples: Region<Int16>, _ events: inout EventQueue) -> UInt32 {
    withUnsafeMutablePointer(to: &events) {
      listen(receiver, samples.base, samples.count, UnsafeMutableRawPointer($0))
    }
  }
}

extension Sender {
  /// Lets it play the bulk profiles whose bits are in `profiles`, which its rate must cover.
  public mutating func addBulk(_ profiles: UInt32, in arena: inout Arena) {
    let player = arena.take(1) { BulkPlayer(for: profiles, in: &$1) }
    bulk = BulkOutput(
      profiles: profiles, player: UnsafeMutableRawPointer(player.base),
      begin: { player, bytes, count, bit, peak, redundancy in
        player.assumingMemoryBound(to: BulkPlayer.self).pointee.start(
          Region(bytes, count: count), on: BulkProfile(rawValue: bit) ?? .bulk, peak: peak,
          redundancy: redundancy)
      },
      play: { $0.assumingMemoryBound(to: BulkPlayer.self).pointee.next() })
  }
}

extension Receiver {
  /// Lets it hear the bulk profiles whose bits are in `profiles`. Its rate must cover them, so that
  /// its history takes samples at the air rate. The arena's memory must be zero.
  public mutating func addBulk(_ profiles: UInt32, in arena: inout Arena) {
    let receiver = arena.take(1) { BulkReceiver(for: profiles, in: &$1) }
    bulk = BulkInput(receiver: UnsafeMutableRawPointer(receiver.base)) {
      state, samples, count, events in
      let receiver = state.assumingMemoryBound(to: BulkReceiver.self)
      receiver.pointee.hear(
        Region(samples, count: count), &events.assumingMemoryBound(to: EventQueue.self).pointee)
      return receiver.pointee.arriving
    }
  }
}
