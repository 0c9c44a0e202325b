import EWBase
import EWCoding
import EWTestSupport
import Testing

@testable import EWModem

private enum Damage: CaseIterable {
  /// Faint in white noise.
  case drowned
  /// Nothing but noise, and believed.
  case replaced
  /// A third of the bits are wrong, and believed.
  case inverted
  /// Only the first few bits were heard.
  case cutShort
  /// A few bits of payload or check are wrong, and the parity agrees with them.
  case miscorrected
}

/// Makes damaged frames of one or two bytes. Being short, they are quick to decode, and the
/// decoder's guesses are as near to a valid frame as they can be.
private struct Wreck {
  private var dice: Dice
  private let damage: Damage
  private let codeword: Region<UInt8>
  let heard: SoftBits
  let scratch: Scratch
  private(set) var header = FrameHeader(profile: .tap, content: .message, length: 1)
  private(set) var code = TurboCode(bytes: 1)
  private(set) var payload: UInt32 = 0

  init(_ damage: Damage, in arena: inout Arena) {
    dice = Dice(seed: Damage.allCases.firstIndex(of: damage)!)
    self.damage = damage
    codeword = arena.take(32)
    heard = SoftBits(capacity: 256, in: &arena)
    scratch = Scratch(bytes: TurboDecoder.scratchBytes, in: &arena)
  }

  func isPayload(_ bytes: Region<UInt8>) -> Bool {
    bytes.number(at: 0, width: header.length) == payload
  }

  mutating func next() {
    header.length = dice.roll(1...2)
    code = TurboCode(bytes: header.length + FrameCheck.bytes)
    payload = UInt32(dice.roll(0...(1 << (8 * header.length)) - 1))
    codeword.store(payload, at: 0, width: header.length)
    FrameCheck(header, payload: codeword.prefix(header.length))
      .write(to: codeword.dropFirst(header.length))
    for _ in 0..<(damage == .miscorrected ? dice.roll(1...8) : 0) {
      let index = dice.roll(0...code.dataBits - 1)
      codeword.setBit(index, to: 1 - codeword.bit(index))
    }
    code.encode(codeword)
    heard.clear()
    let interleaver = Interleaver(sent: 2 * code.dataBits, codewordBits: code.codewordBits)
    let count = damage == .cutShort ? dice.roll(8...code.dataBits) : 2 * code.dataBits
    for position in 0..<count {
      let index = interleaver.source(of: position)
      heard.add(odds(for: Int32(1 - 2 * codeword.bit(index))), at: index)
    }
  }

  private mutating func odds(for sign: Int32) -> Int32 {
    switch damage {
    case .drowned: 4 * sign + Int32(6 * dice.gaussian())
    case .replaced: Int32(20 * dice.gaussian())
    case .inverted: dice.roll(0...2) == 0 ? -40 * sign : 40 * sign
    case .cutShort, .miscorrected: 20 * sign
    }
  }
}

/// A frame that is repaired to the right bytes does not count towards the million.
@Test(arguments: Damage.allCases)
private func noneOfAMillionDamagedFramesIsAccepted(damage: Damage) {
  withArena { arena in
    var wreck = Wreck(damage, in: &arena)
    var decoder = PayloadDecoder(in: &arena)
    var (refused, accepted) = (0, 0)
    while refused + accepted < 1_000_000 / Damage.allCases.count {
      wreck.next()
      decoder.begin(wreck.code)
      while true {
        switch decoder.advance(over: wreck.heard, of: wreck.header, scratch: wreck.scratch) {
        case .undecided: continue
        case .damaged: refused += 1
        case .intact(let payload, _): accepted += wreck.isPayload(payload) ? 0 : 1
        }
        break
      }
    }
    #expect(accepted == 0)
  }
}

/// The same damage does defeat a weaker check, so the test above is able to fail.
@Test func theCRC16AloneWouldAcceptSome() {
  withArena { arena in
    var wreck = Wreck(.replaced, in: &arena)
    var decoder = TurboDecoder(maxBytes: 2 + FrameCheck.bytes, in: &arena)
    let check: Region<UInt8> = arena.take(FrameCheck.bytes)
    var (frames, accepted) = (0, 0)
    while accepted < 3, frames < 200_000 {
      wreck.next()
      frames += 1
      decoder.begin(wreck.code)
      while decoder.passes < PayloadDecoder.maxPasses {
        decoder.pass(over: wreck.heard, scratch: wreck.scratch)
        let (guess, length) = (decoder.data, wreck.header.length)
        FrameCheck(wreck.header, payload: guess.prefix(length)).write(to: check)
        if check.number(at: 0, width: 2) == guess.number(at: length, width: 2),
          !wreck.isPayload(guess)
        {
          accepted += 1
          break
        }
      }
    }
    #expect(accepted == 3)
  }
}
