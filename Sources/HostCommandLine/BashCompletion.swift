/// The command table as a script for bash 4 or later. It needs no other package.
struct BashCompletion {
  let root: HelpPage

  var script: String {
    """
    # Completion of ew for bash, written by 'ew completion bash'.

    # Sets what a command takes. Each operand or value is a kind, and then its words.
    _ew_command() {
      commands='' options='' operands=() values=()
      case $1 in
    \(root.withDescendants.map(entry).joined(separator: "\n"))
      esac
    }

    \(Self.walk)

    """
  }

  private func entry(_ page: HelpPage) -> String {
    let command = page.command
    let commands = command.subcommands.map(\.name).joined(separator: " ")
    let options = page.options.map(\.long).joined(separator: " ")
    let operands = command.operands.map { kind(Completion($0)) }.joined(separator: " ")
    // A subcommand's option may stand before its name.
    var seen = Set<String>()
    let values = command.reachableOptions.filter { $0.value != nil }.flatMap { option in
      [option.long, option.short].compactMap { $0 }.filter { seen.insert($0).inserted }
        .map { "[\($0)]=\(kind(option.completion))" }
    }
    return """
          \(shellWord(page.path)))
            commands=\(shellWord(commands)) options=\(shellWord(options))
            operands=(\(operands)) values=(\(values.joined(separator: " "))) ;;
      """
  }

  private func kind(_ completion: Completion) -> String {
    switch completion {
    case .nothing: "nothing"
    case .files: "file"
    case .folders: "directory"
    case .words(let words): shellWord("words " + words.joined(separator: " "))
    case .list(let words): shellWord("list " + words.joined(separator: " "))
    }
  }

  /// The script's fixed part, which walks the words typed so far. Bash splits both --rate=8k and
  /// a:b into three words.
  private static let walk = #"""
    _ew() {
      local path=ew commands options operands word i count=0 kind='' ended='' current=$2
      local -A values
      _ew_command "$path"
      for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ -n $kind ]]; then
          [[ $word == [=:] || ${COMP_WORDS[i + 1]} == [=:] ]] || kind=''
        elif [[ -z $ended && $word == -- ]]; then
          ended=yes
        elif [[ -z $ended && $word == -?* ]]; then
          kind=${values[$word]-}
        elif [[ -z $commands ]]; then
          count=$((count + 1))
        elif [[ $word != help ]]; then
          path+=" $word"
          _ew_command "$path"
        fi
      done
      if [[ -n $kind ]]; then
        :
      elif [[ -z $ended && $current == -* ]]; then
        kind="words $options"
      elif [[ -n $commands ]]; then
        kind="words $commands"
      else
        kind=${operands[count]-nothing}
      fi
      COMPREPLY=()
      case $kind in
        file) compopt -o default ;;
        directory) compopt -o dirnames ;;
        words\ *) mapfile -t COMPREPLY < <(compgen -W "${kind#* }" -- "$current") ;;
        list\ *)
          word=${current##*,}
          mapfile -t COMPREPLY < <(compgen -P "${current%"$word"}" -W "${kind#* }" -- "$word") ;;
      esac
    }

    complete -F _ew ew
    """#
}
