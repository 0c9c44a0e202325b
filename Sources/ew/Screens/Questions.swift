import Glibc

extension Option {
  static let passwordFile = Option(
    name: "password-file", value: "FILE", help: "read the password from this file's first line")
  static let passwordDescriptor = Option(
    name: "password-fd", value: "N", help: "read the password from this file descriptor")
  static let newPasswordFile = Option(
    name: "new-password-file", value: "FILE", help: "read the new password from this file")
  static let newPasswordDescriptor = Option(
    name: "new-password-fd", value: "N", help: "read the new password from this file descriptor")
}

extension Word {
  /// Trimmed, and in Unicode's composed form.
  func tidied() throws -> String { try VaultSession.tidied(bytes) }
}

extension Arguments {
  /// The option's file descriptor, which must be open.
  @discardableResult
  func descriptor(_ option: Option) throws -> Int32? {
    guard let number = try integer(option, in: 0...1023, expected: "a file descriptor") else {
      return nil
    }
    guard fcntl(Int32(number), F_GETFD) >= 0 else {
      throw Problem.system("read file descriptor \(number)")
    }
    return Int32(number)
  }
}

extension VaultSession {
  /// Parses `given`, or if that is nil, asks `question` until `parse` accepts the answer. With no
  /// terminal, the error names `missing`. The text is trimmed and put in Unicode's form NFC first.
  func value<Value>(
    _ given: Word?, or question: String, missing: String, isHidden: Bool = false,
    parse: (String) throws -> Value
  ) throws -> Value {
    if let given { return try parse(Self.tidied(given.bytes)) }
    guard Prompt.keyboard != nil else { throw Problem("\(missing) is missing") }
    while true {
      let line = try Prompt(question, isHidden: isHidden).wait(seconds: idleSeconds)
      do { return try parse(Self.tidied(line)) } catch let problem as any Complaint {
        problem.tell()
      }
    }
  }

  /// True at once with --yes. Anything but a yes is a no.
  func confirm(_ question: String) throws -> Bool {
    if arguments.has(.yes) { return true }
    guard Prompt.keyboard != nil else {
      throw Problem("there is no terminal on which to confirm this", advice: "Give --yes.")
    }
    return Self.isYes(try Prompt(question + " [y/N]", isWeighty: true).wait(seconds: idleSeconds))
  }

  /// Throws unless the person agrees. `outcome` is the error's text, such as "the card was kept".
  func confirm(_ question: String, else outcome: String) throws {
    guard try confirm(question) else { throw Problem(outcome, status: .nothingHeard) }
  }

  static func isYes(_ line: [UInt8]) -> Bool {
    ["y", "yes"].contains((try? tidied(line))?.lowercased())
  }

  /// Runs `body` with the script's password, or with what the person types until it is right or the
  /// vault locks them out.
  func withPassword<Value>(
    _ question: String = "Password:", called name: String = "password",
    file: Option = .passwordFile,
    descriptor: Option = .passwordDescriptor, _ body: (Password) throws -> Value
  )
    throws -> Value
  {
    let scripted = try scriptedPassword(file: file, descriptor: descriptor)
    while true {
      let password = try scripted ?? typedPassword(question, orUse: file)
      guard !password.isEmpty else { continue }  // a stray Enter is not a guess
      do { return try body(password) } catch EWalletError.password {
        guard scripted == nil else { throw Problem("the \(name) is wrong") }
        Console.say("That is not the \(name).")
      }
    }
  }

  /// If true, the password is the first line of standard input, and other input follows it.
  var isPasswordOnStandardInput: Bool {
    arguments[.passwordFile] == "-" || arguments[.passwordDescriptor] == "0"
  }

  /// Reads a new password from the given file or descriptor, or has the user type it twice.
  func newPassword(file: Option, descriptor: Option) throws -> Password {
    if let password = try scriptedPassword(file: file, descriptor: descriptor) {
      try password.checkLength()
      return password
    }
    while true {
      let password = try typedPassword("New password (8 characters or more):", orUse: file)
      do { try password.checkLength() } catch let problem as any Complaint {
        problem.tell()
        continue
      }
      if try typedPassword("The same again:", orUse: file).secret == password.secret {
        return password
      }
      Console.say("Those two differ.")
    }
  }

  private func typedPassword(_ question: String, orUse option: Option) throws -> Password {
    guard Prompt.keyboard != nil else {
      throw Problem(
        "there is no terminal on which to ask for a password",
        advice: "Give it with \(option.long) FILE, or on a file descriptor.")
    }
    return try Password(Prompt(question, isHidden: true).wait(seconds: idleSeconds))
  }

  private func scriptedPassword(file: Option, descriptor: Option) throws -> Password? {
    guard !hasLocked else { return nil }
    try arguments.refuse(file, with: descriptor)
    if let path = arguments[file] {
      return try Password(lineOf: path == "-" ? .standardInput : File(path, flags: O_RDONLY))
    }
    guard let number = try arguments.descriptor(descriptor) else { return nil }
    let copy = fcntl(number, F_DUPFD_CLOEXEC, 0)
    guard copy >= 0 else { throw Problem.system("read file descriptor \(number)") }
    // No program that this one starts may inherit it.
    if number > STDERR_FILENO { _ = fcntl(number, F_SETFD, FD_CLOEXEC) }
    return try Password(lineOf: File(descriptor: copy, name: "file descriptor \(number)"))
  }

  static func tidied(_ bytes: [UInt8]) throws -> String {
    guard let bytes = composed(bytes) else { throw Problem("that text is not UTF-8") }
    var text = Substring(decoding: bytes, as: UTF8.self).drop {
      $0.isWhitespace || $0 == "\u{FEFF}"
    }
    while text.last?.isWhitespace == true { text.removeLast() }
    return String(text)
  }
}
