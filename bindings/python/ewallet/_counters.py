"""Numbers that a device never uses twice. With new entropy, one makes each offer and reply new."""

import fcntl
import os
import re
import threading
import time
from pathlib import Path

from ._errors import StateError

_lock = threading.Lock()
_last = 0


def clock_counter() -> int:
    """The milliseconds since 1970, or more: it never repeats within one process."""
    global _last
    with _lock:
        _last = max(_last + 1, time.time_ns() // 1_000_000)
        return _last


class FileCounter:
    """A counter that also outlasts a clock that is set back. Processes may share the file.

    Each number is on the disk before it is given out.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()

    def __call__(self) -> int:
        with open(os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            stored = file.read(64)
            found = re.fullmatch(rb"ewallet-counter-1:(\d{20})\n", stored)
            if stored and not found:
                raise StateError(f"{self.path} is not a counter's file, or is damaged")
            number = max(int(found[1]) + 1 if found else 0, clock_counter())
            # The line's length is fixed, so the file is never cut.
            file.seek(0)
            file.write(b"ewallet-counter-1:%020d\n" % number)
            file.flush()
            os.fsync(file)
            if not stored:
                folder = os.open(self.path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
        return number
