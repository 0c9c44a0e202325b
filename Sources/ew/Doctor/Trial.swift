import Glibc

/// One test frame of a profile, and how well it was received.
struct Trial {
  let profile: Profile
  private let payload: [UInt8]
  /// The best copy that got through.
  private(set) var frame: Reception?
  /// How many dB the noise could rise before the frame is lost.
  private(set) var marginDB: Int?
  /// Whether any channel heard it damaged.
  private(set) var isDamaged = false

  static let goodMarginDB = 3
  private static let widestMarginDB = 20

  /// The payload is about a third of a second's worth, so that the slow profiles do not take long.
  /// It is capped at 128 bytes, except on a bulk profile: its first symbol is sturdier than the
  /// rest, so a short payload would flatter it. `byte` gives the payload's byte at each index.
  init(_ profile: Profile, byte: (Int) -> UInt8) {
    self.profile = profile
    let length = max(profile.bytesPerSecond / 3, 8)
    payload = (0..<(profile.isBulk ? length : min(length, 128))).map(byte)
  }

  func sound(rate: Int, volume: Int) throws -> [Int16] {
    try Modem.encode(payload, profile: profile, rate: rate, volume: volume, redundancy: 0)
  }

  var works: Bool { marginDB != nil }
  var hasMargin: Bool { marginDB ?? 0 >= Self.goodMarginDB }

  mutating func judge(_ channels: [[Float]], rate: Int) throws {
    let heard = try channels.map { try receptions(in: $0, rate: rate) }
    // A damaged part of a long message does not tell the message's length.
    let length = profile.isBulk ? 0 : payload.count
    isDamaged = heard.joined().contains { $0.content == .damaged && $0.length == length }
    for (sound, receptions) in zip(channels, heard) {
      guard let frame = receptions.first(where: isOurs) else { continue }
      let margin = try margin(of: frame, in: sound, rate: rate)
      if margin > marginDB ?? -1 { (self.frame, marginDB) = (frame, margin) }
    }
  }

  func isOurs(_ reception: Reception) -> Bool {
    reception.profile == profile && reception.content == .message(payload)
  }

  private func receptions(in sound: [Float], rate: Int) throws -> [Reception] {
    try Interruption.check()
    let receiver = try Receiver(rate: rate, profiles: [profile])
    return receiver.push(sound.map { Int16(clamping: Int($0 * 32768)) }) + receiver.finish()
  }

  /// Finds the margin by decoding the frame again with more white noise each time, in steps of 1
  /// dB.
  private func margin(of frame: Reception, in sound: [Float], rate: Int) throws -> Int {
    let (start, end) = (frame.time.lowerBound - 0.2, frame.time.upperBound + 0.2)
    let excerpt = sound.prefix(Int(end * Double(rate))).dropFirst(Int(max(start, 0) * Double(rate)))
    let bandShare = Double(profile.band.count) / Double(rate / 2)
    let variance = pow(10, Double(frame.levelDB - frame.snrDB) / 10) / 2 / bandShare
    let hiss = Self.hiss(count: excerpt.count)
    for margin in 1...Self.widestMarginDB {
      let deviation = Float((variance * (pow(10, Double(margin) / 10) - 1)).squareRoot())
      let headroom = 1 + 2 * deviation
      let noisy = zip(excerpt, hiss).map { ($0 + deviation * $1) / headroom }
      guard try receptions(in: noisy, rate: rate).contains(where: isOurs) else { return margin - 1 }
    }
    return Self.widestMarginDB
  }

  /// Repeatable white noise with a variance of 1. A uniform variable of width 1 has a variance of
  /// 1/12.
  private static func hiss(count: Int) -> [Float] {
    var seed: [UInt16] = [1, 2, 3]
    return (0..<count).map { _ in Float((erand48(&seed) - 0.5) * 12.0.squareRoot()) }
  }
}
