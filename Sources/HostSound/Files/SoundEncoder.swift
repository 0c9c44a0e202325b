import CSndfile

/// Writes an audio file. All writing passes through here, so no codec can hide a failure.
package enum SoundEncoder {
  private final class Output: VirtualFile {
    private let file: File

    init(_ file: File) { self.file = file }

    override var length: Int { file.size ?? 0 }
    override var position: Int {
      get { file.position }
      set { file.seek(to: newValue) }
    }

    override func write(_ bytes: [UInt8]) throws { try file.write(bytes) }
  }

  /// Writes all blocks up to the first empty one to an empty regular file.
  package static func encode(
    to file: File, as format: SoundFormat, rate: Int, channels: Int = 1,
    nextBlock: () throws -> [Int16]
  ) throws {
    func problem(_ handle: OpaquePointer?) -> Problem {
      Problem(
        "cannot write .\(format.extensions[0]) at \(rate) Hz: \(String(cString: sf_strerror(handle)))",
        advice: "Use '--rate 48000', or write a .wav file.")
    }
    let output = Output(file)
    var info = SF_INFO(
      frames: 0, samplerate: Int32(rate), channels: Int32(channels),
      format: Int32(format.container | format.encoding), sections: 0, seekable: 0)
    guard let handle = output.open(&info, mode: SFM_WRITE) else {
      throw output.failure ?? problem(nil)
    }
    if format.isLossy {
      // The least compression, since a perceptual codec discards what a modem needs.
      var least = 0.0
      sf_command(handle, Int32(SFC_SET_COMPRESSION_LEVEL), &least, Int32(MemoryLayout<Double>.size))
    }
    do {
      defer { sf_close(handle) }
      while output.failure == nil, case let block = try nextBlock(), !block.isEmpty {
        try Interruption.check()
        let count = Int64(block.count)
        guard sf_write_short(handle, block, count) == count else { throw problem(handle) }
      }
    }
    if let failure = output.failure { throw failure }
  }
}
