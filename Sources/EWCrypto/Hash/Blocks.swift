import EWBase

/// The chaining value of a hash, which takes in one block at a time.
protocol HashState: BitwiseCopyable {
  init()
  mutating func compress(_ block: Span<UInt8>)
}

/// Cuts a message into blocks of `size` bytes and pads the last, as FIPS 180-4 does for each hash.
struct Blocks<State: HashState, let size: Int>: ~Copyable {
  private var state = State()
  private var pending = Bytes<size>(repeating: 0)
  private var filled = 0
  private var blocks: UInt64 = 0

  init() {}

  /// Resumes from a state that has absorbed one block, such as HMAC's padded key.
  init(afterOneBlock state: State) {
    self.state = state
    blocks = 1
  }

  mutating func update(_ bytes: Span<UInt8>) {
    var offset = 0
    while offset < bytes.count {
      if filled == 0 && bytes.count - offset >= size {
        state.compress(bytes.extracting(offset..<offset + size))
        blocks &+= 1
        offset += size
      } else {
        append(bytes[offset])
        offset += 1
      }
    }
  }

  /// Returns the final state. The rest is wiped, and ready for a new message.
  mutating func finish() -> State {
    let bits = (blocks &* UInt32(size).wide &+ UInt32(filled).wide) &<< 3
    append(0x80)
    // The length field is the last eighth of a block. Only its low 8 bytes can be non-zero.
    while filled != size - size / 8 { append(0) }
    for index in filled..<size - 8 { pending[index] = 0 }
    pending.store(bigEndian: bits, at: size - 8)
    state.compress(pending.span)

    let final = state
    wipe(&pending)
    wipe(&state)
    (state, filled, blocks) = (State(), 0, 0)
    return final
  }

  @inline(__always)
  private mutating func append(_ byte: UInt8) {
    pending[filled] = byte
    filled += 1
    guard filled == size else { return }
    state.compress(pending.span)
    blocks &+= 1
    filled = 0
  }
}
