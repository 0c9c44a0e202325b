/// Two AES blocks, bitsliced so that word `n` holds bit `n` of all 32 bytes.
///
/// Within a word, a byte's bit is at 8 × row + 2 × column + block. Each step of AES is then the
/// same few logic operations whatever the data, with no table.
struct Slices: BitwiseCopyable {
  var words = InlineArray<8, UInt32>(repeating: 0)

  /// Turns columns into slices, or back. Before, word 2 × column + block is that column, with its
  /// first row in the lowest byte.
  @inline(never)
  mutating func transpose() {
    exchange(distance: 1, mask: 0x5555_5555)
    exchange(distance: 2, mask: 0x3333_3333)
    exchange(distance: 4, mask: 0x0F0F_0F0F)
  }

  @inline(__always)
  private mutating func exchange(distance: Int, mask: UInt32) {
    let shift = UInt32(distance)
    for index in 0..<8 where index & distance == 0 {
      let moved = ((words[index] &>> shift) ^ words[index | distance]) & mask
      words[index | distance] ^= moved
      words[index] ^= moved &<< shift
    }
  }

  @inline(__always)
  mutating func add(_ key: Slices) {
    for bit in 0..<8 { words[bit] ^= key.words[bit] }
  }

  @inline(__always)
  mutating func shiftRows() {
    for bit in 0..<8 {
      // Rows 2 and 3 move by two columns, and then rows 1 and 3 by one.
      let moved = (words[bit] ^ (words[bit] &>> 4)) & 0x0F0F_0000
      let word = words[bit] ^ moved ^ (moved &<< 4)
      let odd = ((word & 0xFC00_FC00) &>> 2) | ((word & 0x0300_0300) &<< 6)
      words[bit] = (word & 0x00FF_00FF) | odd
    }
  }

  /// With + as XOR, each byte of a column becomes 2 × (a + b) + b + (c + d), where a is the byte
  /// itself and b, c and d are the following rows. `pair` is a + b, and rotating it two rows gives
  /// c + d.
  @inline(__always)
  mutating func mixColumns() {
    let overflow = words[7] ^ words[7].rotatedRight(8)
    var lowerPair: UInt32 = 0
    for bit in 0..<8 {
      let next = words[bit].rotatedRight(8)
      let pair = words[bit] ^ next
      // Doubling moves each bit up, and the top one comes back as the polynomial 0x1B.
      let doubled = (0x1B &>> bit) & 1 == 1 ? lowerPair ^ overflow : lowerPair
      words[bit] = doubled ^ next ^ pair.rotatedRight(16)
      lowerPair = pair
    }
  }
}
