import EWBase

/// A turbo code for any whole number of bytes: two 8-state recursive encoders, of which the second
/// reads the data in a permuted order.
///
/// The codeword is in order of importance: the data, the two tails, then the parity. The parity is
/// ordered so that any prefix of it is spread evenly over the steps. Truncating the codeword thus
/// gives every rate from 1/3 to nearly 1. At a frame's lengths, it gains about 2 dB on a
/// convolutional code.
public struct TurboCode: Sendable {
  static var tailSteps: Int { 3 }

  public let dataBits: Int
  private let permutationStep: Int
  private let parityStep: Int

  @inline(never)
  public init(bytes: Int) {
    dataBits = 8 * bytes
    // A stride near the square root of twice the length gives the permutation its largest spread.
    permutationStep = coprimeStep(from: squareRoot(2 * dataBits), modulo: dataBits)
    // A stride of 0.618 of the length, the golden section, spreads any prefix most evenly.
    parityStep = coprimeStep(from: dataBits * 618 / 1000, modulo: dataBits)
  }

  public var codewordBits: Int { 3 &* dataBits &+ 4 * Self.tailSteps }

  /// The bytes that hold the codeword for `bytes` of data. The tails take two.
  public static func codewordBytes(for bytes: Int) -> Int { 3 * bytes + 2 }

  /// The bit of the data that an encoder (0 or 1) reads at `step`.
  @inline(__always)
  func dataIndex(encoder: Int, step: Int) -> Int {
    guard encoder == 1 else { return step }
    // A dithered relative prime interleaver. Shuffling within groups of eight, before and after the
    // stride, breaks up the regular error patterns that a plain stride would preserve. The two
    // constants are the wire format's dither tables, from the lowest nibble.
    let strided = wrapped(Self.dither(step, 0x1746_0352) &* permutationStep)
    return Self.dither(strided, 0x3605_2714)
  }

  /// Where an encoder's parity for `step` stands in the codeword.
  @inline(__always)
  func parityIndex(encoder: Int, step: Int) -> Int {
    dataBits &+ 4 &* Self.tailSteps &+ 2 &* wrapped(step &* parityStep) &+ encoder
  }

  /// Where the input bit of a tail step stands in the codeword. Its parity follows it.
  func tailIndex(encoder: Int, step: Int) -> Int {
    dataBits + 2 * (encoder * Self.tailSteps + step)
  }

  /// Completes a codeword whose first bytes hold the data.
  public func encode(_ codeword: Region<UInt8>) {
    codeword.prefix(Self.codewordBytes(for: dataBits / 8)).dropFirst(dataBits / 8).fill(with: 0)
    for encoder in 0..<2 { encode(codeword, with: encoder) }
  }

  private func encode(_ codeword: Region<UInt8>, with encoder: Int) {
    var register = Register()
    for step in 0..<dataBits {
      let parity = register.shift(in: codeword.bit(dataIndex(encoder: encoder, step: step)))
      if parity == 1 { codeword.setBit(parityIndex(encoder: encoder, step: step), to: 1) }
    }
    for step in 0..<Self.tailSteps {
      let index = tailIndex(encoder: encoder, step: step)
      codeword.setBit(index, to: register.feedback)
      codeword.setBit(index + 1, to: register.shift(in: register.feedback))
    }
  }

  /// Modulo the data's bits. Without a sign, the division is cheaper.
  @inline(__always)
  private func wrapped(_ index: Int) -> Int {
    let remainder = UInt32(truncatingIfNeeded: index) % UInt32(truncatingIfNeeded: dataBits)
    return Int(truncatingIfNeeded: remainder)
  }

  /// Replaces the low three bits of `index` by the nibble of `order` that they select.
  @inline(__always)
  private static func dither(_ index: Int, _ order: UInt32) -> Int {
    index & ~7 | Int((order &>> UInt32(4 &* (index & 7))) & 7)
  }

  /// Feedback 1 + D^2 + D^3, parity 1 + D + D^3. The newest bit is the highest.
  private struct Register {
    var state = 0

    var feedback: Int { ((state >> 1) ^ state) & 1 }

    mutating func shift(in bit: Int) -> Int {
      let entering = bit ^ feedback
      let parity = (entering ^ (state >> 2) ^ state) & 1
      state = entering << 2 | state >> 1
      return parity
    }
  }
}
