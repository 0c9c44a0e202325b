"""Secrets that stay out of `repr`, and are wiped when they are closed or collected."""

import os
from typing import Any, Self

from . import _values as values
from ._errors import StateError, check
from ._library import ffi, lib
from ._objects import Closable
from ._values import Bytes, Entropy


class Secret(Closable):
    _data: Any = None

    def _pointer(self) -> Any:
        if self._data is None:
            raise StateError(f"the {type(self).__name__} is closed")
        return self._data

    def close(self) -> None:
        self._data = None
        super().close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class SecretBytes(Secret):
    def _keep(self, data: bytes) -> None:
        self._data = self._own("uint8_t[]", len(data))
        ffi.memmove(self._data, data, len(data))

    def reveal(self) -> bytes:
        """The bytes, to be stored encrypted. Python cannot wipe this copy."""
        return bytes(ffi.buffer(self._pointer()))


class SecretKey(SecretBytes):
    """32 random bytes: a certificate issuer's, terminal's or service's key, or a device secret."""

    def __init__(self, data: Bytes) -> None:
        data = values.exact("a key", data)
        if not any(data):
            check(lib.EW_ERROR_KEY)
        self._keep(data)

    @classmethod
    def generate(cls, entropy: Entropy = os.urandom) -> Self:
        return cls(entropy(32))


def key_pointer(name: str, key: SecretKey) -> Any:
    """A pointer that is valid until the key is closed or collected."""
    return ffi.cast("ew_key *", values.instance(name, key, SecretKey)._pointer())


def public_key(function: Any, secret: SecretKey) -> bytes:
    public = ffi.new("ew_key *")
    check(function(key_pointer("key", secret), public))
    return bytes(public.bytes)
