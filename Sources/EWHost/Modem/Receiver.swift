import EWABI
import EWTypes

/// A frame that was heard.
struct Reception {
  /// Nil if the frame was damaged.
  let payload: [UInt8]?
  let profile: Profile
  /// Seconds from the start of the input.
  let time: ClosedRange<Double>
  var levelDB: Int
  let snrDB: Int
}

struct InputStatus {
  var trouble: Trouble
  var levelDB: Int
  var isClipping: Bool
  var isReceiving: Bool
}

/// The core's receiver, for one channel.
final class Receiver {
  private let object: CoreObject
  private let rate: Double

  init(profiles: [Profile], rate: Int) throws {
    let bits = profiles.reduce(0) { $0 | $1.bit }
    var size = 0
    try checked(ew_receiver_size(bits, UInt32(rate), &size))
    object = try CoreObject(size: size) { ew_receiver_init($0, size, bits, UInt32(rate), &$1) }
    self.rate = Double(rate)
  }

  func hear(_ samples: [Int16]) throws -> [Reception] {
    var heard: [Reception] = []
    var rest = samples[...]
    while !rest.isEmpty {
      var used = 0
      try checked(
        rest.withUnsafeBufferPointer {
          ew_receiver_push(object.handle, $0.baseAddress, $0.count, &used)
        })
      rest = rest.dropFirst(used)
      heard += try poll()
    }
    return heard
  }

  /// The frames at the very end of the input.
  func finish() throws -> [Reception] {
    try checked(ew_receiver_finish(object.handle))
    return try poll()
  }

  func status() throws -> InputStatus {
    var status = ew_input_status()
    status.size = UInt32(MemoryLayout<ew_input_status>.size)
    try checked(ew_receiver_status(object.handle, &status))
    return InputStatus(
      trouble: Trouble(code: status.trouble), levelDB: Int(status.level_db),
      isClipping: status.clipping != 0, isReceiving: status.receiving != 0)
  }

  private func poll() throws -> [Reception] {
    var heard: [Reception] = []
    var event = ew_reception()
    event.size = UInt32(MemoryLayout<ew_reception>.size)
    while case let kind = try checked(ew_receiver_poll(object.handle, &event)),
      kind != EW_EVENT_NONE
    {
      guard kind == EW_EVENT_MESSAGE || kind == EW_EVENT_DAMAGED,
        let profile = Profile.all.first(where: { $0.bit == event.profile })
      else { continue }
      let start = Double(max(0, Int64(bitPattern: event.start))) / rate
      let end = max(start, Double(Int64(bitPattern: event.end)) / rate)
      let payload = event.payload.map {
        Array(UnsafeBufferPointer(start: $0, count: Int(event.length)))
      }
      heard.append(
        Reception(
          payload: payload, profile: profile, time: start...end, levelDB: Int(event.level_db),
          snrDB: Int(event.snr_db)))
    }
    return heard
  }
}
