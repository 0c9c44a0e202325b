"""Counters that never repeat. A counter and fresh entropy make each offer and reply unique."""

import os
import re
import sys
import threading
import time
from pathlib import Path
from typing import BinaryIO

from ._errors import StateError

_lock = threading.Lock()
_last = 0

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
    _EXCLUSIVE = 2

    def _hold(file: BinaryIO) -> None:
        """Locks its first byte until it is closed. msvcrt.locking would poll, and then give up."""
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
        from_start = (ctypes.c_uint64 * 4)()  # an OVERLAPPED of zeros
        if not _KERNEL.LockFileEx(handle, _EXCLUSIVE, 0, 1, 0, from_start):
            raise ctypes.WinError(ctypes.get_last_error())

    def _sync_folder(path: Path) -> None:
        """Windows cannot open a folder in this way, and stores a file's name with the file."""

else:
    import fcntl

    def _hold(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX)

    def _sync_folder(path: Path) -> None:
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def clock_counter() -> int:
    """Milliseconds since 1970, raised if necessary so that it never repeats in one process."""
    global _last
    with _lock:
        _last = max(_last + 1, time.time_ns() // 1_000_000)
        return _last


class FileCounter:
    """A counter that never repeats, even if the clock is set back. Processes may share the file.

    Each number is written to disk before it is returned.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()

    def __call__(self) -> int:
        with open(os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            _hold(file)
            stored = file.read(64)
            found = re.fullmatch(rb"ewallet-counter-1:(\d{20})\n", stored)
            if stored and not found:
                raise StateError(f"{self.path} is not a counter's file, or is damaged")
            number = max(int(found[1]) + 1 if found else 0, clock_counter())
            # The line has a fixed length, so the file never needs truncating.
            file.seek(0)
            file.write(b"ewallet-counter-1:%020d\n" % number)
            file.flush()
            os.fsync(file)
            if not stored:
                _sync_folder(self.path.parent)
        return number
