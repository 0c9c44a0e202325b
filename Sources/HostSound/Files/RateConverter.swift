import CSoxr

/// Converts the rate of a stream of interleaved samples, keeping its timing.
final class RateConverter {
  private let handle: soxr_t
  private let channels: Int
  private let ratio: Double

  init(from inputRate: Int, to outputRate: Int, channels: Int) throws {
    var error: soxr_error_t?
    let created = soxr_create(
      Double(inputRate), Double(outputRate), UInt32(channels), &error, nil, nil, nil)
    guard let created else { throw Self.problem(error) }
    handle = created
    self.channels = channels
    ratio = Double(outputRate) / Double(inputRate)
  }

  deinit { soxr_delete(handle) }

  /// An empty input ends the stream: repeat it until the output is empty too.
  func convert(_ input: [Float]) throws -> [Float] {
    let frames = input.count / channels
    let capacity = max(4096, Int(Double(frames) * ratio) + 1)
    let finite = input.map { $0.isFinite ? $0 : 0 }  // one NaN would spread through the filter
    return try finite.withUnsafeBufferPointer { finite in
      try [Float](unsafeUninitializedCapacity: capacity * channels) { output, count in
        var made = 0
        let start = frames == 0 ? nil : finite.baseAddress
        // soxr consumes all of the input when the pointer for the consumed count is nil.
        let error = soxr_process(handle, start, frames, nil, output.baseAddress, capacity, &made)
        guard error == nil else { throw Self.problem(error) }
        count = made * channels
      }
    }
  }

  private static func problem(_ error: soxr_error_t?) -> Problem {
    Problem("cannot convert the sample rate: \(error.map { String(cString: $0) } ?? "no memory")")
  }
}
