import EWBase

/// The raw values are the C interface's `EW_PROXIMITY_` codes.
public enum Proximity: UInt32 {
  case immediate = 1
  case near, far

  /// Both levels are in dB, where a full-scale sine is 0. Direct sound gains 6 dB at half the
  /// distance, and loses about 3 dB at 1.5 m.
  public init(level: Int32, atOneMetre reference: Int32) throws(Failure) {
    guard reference >= -120, reference <= 0 else { throw .argument }
    self = level >= reference + 6 ? .immediate : level >= reference - 3 ? .near : .far
  }
}
