"""Talks to the person at the keyboard."""

import getpass
import io
import os
import sqlite3
import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

import ewallet

from . import values
from .messages import Problem, Refusal, tr


def _safe(text: object) -> str:
    return values.UNSAFE.sub("\ufffd", str(text))


def say(text: object = "") -> None:
    print(_safe(text), flush=True)


def tell(text: object, end: str = "\n") -> None:
    """Prints prompts and progress to standard error, apart from the command's result."""
    print(_safe(text), end=end, file=sys.stderr, flush=True)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return len(text) + wide - sum(unicodedata.category(each) in ("Mn", "Cf") for each in text)


def table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (widths[at] - _width(cell)) for at, cell in enumerate(row))
        say("  ".join(cells).rstrip())


def is_interactive() -> bool:
    return sys.stdin.isatty()


def prompt(label: str, check: Callable[[str], object], default: str = "") -> str:
    """Asks until `check` accepts what is typed."""
    while True:
        tell(f"{label} [{default}]: " if default else f"{label}: ", end="")
        typed = input().strip() or default
        try:
            check(typed)
        except Refusal as refusal:
            tell(refusal)
        else:
            return typed


def password(label: str) -> str:
    """From the keyboard, or else one line of standard input. Never from an argument."""
    if is_interactive():
        typed = getpass.getpass(f"{label}: ")
    else:
        line = sys.stdin.buffer.readline(2048)
        typed = line.decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if not 1 <= len(typed) <= 256 or values.UNSAFE.search(typed):
        raise Refusal("A password has 1 to 256 characters, in UTF-8, and no control characters.")
    return typed


def new_password(label: str) -> str:
    typed = password(label)
    if len(typed) < 8:
        raise Problem("A new password needs at least 8 characters.")
    if is_interactive() and password("Again") != typed:
        raise Problem("The two passwords differ.")
    return typed


def choose(label: str, options: Sequence[str], given: str | None) -> str:
    """The option that was given, or the only one, or one picked from a menu."""

    def named(typed: str) -> str:
        typed = values.text(typed)
        alike = [each for each in options if values.fold(each) == values.fold(typed)]
        if typed in options or len(alike) == 1:
            return typed if typed in options else alike[0]
        raise Refusal("{label}: choose one of {options}.", label=label, options=", ".join(options))

    if given is None and len(options) == 1:
        return options[0]
    if given is not None or not is_interactive():
        return named(given or "")
    menu = {str(number): option for number, option in enumerate(options, 1)}
    for number, option in menu.items():
        tell(f"{number:>3}  {option}")
    typed = prompt(label, lambda typed: typed in menu or named(typed))
    return menu.get(typed) or named(typed)


def run(command: Callable[[], None], folder: Path) -> int:
    """Gives the exit status."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # a service may start without one
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        command()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        tell(f"{error.filename}: {error.strerror}." if error.filename else error)
        return 1
    except (Problem, ewallet.Error) as error:
        tell(error)
        return 1
    except UnicodeDecodeError:
        tell(tr("What was typed is not in UTF-8."))
        return 1
    except sqlite3.Error as error:
        tell(tr("The database in {folder} cannot be used: {error}.", folder=folder, error=error))
        return 1
    except (KeyboardInterrupt, EOFError):
        tell("")
        return 130
    return 0
