"""The key that seals a visitor's pass. It stays in the kernel's memory, and never on a disk.

A phone would use its own key store. Where there is no kernel keyring, as in some containers,
KIOSK_DEVICE_KEY takes its place.
"""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

import ewallet

from .messages import NotSent

_PROCESS, _USER = -2, -4  # keyrings
_OWNER_MAY_DO_ALL = 0x3F3F0000
_PREFIX, _SIZE = b"ewallet-kiosk:", ctypes.c_size_t(32)
_NO_KEY = (
    "There is no key to seal the pass with. "
    "Install libkeyutils1, or set KIOSK_DEVICE_KEY to 64 random hexadecimal digits."
)


def find_key(name: str) -> ewallet.SecretKey | None:
    with _explained():
        if given := os.environ.get("KIOSK_DEVICE_KEY"):
            return ewallet.SecretKey(bytes.fromhex(given))
        if (serial := _search(name)) < 0:
            return None
        key = ctypes.create_string_buffer(32)
        _check(_keyutils().keyctl_read(serial, key, _SIZE))
        return ewallet.SecretKey(key.raw)


def keep_key(name: str, seconds: int) -> ewallet.SecretKey:
    """Makes the key if there is none, and has it last that long from now."""
    if not os.environ.get("KIOSK_DEVICE_KEY"):
        with _explained():
            if (serial := _search(name)) < 0:
                # Only a key's possessor may widen its permissions, and not every login session
                # possesses the user's keyring.
                new = b"user", _PREFIX + name.encode(), os.urandom(32), _SIZE, _PROCESS
                serial = _check(_keyutils().add_key(*new))
                _check(_keyutils().keyctl_setperm(serial, _OWNER_MAY_DO_ALL))
                _check(_keyutils().keyctl_link(serial, _USER))
            _check(_keyutils().keyctl_set_timeout(serial, seconds))
    if not (key := find_key(name)):
        raise NotSent(_NO_KEY)
    return key


def _keyutils() -> ctypes.CDLL:
    return ctypes.CDLL("libkeyutils.so.1")


def _search(name: str) -> int:
    return int(_keyutils().keyctl_search(_USER, b"user", _PREFIX + name.encode(), 0))


def _check(result: int) -> int:
    if result < 0:
        raise OSError
    return result


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError):
        raise NotSent(_NO_KEY) from None
