import Glibc

/// An open file, pipe or terminal. Reads and writes are whole, or throw.
package final class File: Sendable {
  package let descriptor: Int32
  /// The file's name in error messages.
  package let name: String

  package static let standardInput = File(descriptor: STDIN_FILENO, name: "standard input")
  package static let standardOutput = File(descriptor: STDOUT_FILENO, name: "standard output")
  package static let standardError = File(descriptor: STDERR_FILENO, name: "standard error")

  package init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  package convenience init(_ path: Word, flags: Int32) throws {
    let name = path.quoted
    let descriptor = open(path.cString, flags | O_CLOEXEC)
    guard descriptor >= 0 else {
      try Interruption.check()
      throw Problem.system("open \(name)")
    }
    self.init(descriptor: descriptor, name: name)
  }

  deinit { close(descriptor) }

  /// Opens a placeholder on any of descriptors 0 to 2 that is closed. Otherwise the next file to be
  /// opened would take that number, and get output meant for the screen. Reading or writing a
  /// placeholder fails.
  package static func reserveStandardDescriptors() {
    for descriptor in STDIN_FILENO...STDERR_FILENO where fcntl(descriptor, F_GETFD) < 0 {
      guard open("/", __O_PATH) == descriptor else { exit(ExitStatus.badInput.rawValue) }
    }
  }

  /// A file with no name, which vanishes when it is closed.
  package static func temporary() throws -> File {
    let folder = getenv("TMPDIR").map { Word(cString: $0) } ?? "/tmp"
    var path = Word(folder.bytes + "/ew-XXXXXX".utf8).cString
    let descriptor = mkstemp(&path)
    guard descriptor >= 0 else { throw Problem.system("make a file in \(folder.quoted)") }
    unlink(path)
    return File(descriptor: descriptor, name: "a temporary file in \(folder.quoted)")
  }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// Whether this is a pipe. Sockets count too, since some shells build pipelines with them.
  package var isPipe: Bool {
    var status = stat()
    return fstat(descriptor, &status) == 0 && [S_IFIFO, S_IFSOCK].contains(status.st_mode & S_IFMT)
  }

  /// The size in bytes of a regular file; nil for a pipe or a device.
  package var size: Int? {
    var status = stat()
    return fstat(descriptor, &status) == 0 && status.isPlainFile ? Int(status.st_size) : nil
  }

  package var position: Int { Int(lseek(descriptor, 0, SEEK_CUR)) }

  package func seek(to position: Int) { lseek(descriptor, off_t(position), SEEK_SET) }

  /// Fills the buffer, unless the file ends first. Returns the number of bytes read.
  package func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    try transfer(buffer.count, verb: "read", readyOn: POLLIN) { done in
      Glibc.read(descriptor, buffer.baseAddress?.advanced(by: done), buffer.count - done)
    }
  }

  package func read(upTo count: Int) throws -> [UInt8] {
    try Array(unsafeUninitializedCapacity: count) { buffer, filled in
      filled = try read(
        into: UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: count))
    }
  }

  package func write(_ bytes: [UInt8]) throws {
    let written = try bytes.withUnsafeBytes { buffer in
      try transfer(buffer.count, verb: "write to", readyOn: POLLOUT) { done in
        Glibc.write(descriptor, buffer.baseAddress?.advanced(by: done), buffer.count - done)
      }
    }
    guard written == bytes.count else { throw Problem.system("write to \(name)", code: ENOSPC) }
  }

  private func transfer(_ count: Int, verb: String, readyOn event: Int32, step: (Int) -> Int)
    throws -> Int
  {
    var done = 0
    while done < count {
      let moved = step(done)
      if moved == 0 { break }
      if moved > 0 {
        done += moved
      } else if errno == EAGAIN {  // another program left a shared pipe non-blocking
        var request = pollfd(fd: descriptor, events: Int16(event), revents: 0)
        poll(&request, 1, -1)
      } else if errno != EINTR {
        throw Problem.system("\(verb) \(name)")
      }
      if done < count { try Interruption.check() }
    }
    return done
  }
}
