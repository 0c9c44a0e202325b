/// A numbered list of tasks, which is shown again after each task.
struct Menu {
  struct Item {
    let label: String
    /// The only role whose menu shows this item, or nil for all roles.
    let role: Role?
    let run: (VaultSession) throws -> Void

    init(_ label: String, only role: Role? = nil, _ run: @escaping (VaultSession) throws -> Void) {
      (self.label, self.role, self.run) = (label, role, run)
    }

    /// Opens another menu.
    init(_ label: String, _ items: [Item]) {
      self.init(label + "...") { try Menu(title: label, items: items).show($0, isTop: false) }
    }
  }

  private struct LockRequest: Error {}

  let title: String
  let items: [Item]

  /// Runs until the person leaves. `welcome` walks a newcomer through whatever is not yet set up.
  func run(_ session: VaultSession, welcome: (VaultSession) throws -> Void) throws {
    guard File.standardInput.isTerminal else {
      throw Problem(
        "a command is needed, since there is no terminal for the menu",
        advice: "See 'ew \(session.role) --help'.")
    }
    var isNew = true
    while true {
      do {
        _ = try session.vault(creating: isNew)
        if isNew {
          isNew = false
          try attempt(welcome, session)
        }
        return try show(session, isTop: true)
      } catch is EndOfInput {
        return
      } catch  where error is Idle || error is LockRequest {
        session.lock()
        // Clears the screen and what has scrolled off it, which may show a card.
        if Console.showsStatus {
          try? File.standardError.write(Array("\u{1B}[H\u{1B}[2J\u{1B}[3J".utf8))
        }
        Console.say("Locked.")
        guard (try? Prompt("Press Enter to unlock.", isHidden: true).wait()) != nil else {
          return try Interruption.check()
        }
      }
    }
  }

  private func show(_ session: VaultSession, isTop: Bool) throws {
    let items = items.filter { $0.role == nil || $0.role == session.role }
    while true {
      Console.say("")
      Console.say(title)
      for (number, item) in zip(1..., items) { Console.say("  \(number)  \(item.label)") }
      Console.say("  l  Lock")
      Console.say(isTop ? "  q  Quit" : "  q  Back")
      let line = try Prompt("Choose:").wait(seconds: session.idleSeconds)
      switch (try? VaultSession.tidied(line))?.lowercased() ?? "" {
      case "q", "quit", "exit", "back": return
      case "l", "lock": throw LockRequest()
      case let choice:
        guard let number = Int(choice), number >= 1, number <= items.count else {
          Console.say("Type a number from 1 to \(items.count), l or q, and then Enter.")
          continue
        }
        Console.say("")
        try attempt(items[number - 1].run, session)
      }
    }
  }

  /// A task that fails, or is left with Ctrl-D or Ctrl-C, returns to the menu.
  private func attempt(_ task: (VaultSession) throws -> Void, _ session: VaultSession) throws {
    defer { session.endTask() }
    do { try task(session) } catch let problem as any Complaint {
      problem.tell()
    } catch is EndOfInput {
      Console.say("Stopped.")
    } catch is Interruption {
      guard Interruption.forgiveCtrlC() else { throw Interruption() }
      Console.say("Stopped.")
    }
  }
}

extension Command {
  /// A group of commands that, run bare, opens a menu.
  static func menu(
    _ role: Role, summary: String, options: [Option] = [], examples: [Example],
    subcommands: [Command], run: @escaping @Sendable (VaultSession) throws -> Void
  ) -> Command {
    var command = task(
      role, role.rawValue, summary: summary,
      details: "With no command, it opens a menu, which also sets things up the first time.",
      options: options + [.lockAfter], examples: examples, run: run)
    command.subcommands = subcommands
    return command
  }
}
