import CSndfile

/// The header of an uncompressed WAV file.
///
/// A recorder that writes to a pipe, or is killed, leaves a wrong data length in the header, and
/// libsndfile would stop reading there. So the header is parsed here, and libsndfile gets raw
/// samples.
struct WaveHeader {
  /// Describes the samples as a raw file.
  private(set) var info = SF_INFO()
  /// Bytes of samples; nil if they run to the end of the file.
  private(set) var length: Int?

  private static let largestHeader = 1 << 22

  /// Reads up to the first sample, or returns nil if the file is of another kind. `head` starts as
  /// the file's first 12 bytes, and every byte that is read is appended to it.
  init?(_ file: File, head: inout [UInt8]) throws {
    guard head.starts(with: "RIFF".utf8), head.dropFirst(8).starts(with: "WAVE".utf8) else {
      return nil
    }
    while case let chunk = try file.read(upTo: 8), chunk.count == 8 {
      head += chunk
      let size = Self.number(chunk[4..<8])
      if chunk.starts(with: "data".utf8) {
        guard info.format != 0 else { return nil }
        // The length is trusted only if the RIFF size shows that more chunks follow the samples,
        // since only a recorder that finished writes those.
        let bytesAfter = 8 + Self.number(head[4..<8]) - (head.count + size)
        length = size > 0 && bytesAfter >= 8 ? size : nil
        return
      }
      guard head.count + size < Self.largestHeader, chunk[0] != 0 else { return nil }
      let body = try file.read(upTo: size + size % 2)
      head += body
      if chunk.starts(with: "fmt ".utf8) { readFormat(body) }
    }
    return nil
  }

  private mutating func readFormat(_ body: [UInt8]) {
    guard body.count >= 16 else { return }
    let isExtensible = Self.number(body[0..<2]) == 0xFFFE && body.count >= 26
    let tag = Self.number(isExtensible ? body[24..<26] : body[0..<2])
    let (channels, frameSize) = (Self.number(body[2..<4]), Self.number(body[12..<14]))
    let width = (Self.number(body[14..<16]) + 7) / 8
    guard channels * width == frameSize, let encoding = Self.encoding(tag, width) else { return }
    info.format = Int32(SF_FORMAT_RAW | SF_ENDIAN_LITTLE | encoding)
    info.channels = Int32(channels)
    info.samplerate = Int32(clamping: Self.number(body[4..<8]))
  }

  private static func encoding(_ tag: Int, _ bytesPerSample: Int) -> Int? {
    switch (tag, bytesPerSample) {
    case (1, 1): SF_FORMAT_PCM_U8
    case (1, 2): SF_FORMAT_PCM_16
    case (1, 3): SF_FORMAT_PCM_24
    case (1, 4): SF_FORMAT_PCM_32
    case (3, 4): SF_FORMAT_FLOAT
    case (3, 8): SF_FORMAT_DOUBLE
    case (6, 1): SF_FORMAT_ALAW
    case (7, 1): SF_FORMAT_ULAW
    default: nil
    }
  }

  private static func number(_ littleEndian: ArraySlice<UInt8>) -> Int {
    littleEndian.reversed().reduce(0) { $0 << 8 | Int($1) }
  }
}
