import Glibc

/// A gateway's command line and working folder. The till has no other way to tell acquirers apart.
struct GatewayRoute: CustomStringConvertible {
  let words: [Word]
  let folder: Word

  var description: String {
    Word(words.map(\.bytes).joined(separator: " ".utf8)).quoted + " in \(folder.quoted)"
  }

  /// The folder matters only if the command has a relative path, which could name another program
  /// or file of settings when run from elsewhere.
  func isSame(as other: GatewayRoute) -> Bool {
    words == other.words && (folder == other.folder || !namesLocalFile && !other.namesLocalFile)
  }

  private var namesLocalFile: Bool {
    // A path may follow an option's name and an equals sign.
    words.flatMap { $0.bytes.split(separator: UInt8(ascii: "=")) }.contains {
      $0.first != UInt8(ascii: "/") && access(Word(folder.bytes + "/".utf8 + $0).cString, F_OK) == 0
    }
  }
}

extension GatewayRoute {
  /// As it is stored: the folder and the words, with zeros between them.
  var bytes: [UInt8] { Array(([folder] + words).map(\.bytes).joined(separator: [0])) }

  init(bytes: [UInt8]) {
    let parts = bytes.split(separator: 0, omittingEmptySubsequences: false).map(Word.init)
    self.init(words: Array(parts.dropFirst()), folder: parts[0])
  }
}
