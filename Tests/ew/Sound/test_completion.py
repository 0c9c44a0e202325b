"""The completions and the manual page, in the programs that read them."""

import contextlib
import os
import pty
import re
import select
import subprocess
from functools import cache
from pathlib import Path

import pytest

from program import ew, refusal


@cache
def pages(*path):
    """The help of a command and of all below it, by their words."""
    page = ew(*path, "--help").stdout.decode()
    below = [pages(*path, name) for name in section(page, "Commands", r"(?m)^  (\S+)")]
    return {path: page} | {words: text for more in below for words, text in more.items()}


def section(page, title, pattern):
    return re.findall(pattern, page.partition(f"\n{title}:\n")[2].split("\n\n")[0])


# Each binds Ctrl-T to show the line as it then stands.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        """source ./script; bind 'set show-all-if-ambiguous on'; bind 'set page-completions off'
        bind -x '"\\C-t": echo "<<$READLINE_LINE>>"; READLINE_LINE='""",
    ),
    "zsh": (
        ["zsh", "-f"],
        """autoload compinit; fpath=($PWD/functions $fpath); compinit -u -D; unsetopt list_ambiguous
        show() { print -r "<<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey -e; bindkey '^T' show""",
    ),
}


@contextlib.contextmanager
def shell(name):
    """Gives a function that types a line and Tab. It returns the new line and all it showed."""
    command, setup = SHELLS[name]
    Path("functions").mkdir()
    for path in ["script", "functions/_ew"]:
        Path(path).write_bytes(ew("completion", name).stdout)
    Path("setup").write_text(setup)
    screen, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": os.getcwd(), "TERM": "dumb", "LINES": "99"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen(["setsid", "--ctty", *command], env=environment, **streams)

    def typed(keys, until):
        os.write(screen, keys.encode())
        shown = ""
        while not (found := re.search(until, shown)):
            assert select.select([screen], [], [], 30)[0], shown
            shown += os.read(screen, 65536).decode()
        return found[1].rstrip(), shown

    try:
        typed("source ./setup; PS1=$((6*7))'> '\n", r"(42> )")
        yield lambda line: typed(line + "\t\x14", r"<<(.*)>>")
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)


@pytest.mark.parametrize("name", SHELLS)
def test_a_real_shell_completes(name):
    Path("my sound.wav").touch()
    Path("vault.txt").touch()
    Path("vaults").mkdir()
    with shell(name) as complete:
        for line, wanted in [
            ("ew wal", "let"),
            ("ew merchant history tot", "als"),
            ("ew wallet history tot", ""),
            ("ew wallet --data pay hist", "ory"),
            ("ew wallet history export --dec", "imal-comma"),
            ("ew wallet history settle --note x 12 not", "-charged"),
            ("ew wallet history show my", ""),
            ("ew wallet history list --data vau", "lts"),
            ("ew wallet restore my", "\\ sound.wav"),
            ("ew decode --json my", "\\ sound.wav"),
            ("ew encode --output=my", "\\ sound.wav"),
            ("ew encode --rate=8k -p ton", "es"),
            ("ew send --device hw:0 --profile=ton", "es"),
            ("ew listen --profile tap,ton", "es"),
            ("ew demo --profile ton", "es"),
            ("ew completion z", "sh"),
        ]:
            assert complete(line)[0].rstrip("/,") == line + wanted
        for path, page in pages().items():
            start = " ".join(["ew", *path])
            for ending, names in [
                (" ", section(page, "Commands", r"(?m)^  (\S+)")),
                (" --", section(page, "Options", r"(?m)^.{6}(--\S+)")),
            ]:
                if names:
                    assert set(names) <= set(re.findall(r"[\w-]+", complete(start + ending)[1]))


def test_the_zsh_script_can_also_be_sourced():
    Path("script").write_bytes(ew("completion", "zsh").stdout)
    line = "autoload compinit; compinit -u -D; source ./script; print $_comps[ew]"
    done = subprocess.run(["zsh", "-fc", line], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"_ew\n", b"")
    assert "bash or zsh" in refusal("completion", "fish")


def test_the_manual_page_holds_all_the_help():
    groff = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou"]
    done = subprocess.run(groff, input=ew("manual").stdout, capture_output=True, check=True)
    assert done.stderr == b""
    manual = " ".join(done.stdout.decode().split())
    assert ("wallet", "history", "settle") in pages()
    for page in pages().values():
        summary, usage, *rest = page.split("\n\n")
        wanted = [summary[1:-1], usage.removeprefix("Usage: ")]
        for paragraph in rest:
            if paragraph.startswith(("Commands:", "Options:", "Examples:")):
                wanted += re.split(r"\s{2,}", paragraph)[1:]
            elif not paragraph.startswith("See '"):
                wanted.append(paragraph)
        for text in wanted:
            assert " ".join(text.split()) in manual
