import EWSignal

/// A detected preamble, which may be a false alarm.
struct Sighting {
  /// The detection threshold. Every detector scales its score to this.
  static var enough: Int32 { 256 }

  var family: Family
  var score: Int32 = 0
  /// The frame's first sample, counted back from the middle of the preamble at the nominal rate.
  var start: Int64 = 0
  /// The first symbol to read, counted from the preamble's start.
  var firstSymbol = 0
  /// A first estimate of how much faster than nominal the frame arrives.
  var rateError = Skew.zero

  /// Whether the score is too high for a false alarm. The frame can be reported even if its header
  /// is damaged.
  var isCertain: Bool { score >= 2 * Self.enough }
}
