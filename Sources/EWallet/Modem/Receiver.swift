/// Finds messages in one channel of sound, block by block. The blocks may have any size.
public final class Receiver {
  private let object: CoreObject
  private let rate: Int
  /// Where the core puts long messages together.
  private let buffer = Memory(count: Modem.maxPayload)

  /// With no `profiles`, it listens for all that fit the rate. Fewer take less time.
  ///
  /// - Throws: `rate`, and `band` if the rate is too low for one of the profiles.
  public init(rate: Int = Modem.defaultRate, profiles: [Profile] = []) throws {
    let chosen = profiles.isEmpty ? Profile.all.filter { $0.lowestRate <= rate } : profiles
    let bits = chosen.listeningBits
    object = try CoreObject {
      ew_bulk_receiver_size(bits, unsigned(rate), &$0)
    } initialize: {
      ew_bulk_receiver_init($0, $1, bits, unsigned(rate), &$2)
    }
    self.rate = rate
    assured(ew_receiver_set_buffer(object.handle, buffer.start, buffer.count))
  }

  /// The input as it is right now.
  public var status: InputStatus { InputStatus { ew_receiver_status(object.handle, &$0) } }

  /// Takes the next samples, and returns whatever ended in them.
  public func push(_ samples: [Int16]) -> [Reception] {
    object.push(samples, with: ew_receiver_push, poll: poll)
  }

  /// Flushes the frames at the end of the input, or before a gap in it. You may push more
  /// afterwards.
  public func finish() -> [Reception] {
    assured(ew_receiver_finish(object.handle))
    return poll()
  }

  private func poll() -> [Reception] {
    var heard: [Reception] = []
    var raw = ew_reception()
    raw.size = structSize(ew_reception.self)
    while case let kind = assured(ew_receiver_poll(object.handle, &raw)), kind != EW_EVENT_NONE {
      if let reception = Reception(kind, raw, rate: rate) { heard.append(reception) }
    }
    return heard
  }
}
