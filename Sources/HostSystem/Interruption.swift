import Glibc
import Synchronization

/// Ctrl-C, a hang-up or another signal that ends a program. It is thrown, so that devices are
/// closed, a gateway is stopped and unfinished files are removed.
package struct Interruption: Error {
  private static let received = Atomic<Int32>(0)

  package init() {}

  package static var isPending: Bool { received.load(ordering: .relaxed) != 0 }

  package static func check() throws {
    if isPending { throw Interruption() }
  }

  package static func install() {
    received.store(0, ordering: .relaxed)  // the handler must not be the one to initialise it
    for number in [SIGINT, SIGTERM] { handle(number) }
    // If one of these is already ignored, as under nohup, it stays ignored.
    for number in [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU] {
      let before = unsafeBitCast(signal(number, SIG_IGN), to: Int.self)
      if before != unsafeBitCast(SIG_IGN, to: Int.self) { handle(number) }
    }
    // A closed pipe and a file size limit become errors that can be reported.
    for number in [SIGPIPE, SIGXFSZ] { signal(number, SIG_IGN) }
  }

  /// Clears a pending Ctrl-C, so that a menu can go on. Returns false for any other signal, which
  /// stays pending.
  package static func forgiveCtrlC() -> Bool {
    handle(SIGINT)
    return received.compareExchange(expected: SIGINT, desired: 0, ordering: .relaxed).exchanged
  }

  /// Dies of the signal itself, which tells a shell to stop its script too.
  package static func exitBySignal() -> Never {
    let number = received.load(ordering: .relaxed)
    signal(number, SIG_DFL)
    raise(number)
    exit(128 + number)
  }

  /// Without SA_RESTART, the signal ends a blocked read.
  private static func handle(_ number: Int32) {
    var action = sigaction()
    action.__sigaction_handler.sa_handler = { number in
      // A Ctrl-C can be cleared later, so it must not replace another pending signal.
      guard number != SIGINT || !Interruption.isPending else { return }
      Interruption.received.store(number, ordering: .relaxed)
    }
    // A second signal of the same kind kills the program at once. SIGHUP is the exception, because
    // one hang-up sends it twice: from the kernel and from the shell.
    if number != SIGHUP { action.sa_flags = Int32(truncatingIfNeeded: SA_RESETHAND) }
    sigaction(number, &action, nil)
  }
}
