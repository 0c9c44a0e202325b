import CSndfile
import Glibc

/// An audio file or pipe, open in libsndfile.
final class SoundFile {
  let name: String
  let rate: Int
  let channels: Int
  /// Nil if the length is not known in advance.
  let seconds: Double?
  /// Whether 16 bits hold its samples exactly.
  let isShallow: Bool
  /// Set if the decoder gave up before the end of the file.
  private(set) var damage: String?

  private let handle: OpaquePointer
  private let file: File
  private let stream: SampleStream?

  private static let signatures = [
    "RIFF", "RIFX", "RF64", "riff", "fLaC", "OggS", "ID3", "FORM", ".snd", "caff",
  ]
  private static let largestCopy = 1 << 30

  /// `-` is standard input.
  init(_ path: Word) throws {
    let source = path == "-" ? File.standardInput : try File(path, flags: O_RDONLY)
    name = source.name
    guard !source.isTerminal else {
      throw Problem("\(name) is a terminal", advice: "Name an audio file, or pipe one in.")
    }
    var head = try source.read(upTo: 12)
    guard !head.isEmpty else { throw Problem("\(name) is empty") }

    var info = SF_INFO()
    let opened: OpaquePointer?
    let frames: Int?
    if let header = try WaveHeader(source, head: &head) {
      let stream = SampleStream(source, length: header.length)
      (file, self.stream, info) = (source, stream, header.info)
      opened = stream.open(&info)
      frames = source.size.map { ($0 - head.count) / header.bytesPerFrame }
    } else {
      let copy = try Self.seekable(source, head: head)
      (file, stream) = (copy, nil)
      opened = Console.muted { sf_open_fd(copy.descriptor, Int32(SFM_READ), &info, 0) }
      frames = info.frames < .max ? Int(info.frames) : nil
    }
    guard let opened else { throw Self.notAudio(name, head: head) }
    handle = opened
    rate = Int(info.samplerate)
    channels = Int(info.channels)
    seconds = frames.map { Double($0) / Double(info.samplerate) }
    isShallow = [
      SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_ULAW, SF_FORMAT_ALAW,
    ].contains(Int(info.format) & SF_FORMAT_SUBMASK)
  }

  deinit { sf_close(handle) }

  /// Empty at the end of the file.
  func readIntegers(frames: Int) throws -> [Int16] { try read(frames, with: sf_readf_short) }

  /// Empty at the end of the file.
  func readFloats(frames: Int) throws -> [Float] { try read(frames, with: sf_readf_float) }

  private func read<Sample>(
    _ frames: Int, with function: (OpaquePointer?, UnsafeMutablePointer<Sample>?, Int64) -> Int64
  ) throws -> [Sample] {
    let samples = [Sample](unsafeUninitializedCapacity: frames * channels) { buffer, count in
      let start = buffer.baseAddress
      func decode() -> Int64 { function(handle, start, Int64(frames)) }
      // The MP3 decoder remarks on every flaw that it meets.
      count = max(0, Int(stream == nil ? Console.muted(decode) : decode())) * channels
    }
    if let failure = stream?.failure { throw failure }
    if sf_error(handle) != SF_ERR_NO_ERROR {
      let reason = String(cString: sf_strerror(handle))
      if sf_error(handle) == SF_ERR_SYSTEM { throw Problem("cannot read \(name): \(reason)") }
      damage = reason
    }
    return samples
  }

  /// The whole file, at its start. A pipe is copied to disk, since most decoders need to seek.
  private static func seekable(_ source: File, head: [UInt8]) throws -> File {
    if source.size != nil, source.position == head.count {
      source.rewind()
      return source
    }
    let isMPEG = head.count > 1 && head[0] == 0xFF && head[1] >= 0xE0 && head[1] != 0xFF
    guard isMPEG || signatures.contains(where: { head.starts(with: $0.utf8) }) else {
      throw notAudio(source.name, head: head)
    }
    let copy = try File.temporary()
    try copy.write(head)
    while case let bytes = try source.read(upTo: 1 << 16), !bytes.isEmpty {
      try Interruption.check()
      try copy.write(bytes)
      guard copy.position <= largestCopy else {
        throw Problem(
          "\(source.name) is longer than 1 GiB",
          advice: "Name the file instead, or pipe it in as WAV, which has no limit.")
      }
    }
    copy.rewind()
    return copy
  }

  private static func notAudio(_ name: String, head: [UInt8]) -> Problem {
    if signatures.contains(where: { head.starts(with: $0.utf8) }) {
      return Problem(
        "\(name) is not audio that can be read: \(String(cString: sf_strerror(nil)))",
        advice: "Its header may be cut short or damaged.")
    }
    return Problem(
      "\(name) is not audio in a known format",
      advice: "Use WAV, FLAC, Ogg or MP3. 'ffmpeg -i FILE -f wav - | ew decode -' reads others.")
  }
}
