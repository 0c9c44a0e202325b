import CSpawn
import Glibc

/// One run of a gateway. It never blocks, so the sound goes on meanwhile.
final class GatewayCall {
  private let process: pid_t
  private let output: File
  private let version: Int
  private var received: [UInt8] = []
  private var isRunning = true

  private static let maxOutputBytes = 1 << 20
  /// POSIX_SPAWN_SETSID: a process group of its own, away from the cashier's terminal.
  private static let newSession: Int32 = 0x80

  /// `input` is smaller than a pipe's buffer, so all of it can be written before the command
  /// starts.
  init(_ gateway: Gateway, input: [UInt8]) throws {
    let (question, answer) = (try Self.pipe(), try Self.pipe())
    try question.writing.write(input)
    _ = fcntl(answer.reading.descriptor, F_SETFL, O_NONBLOCK)
    (output, version) = (answer.reading, gateway.version)
    process = try withExtendedLifetime((question, answer)) {
      try Self.spawn(gateway, input: question.reading, output: answer.writing)
    }
  }

  deinit { if isRunning { stopGroup() } }

  /// The gateway's answer, or nil while it is still running.
  func poll() -> Till.Answer? {
    var status: Int32 = 0
    let ended = waitpid(process, &status, WNOHANG)
    isRunning = ended == 0
    // This waits for the process to exit, not for the end of its output. A child of the gateway
    // could keep the pipe open.
    var block = [UInt8](repeating: 0, count: 1 << 16)
    while case let count = read(output.descriptor, &block, block.count), count > 0 {
      received += block.prefix(count)
      if received.count > Self.maxOutputBytes { return stop("wrote too much") }
    }
    guard !isRunning else { return nil }
    guard ended == process, status & 0x7F == 0 else { return stop("crashed") }
    guard status == 0 else { return stop("failed with status \(status >> 8)") }
    return Till.Answer(json: received, version: version)
      ?? stop("printed something that makes no sense")
  }

  /// Kills the gateway's process group, and returns an answer with no status and the text "it
  /// `what`".
  private func stop(_ what: String) -> Till.Answer {
    stopGroup()
    return Till.Answer(nil, text: "it \(what)")
  }

  private func stopGroup() {
    kill(-process, SIGKILL)
    while isRunning, waitpid(process, nil, 0) < 0, errno == EINTR {}
    isRunning = false
  }

  private static func pipe() throws -> (reading: File, writing: File) {
    var ends: [Int32] = [0, 0]
    guard Glibc.pipe(&ends) == 0 else { throw Problem.system("make a pipe for the gateway") }
    let name = "the gateway's pipe"
    return (File(descriptor: ends[0], name: name), File(descriptor: ends[1], name: name))
  }

  private static func spawn(_ gateway: Gateway, input: File, output: File) throws -> pid_t {
    func check(_ code: Int32) throws {
      guard code == 0 else {
        throw Problem.system("run the gateway \(gateway.program.quoted)", code: code)
      }
    }
    var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
    try check(posix_spawn_file_actions_init(&actions))
    defer { posix_spawn_file_actions_destroy(&actions) }
    try check(posix_spawn_file_actions_adddup2(&actions, input.descriptor, STDIN_FILENO))
    try check(posix_spawn_file_actions_adddup2(&actions, output.descriptor, STDOUT_FILENO))
    // A crash's trace may quote the card, which must reach neither the screen nor a log.
    try check(posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0))
    try check(posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))

    var signals = sigset_t()
    sigfillset(&signals)
    try check(posix_spawnattr_init(&attributes))
    defer { posix_spawnattr_destroy(&attributes) }
    try check(posix_spawnattr_setsigdefault(&attributes, &signals))
    try check(posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGDEF | newSession)))
    // If this program inherited SIGCHLD as ignored, the kernel would discard the gateway's exit
    // status.
    signal(SIGCHLD, SIG_DFL)

    let words = gateway.route.words.map { strdup($0.cString) }
    defer { for word in words { free(word) } }
    var process: pid_t = 0
    try check(
      posix_spawn(&process, gateway.program.cString, &actions, &attributes, words + [nil], environ))
    return process
  }
}
