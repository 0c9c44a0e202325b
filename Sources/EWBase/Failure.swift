/// Everything that can go wrong. The raw values are the C interface's `EW_ERROR_` codes.
public enum Failure: Int32, Error, Sendable {
  case null = -1
  case alignment = -2
  case memory = -3
  case capacity = -4
  case object = -5
  case structSize = -6
  case argument = -7
  case busy = -8
  case profile = -9
  case rate = -10
  case band = -11
  case empty = -12
  case tooLong = -13
  case silence = -14
  case clipping = -15
  case damaged = -16
  case noFrame = -17
  case incomplete = -18
  case notAKey = -20
  case notADigit = -21
  case cutShort = -22
  case garbled = -23
  case checksum = -24

  public var explanation: StaticString {
    switch self {
    case .null: "a pointer that is needed is null"
    case .alignment: "a pointer is not aligned"
    case .memory: "the memory is too small for this object"
    case .capacity: "the output buffer is too small"
    case .object: "not an object of this kind, or moved since it was set up"
    case .structSize: "the struct's size field is not set"
    case .argument: "a number is out of range"
    case .busy: "the last message is still being sent"
    case .profile: "no such profile, or not one that was set up"
    case .rate: "the sample rate is not from 8000 to 96000 Hz"
    case .band: "the sample rate is too low for the profile's band"
    case .empty: "the payload is empty"
    case .tooLong: "the payload is too long"
    case .silence: "the input is silent"
    case .clipping: "the input is too loud, and clips"
    case .damaged: "a frame was heard, but it was damaged"
    case .noFrame: "there is sound, but no frame in it"
    case .incomplete: "parts of a long message are missing"
    case .notAKey: "a character is not a telephone key"
    case .notADigit: "a character is not a digit or a comma"
    case .cutShort: "the digit tones are cut short"
    case .garbled: "a digit tone is unclear or out of turn"
    case .checksum: "the last field is not the CRC of the digits"
    }
  }
}
