import CSndfile
import Glibc

/// An audio file or pipe, open in libsndfile.
package final class SoundFile {
  package let name: String
  package let rate: Int
  package let channels: Int
  /// Whether the file's samples fit in 16 bits without loss.
  let isShallow: Bool
  /// Set if the decoder gave up before the end of the file.
  private var damage: String?

  private typealias Reader<Sample> = (OpaquePointer?, UnsafeMutablePointer<Sample>?, Int64) -> Int64

  private let file: File
  private var source: VirtualFile
  private var handle: OpaquePointer

  private static let signatures = [
    "RIFF", "RIFX", "RF64", "riff", "fLaC", "OggS", "ID3", "FORM", ".snd", "caff",
  ]
  private static let largestCopy = 1 << 30

  /// `-` is standard input.
  init(_ path: Word) throws {
    let input = path == "-" ? File.standardInput : try File(path, flags: O_RDONLY)
    name = input.name
    guard !input.isTerminal else {
      throw Problem("\(name) is a terminal", advice: "Name an audio file, or pipe one in.")
    }
    var head = try input.read(upTo: 12)
    guard !head.isEmpty else { throw Problem("\(name) is empty") }

    let header = try WaveHeader(input, head: &head)
    let file = header == nil ? try Self.seekable(input, head: head) : input
    let source = header.map { SampleStream(file, length: $0.length) } ?? FilePart(file)
    var info = header?.info ?? SF_INFO()
    guard let opened = Console.muted({ source.open(&info) }) else {
      throw source.failure ?? Self.notAudio(name, head: head)
    }
    (self.file, self.source) = (file, source)
    handle = opened
    rate = Int(info.samplerate)
    channels = Int(info.channels)
    isShallow = [
      SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_ULAW, SF_FORMAT_ALAW,
    ].contains(Int(info.format) & SF_FORMAT_SUBMASK)
  }

  deinit { sf_close(handle) }

  /// How much of the file has been read; nil for a pipe.
  package var fractionRead: Double? { file.size.map { Double(file.position) / Double(max($0, 1)) } }

  package func reportDamage() {
    if let damage { Console.say("ew: \(name) is cut short or damaged: \(damage)") }
  }

  /// Empty at the end of the file.
  func readIntegers(frames: Int) throws -> [Int16] { try read(frames, with: sf_readf_short) }

  /// Empty at the end of the file.
  func readFloats(frames: Int) throws -> [Float] { try read(frames, with: sf_readf_float) }

  private func read<Sample>(_ frames: Int, with function: Reader<Sample>) throws -> [Sample] {
    var samples = try decode(frames, with: function)
    while samples.isEmpty, try openNextPart() { samples = try decode(frames, with: function) }
    return samples
  }

  private func openNextPart() throws -> Bool {
    var info = SF_INFO()
    guard let next = try source.next() else { return false }
    guard let opened = Console.muted({ next.open(&info) }) else {
      if let failure = next.failure { throw failure }
      return false  // a tag, not sound
    }
    guard info.samplerate == rate, info.channels == channels else {
      sf_close(opened)
      damage = "its rate or channels change, and only the part before that was read"
      return false
    }
    sf_close(handle)
    (handle, source) = (opened, next)
    return true
  }

  private func decode<Sample>(_ frames: Int, with function: Reader<Sample>) throws -> [Sample] {
    let samples = [Sample](unsafeUninitializedCapacity: frames * channels) { buffer, count in
      let start = buffer.baseAddress
      func call() -> Int64 { function(handle, start, Int64(frames)) }
      // The MP3 decoder prints a warning for every flaw in the file.
      count = max(0, Int(isShallow ? call() : Console.muted(call))) * channels
    }
    if let failure = source.failure { throw failure }
    if sf_error(handle) != SF_ERR_NO_ERROR { damage = String(cString: sf_strerror(handle)) }
    return samples
  }

  /// A pipe is copied to disk, since most decoders need to seek.
  private static func seekable(_ source: File, head: [UInt8]) throws -> File {
    if source.size != nil, source.position == head.count { return source }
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
    return copy
  }

  private static func notAudio(_ name: String, head: [UInt8]) -> Problem {
    let others = "'ffmpeg -i FILE sound.wav' converts others, such as M4A."
    if signatures.contains(where: { head.starts(with: $0.utf8) }) {
      // libsndfile's errors do not distinguish an unsupported codec from a broken header.
      return Problem(
        "\(name) is not audio that can be read: \(String(cString: sf_strerror(nil)))",
        advice: "Unless it is cut short, libsndfile may lack its encoding. \(others)")
    }
    let known = SoundFormat.mp3.isAvailable ? "WAV, FLAC, Ogg or MP3" : "WAV, FLAC or Ogg"
    return Problem("\(name) is not audio in a known format", advice: "Use \(known). \(others)")
  }
}
