import CWipe
import Glibc

/// One run of a command that has a vault: the vault, the arguments, and the means to ask the user.
///
/// A task is the same function whether it is run from a menu or from the command line. It asks for
/// whatever the command line did not give.
final class VaultSession {
  let role: Role
  let arguments: Arguments
  let folder: Word
  /// How long a question waits before the vault is locked.
  let idleSeconds: Double
  /// After the vault has been locked, only a typed password unlocks it. A password file would
  /// defeat the lock.
  private(set) var hasLocked = false
  private var unlocked: VaultStore?
  private var madeClaims: Claims?

  init(_ role: Role, _ arguments: Arguments) throws {
    self.role = role
    self.arguments = arguments
    folder = try arguments[.data] ?? Self.defaultFolder()
    let minutes = try arguments.number(
      .lockAfter, in: 0.01...15, expected: "a number of minutes up to 15")
    idleSeconds = 60 * (minutes ?? 15)
    // The descriptors are checked before any file is opened. If one is closed, a vault file could
    // otherwise get its number and be read as the password.
    for option in [.passwordDescriptor, .newPasswordDescriptor, .tokenPasswordDescriptor]
      as [Option]
    {
      try arguments.descriptor(option)
    }
    // No key may reach the disk in a core dump.
    var none = rlimit()
    setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &none)
  }

  /// Runs one task, and releases the vault afterwards.
  static func run<Value>(
    _ role: Role, _ arguments: Arguments, _ task: (VaultSession) throws -> Value
  ) throws -> Value {
    do { return try task(VaultSession(role, arguments)) } catch is Idle {
      throw Problem("nothing was typed for a long time, so the vault was locked")
    } catch is EndOfInput {
      throw Problem("stopped, as the input ended")
    }
  }

  var isJSON: Bool { arguments.has(.json) }
  var vaultPath: Word { folder.appending("/\(role).db") }
  var lockout: Lockout { Lockout(path: folder.appending("/\(role).tries")) }

  /// Prints a task's result: one object for a script, or else text for a person.
  func report(_ fields: KeyValuePairs<String, JSON>, _ text: @autoclosure () -> String) throws {
    try Console.output(isJSON ? JSON.line(fields) : text() + "\n")
  }

  /// Unlocks the vault if need be. With `creating`, a missing one is made.
  func vault(creating: Bool = false) throws -> VaultStore {
    if let unlocked { return unlocked }
    let vault: VaultStore
    if let file = try existingFile() {
      vault = try withPassword { try VaultStore(file, password: $0, lockout: lockout) }
    } else if creating {
      Console.say(
        "Making a new vault, \(vaultPath.quoted). Without its password nobody can open it.")
      let password = try newPassword(file: .passwordFile, descriptor: .passwordDescriptor)
      try makeFolder()
      try claims().enter()
      vault = try VaultStore.create(role, at: vaultPath, password: password)
      try lockout.reset()
    } else {
      throw noVault
    }
    vault.claims = try claims()
    unlocked = vault
    return vault
  }

  /// Wipes the key, unless a task still holds the vault.
  func lock() {
    (unlocked, hasLocked) = (nil, true)
    madeClaims?.leave()
    wipe_stack()
  }

  /// Releases the task's claims on payments, and wipes any card data that it left on the stack.
  func endTask() {
    madeClaims?.releasePayments()
    wipe_stack()
  }

  /// Opens the vault's file, if there is one. No other program can restore over it until `lock`.
  func existingFile() throws -> VaultFile? {
    guard vaultPath.exists else { return nil }
    try claims().enter()
    return try VaultFile(role, at: vaultPath)
  }

  var noVault: Problem {
    Problem(
      "there is no vault at \(vaultPath.quoted)",
      advice: "Run 'ew \(role) init' to make one, or name its folder with --data.")
  }

  func claims() throws -> Claims {
    let claims = try madeClaims ?? Claims(folder.appending("/\(role).lock"))
    madeClaims = claims
    return claims
  }

  /// Takes the lock that lets only one program pay from a wallet, or follow up a till's payments.
  /// Returns nil if another program holds it.
  func takePaymentLock() throws -> File? {
    let file = try File(makingPrivate: folder.appending("/\(role).pay"))
    if lockf(file.descriptor, F_TLOCK, 0) == 0 { return file }
    guard errno == EAGAIN || errno == EACCES else { throw Problem.system("lock \(file.name)") }
    return nil
  }

  func makeFolder() throws {
    for end in 1...folder.bytes.count
    where end == folder.bytes.count || folder.bytes[end] == UInt8(ascii: "/") {
      let part = Word(folder.bytes.prefix(end))
      guard mkdir(part.cString, 0o700) == 0 || errno == EEXIST else {
        throw Problem.system("make the folder \(part.quoted)")
      }
    }
  }

  private static func defaultFolder() throws -> Word {
    func absolute(_ name: String) -> [UInt8]? {
      getenv(name).map { Word(cString: $0).bytes }.flatMap { $0.first == 0x2F ? $0 : nil }
    }
    let home = absolute("HOME").map { $0 + "/.local/share".utf8 }
    guard let base = absolute("XDG_DATA_HOME") ?? home else {
      throw Problem("HOME is not set", advice: "Name the vault's folder with --data.")
    }
    return Word(base + "/ewallet".utf8)
  }
}

extension Option {
  static let data = Option(
    name: "data", value: "DIR", help: "the vault's folder (default: ~/.local/share/ewallet)")
  static let ofVault: [Option] = [.data, .passwordFile, .passwordDescriptor]
  static let lockAfter = Option(
    name: "lock-after", value: "MINUTES", help: "lock the menu when idle for less than the usual 15"
  )
  static let yes = Option(name: "yes", letter: "y", help: "do not ask for confirmation")
}

extension Command {
  /// A command that works on a vault.
  static func task(
    _ role: Role, _ name: String, summary: String, details: String = "", operands: [Operand] = [],
    options: [Option] = [], examples: [Example],
    run: @escaping @Sendable (VaultSession) throws -> Void
  ) -> Command {
    Command(
      name: name, summary: summary, details: details, operands: operands,
      options: options + Option.ofVault + [.json], examples: examples,
      action: { try VaultSession.run(role, $0, run) })
  }
}
