import CSndfile

/// Makes a mono audio file in memory. Its header is then complete even on a pipe, and no codec can
/// hide a failed write.
final class SoundEncoder {
  private var bytes: [UInt8] = []
  private var position = 0

  /// The file that holds all blocks up to the first nil.
  static func encode(as format: SoundFormat, rate: Int, nextBlock: () throws -> [Int16]?) throws
    -> [UInt8]
  {
    func problem(_ handle: OpaquePointer?) -> Problem {
      Problem(
        "cannot write .\(format.extensions[0]) at \(rate) Hz: \(String(cString: sf_strerror(handle)))",
        advice: "Use '--rate 48000', or write a .wav file.")
    }
    let encoder = SoundEncoder()
    guard let handle = encoder.open(format, rate: rate) else { throw problem(nil) }
    do {
      defer { sf_close(handle) }
      while let block = try nextBlock() {
        try Interruption.check()
        let count = Int64(block.count)
        guard sf_write_short(handle, block, count) == count else { throw problem(handle) }
      }
    }
    return encoder.bytes
  }

  private func open(_ format: SoundFormat, rate: Int) -> OpaquePointer? {
    var info = SF_INFO()
    info.samplerate = Int32(rate)
    info.channels = 1
    info.format = Int32(format.container | format.encoding)
    var callbacks = SF_VIRTUAL_IO(
      get_filelen: { Int64((object(at: $0) as SoundEncoder).bytes.count) },
      seek: { Int64((object(at: $2) as SoundEncoder).seek(Int($0), from: $1)) },
      read: { _, _, _ in 0 },
      write: { Int64((object(at: $2) as SoundEncoder).write(.init(start: $0, count: Int($1)))) },
      tell: { Int64((object(at: $0) as SoundEncoder).position) })
    let handle = sf_open_virtual(
      &callbacks, Int32(SFM_WRITE), &info, Unmanaged.passUnretained(self).toOpaque())
    if let handle, format.isLossy {
      var least = 0.0  // codecs for the ear discard first what a modem needs
      sf_command(handle, Int32(SFC_SET_COMPRESSION_LEVEL), &least, Int32(MemoryLayout<Double>.size))
    }
    return handle
  }

  private func seek(_ offset: Int, from origin: Int32) -> Int {
    position = sought(offset, from: origin, position: position, length: bytes.count)
    return position
  }

  private func write(_ new: UnsafeRawBufferPointer) -> Int {
    bytes += repeatElement(0, count: max(0, position - bytes.count))
    bytes.replaceSubrange(position..<min(position + new.count, bytes.count), with: new)
    position += new.count
    return new.count
  }
}
