import EWBase
import EWCoding

/// Repairs and checks a payload, one window of the turbo decoder at a time.
struct PayloadDecoder: ~Copyable {
  /// Each pass is one chance in 2^48 that wrong bytes match the check. So a damaged frame is
  /// accepted with a probability of at most 2^-44, or 2^-43 if it is decoded again with its
  /// repeats.
  static var maxPasses: Int { 16 }

  enum Progress {
    case undecided
    case intact(Region<UInt8>, FrameCheck)
    case damaged
  }

  private var turbo: TurboDecoder

  init(in arena: inout Arena) {
    turbo = TurboDecoder(maxBytes: FrameHeader.maxLength + FrameCheck.bytes, in: &arena)
  }

  var passes: Int { turbo.passes }

  mutating func begin(_ code: TurboCode) { turbo.begin(code) }

  mutating func advance(over heard: SoftBits, of header: FrameHeader, scratch: Scratch) -> Progress
  {
    guard turbo.advance(over: heard, scratch: scratch) else { return .undecided }
    let payload = turbo.data.prefix(header.length)
    let check = FrameCheck(header, payload: payload)
    if check == FrameCheck(reading: turbo.data.dropFirst(header.length)) {
      return .intact(payload, check)
    }
    return turbo.passes < Self.maxPasses ? .undecided : .damaged
  }
}
