"""Talks to the person at the keyboard."""

import getpass
import io
import os
import sqlite3
import sys
import unicodedata
from collections.abc import Callable, Sequence

import ewallet

from . import values
from .messages import Problem, Refusal, tr


def _safe(text: object) -> str:
    return values.UNSAFE.sub("\ufffd", str(text))


def say(text: object = "") -> None:
    print(_safe(text), flush=True)


def tell(text: object, end: str = "\n") -> None:
    """Talk that is not a command's result."""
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


def prompt(label: str, default: str = "") -> str:
    tell(f"{label} [{default}]: " if default else f"{label}: ", end="")
    return input().strip() or default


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
    if given is None and len(options) == 1:
        return options[0]
    if given is None and is_interactive():
        for number, option in enumerate(options, 1):
            tell(f"{number:3}  {option}")
        given = prompt(label)
        given = {str(number): each for number, each in enumerate(options, 1)}.get(given, given)
    given = values.text(given or "")
    alike = [each for each in options if values.fold(each) == values.fold(given)]
    if given in options or len(alike) == 1:
        return given if given in options else alike[0]
    raise Refusal("{label}: choose one of {options}.", label=label, options=", ".join(options))


def run(command: Callable[[], None]) -> int:
    """Gives the exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        command()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Problem, ewallet.Error, OSError, ImportError) as error:
        tell(error)
        return 1
    except sqlite3.Error as error:
        tell(tr("The database cannot be used: {error}.", error=error))
        return 1
    except (KeyboardInterrupt, EOFError):
        tell("")
        return 130
    return 0
