import CSndfile

/// Presents a seekable file to libsndfile from a given offset. libsndfile stops after one stream,
/// but Ogg and MP3 files may hold several in a row.
final class FilePart: VirtualFile {
  private let file: File
  private let start: Int
  private let size: Int
  private var claimedSize: Int
  private var place = 0
  private var container = 0

  /// MP3's highest bit rate divided by its lowest: 320 / 8 kbit/s.
  private static let bitRateSpan = 40
  /// The size of an ID3v1 tag.
  private static let trailingTagSize = 128

  init(_ file: File, from start: Int = 0) {
    self.file = file
    self.start = start
    size = (file.size ?? 0) - start
    claimedSize = size
  }

  private var isMP3: Bool { container == SoundFormat.mp3.container }

  override var length: Int { claimedSize }
  override var position: Int {
    get { place }
    set { place = newValue }
  }

  override func open(_ info: inout SF_INFO, mode: Int = SFM_READ) -> OpaquePointer? {
    let handle = super.open(&info, mode: mode)
    container = Int(info.format) & SF_FORMAT_TYPEMASK
    guard handle != nil, isMP3 else { return handle }
    // If an MP3 does not state its length, libsndfile estimates it from the file's size and the
    // first frame's bit rate, and reads no further. Claiming a larger size makes the estimate long
    // enough.
    sf_close(handle)
    (info, place, claimedSize) = (SF_INFO(), 0, size * Self.bitRateSpan)
    return super.open(&info, mode: mode)
  }

  /// The stream after this one, once this one has been read.
  override func next() throws -> VirtualFile? {
    let end = container == SF_FORMAT_OGG ? try oggEnd() : isMP3 ? place : 0
    return end > 0 && end < size ? FilePart(file, from: start + end) : nil
  }

  /// Finds where the next chained stream begins (RFC 3533). That is the first beginning-of-stream
  /// page to follow an ordinary page.
  private func oggEnd() throws -> Int {
    let (flags, segmentCount, segmentTable) = (5, 26, 27)
    var (offset, isPastFirstPages) = (0, false)
    while true {
      file.seek(to: start + offset)
      let page = try file.read(upTo: segmentTable + 255)
      guard page.count > segmentTable, page.starts(with: "OggS".utf8) else { return size }
      let isFirst = page[flags] & 2 != 0
      if isFirst && isPastFirstPages { return offset }
      isPastFirstPages = !isFirst
      let segments = page.dropFirst(segmentTable).prefix(Int(page[segmentCount]))
      offset += segments.reduce(segmentTable) { $0 + 1 + Int($1) }
    }
  }

  override func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    if claimedSize > size, place == claimedSize - Self.trailingTagSize {
      buffer.initializeMemory(as: UInt8.self, repeating: 0)  // the decoder looks for a tag here
      return buffer.count
    }
    guard place < size else { return 0 }
    file.seek(to: start + place)
    let count = try file.read(into: buffer)
    place += count
    return count
  }
}
