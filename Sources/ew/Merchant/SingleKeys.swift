import Glibc

/// Reads single keys from the terminal without echo, and restores the terminal when released.
final class SingleKeys {
  private let keyboard: File
  private var settings = termios()

  /// Nil without a terminal, and in a background job, which would be stopped for touching one.
  init?() {
    guard let keyboard = Prompt.keyboard, [-1, getpgrp()].contains(tcgetpgrp(keyboard.descriptor)),
      tcgetattr(keyboard.descriptor, &settings) == 0
    else { return nil }
    self.keyboard = keyboard
    var single = settings
    single.c_lflag &= ~tcflag_t(ICANON | ECHO)
    withUnsafeMutableBytes(of: &single.c_cc) { ($0[Int(VMIN)], $0[Int(VTIME)]) = (0, 0) }
    tcsetattr(keyboard.descriptor, TCSAFLUSH, &single)
  }

  deinit { tcsetattr(keyboard.descriptor, TCSAFLUSH, &settings) }

  /// The first byte typed since the last call. The rest are dropped, since they may be an arrow
  /// key's escape sequence, whose letters must not be taken for commands.
  func poll() -> Character? {
    var keys = [UInt8](repeating: 0, count: 64)
    guard read(keyboard.descriptor, &keys, keys.count) > 0 else { return nil }
    return Character(Unicode.Scalar(keys[0]))
  }
}
