import EWBase
import EWCoding

/// Cuts a long message into the payloads of its frames: first the data, then the spares.
struct Splitter: ~Copyable {
  private let lastPart: Region<UInt8>
  /// The spare that is being computed for the next frame.
  private let spare: Region<UInt8>
  private var places: Places?
  private var next = PartHeader(message: LongMessage(check: 0, length: 0), index: 0, frames: 0)
  /// How many data parts have still to be mixed into `spare`.
  private(set) var unmixed = 0

  init(longest: Int, in arena: inout Arena) {
    lastPart = arena.take(LongMessage.partRoom(longest: longest))
    spare = arena.take(LongMessage.partRoom(longest: longest))
  }

  var framesLeft: Int { next.frames - next.index }

  /// Borrows `bytes`. Any `redundancy` percent of the frames may be lost.
  mutating func start(_ bytes: Region<UInt8>, redundancy: Int) {
    let message = LongMessage(bytes)
    let frames = (100 * message.parts).dividedRoundingUp(by: 100 - redundancy)
    next = PartHeader(message: message, index: 0, frames: frames)
    let places = Places(for: message, in: bytes, last: lastPart)
    lastPart.fill(with: 0)
    lastPart.copy(from: places.tail)
    self.places = places
  }

  /// Mixes one more data part into the spare, so that the caller can spread that work over time.
  mutating func mix() {
    guard let places, unmixed > 0 else { return }
    unmixed -= 1
    ErasureCode.mix(
      places[unmixed], y: unmixed, into: spare.prefix(places.last.count), x: next.index)
  }

  /// Writes the next frame's payload, and returns its length.
  mutating func writeFrame(to payload: Region<UInt8>) -> Int {
    guard let places else { return 0 }
    while unmixed > 0 { mix() }
    let parts = next.message.parts
    next.write(to: payload)
    payload.dropFirst(PartHeader.bytes)
      .copy(from: next.index < parts ? places[next.index] : spare.prefix(places.last.count))
    next.index += 1
    if next.index >= parts, framesLeft > 0 {
      spare.fill(with: 0)
      unmixed = parts
    }
    return next.frameLength
  }
}
