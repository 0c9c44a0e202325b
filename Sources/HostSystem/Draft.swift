import Glibc

/// A temporary file that replaces its target atomically and durably on `commit`. It is removed if
/// it is never committed.
package final class Draft {
  package let path: Word
  package let file: File
  private let target: Word

  package init(for name: Word) throws {
    target = name.resolved
    guard target.status?.isPlainFile != false else {
      throw Problem("\(name.quoted) is not a plain file", advice: "Give the name of a file.")
    }
    var pattern = Word(target.folder.bytes + ".ew-XXXXXX".utf8).cString
    let descriptor = mkstemp(&pattern)
    guard descriptor >= 0 else { throw Problem.system("write to \(name.quoted)") }
    path = Word(cString: pattern)
    file = File(descriptor: descriptor, name: name.quoted)
  }

  deinit { unlink(path.cString) }

  /// `prepare` runs once the draft is safe on the disk, just before it takes the target's place.
  package func commit(after prepare: () throws -> Void = {}) throws {
    try file.sync()
    try prepare()
    guard rename(path.cString, target.cString) == 0 else {
      throw Problem.system("write to \(file.name)")
    }
    // Some file systems cannot sync a folder.
    try? File(target.folder, flags: O_RDONLY).sync()
  }
}

extension File {
  /// Opens the file, or creates it with mode 0600.
  package convenience init(makingPrivate path: Word) throws {
    let descriptor = open(path.cString, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw Problem.system("open \(path.quoted)") }
    self.init(descriptor: descriptor, name: path.quoted)
  }

  package func sync() throws {
    guard fsync(descriptor) == 0 else { throw Problem.system("write to \(name)") }
  }
}

extension stat {
  package var isPlainFile: Bool { st_mode & S_IFMT == S_IFREG }
}

/// Operations on a word that is a path.
extension Word {
  /// The result of stat(2), which follows links. Nil if there is no such file.
  package var status: stat? {
    var status = stat()
    return stat(cString, &status) == 0 ? status : nil
  }

  /// False only if the file certainly does not exist. An error such as denied access gives true.
  package var exists: Bool { access(cString, F_OK) == 0 || errno != ENOENT }

  package func appending(_ text: String) -> Word { Word(bytes + text.utf8) }

  /// Absolute and free of links, as far as it exists.
  package var resolved: Word {
    func real(_ path: Word) -> Word? {
      guard let real = realpath(path.cString, nil) else { return nil }
      defer { free(real) }
      return Word(cString: real)
    }
    let name = bytes.reversed().prefix { $0 != 0x2F }.reversed()
    return real(self) ?? real(folder).map { Word($0.bytes + [0x2F] + name) } ?? self
  }

  /// The folder that holds the file, with a final slash.
  fileprivate var folder: Word { bytes.lastIndex(of: 0x2F).map { Word(bytes[...$0]) } ?? "./" }
}
