"""Rows sealed under a key that a password guards. Storing them is up to you."""

import os
import time
import unicodedata
from collections.abc import Callable
from typing import Any, Self

from . import _values as values
from ._blocks import Gate
from ._errors import LockedOutError, error_for
from ._keys import SecretKey, key_pointer
from ._library import ffi, lib
from ._objects import Object
from ._values import Bytes, Entropy, Payload

_FEWEST_ROUNDS = 1000


def password_bytes(password: str | SecretKey) -> tuple[bytes, int]:
    """Normalises to NFC, so that an accent is the same however it is typed.

    A key becomes its 64 lower-case hexadecimal digits.
    """
    if isinstance(password, SecretKey):
        password = password.reveal().hex()
    normal = unicodedata.normalize("NFC", values.instance("password", password, str))
    data = values.utf8("password", normal)
    return data, len(data)


def rounds_for(password: str | SecretKey, rounds: int | None) -> int:
    if rounds is None:  # a random key needs no stretching
        rounds = _FEWEST_ROUNDS if isinstance(password, SecretKey) else lib.EW_VAULT_ROUNDS
    return values.integer("rounds", rounds, _FEWEST_ROUNDS, 20_000_000)


def _place(table: int, id: int) -> tuple[int, int]:
    return values.integer("table", table), values.integer("id", id, 0, values.MAX_64)


class Vault(Object):
    """An unlocked vault, which encrypts rows for you to store. Closing it locks it.

    Store `block` too: it is the vault's key, encrypted under the password. Passwords are normalised
    to NFC. For unattended use, a SecretKey from a key store can serve as the password, and is
    equivalent to its 64 lower-case hexadecimal digits.
    """

    _kind = "vault"
    block: bytes

    def __init__(
        self, block: Bytes, password: str | SecretKey, *, entropy: Entropy = os.urandom
    ) -> None:
        """Unlocks a stored key block."""
        self._open(entropy)
        self.block = values.binary("block", block)
        self._call("unlock", self.block, len(self.block), *password_bytes(password))

    @classmethod
    def create(
        cls, password: str | SecretKey, *, rounds: int | None = None, entropy: Entropy = os.urandom
    ) -> Self:
        """Makes a new key. A password has at least 8 characters; `rounds` are of PBKDF2."""
        vault = cls.__new__(cls)
        vault._open(entropy)
        vault._write_block(lib.ew_vault_create, password, rounds, vault._handle)
        return vault

    def _open(self, entropy: Entropy) -> None:
        self._entropy = entropy
        self._handle = self._create("vault", ())
        self._gate = Gate()

    def _write_block(
        self, function: Any, password: str | SecretKey, rounds: int | None, *arguments: Any
    ) -> None:
        rounds = rounds_for(password, rounds)
        with SecretKey.generate(self._entropy) as random, self._gate:
            arguments += (*password_bytes(password), rounds, key_pointer("entropy", random))
            self.block = values.filled(function, lib.EW_VAULT_BLOCK_MAX_SIZE, *arguments)

    def change_password(
        self, old: str | SecretKey, new: str | SecretKey, *, rounds: int | None = None
    ) -> None:
        """Replaces `block`, which must then be stored again. The rows stay as they are."""
        arguments = self.block, len(self.block), *password_bytes(old)
        self._write_block(lib.ew_vault_change_password, new, rounds, *arguments)

    def seal(self, table: int, id: int, row: Payload) -> bytes:
        """Seals up to 1 MiB for one table and id. Never give a deleted row's id to another."""
        data, place = values.payload(row, "row"), _place(table, id)
        capacity = min(len(data), lib.EW_VAULT_MAX_ROW) + lib.EW_VAULT_OVERHEAD
        with SecretKey.generate(self._entropy) as random, self._gate:
            arguments = self._handle, *place, key_pointer("entropy", random), data, len(data)
            return values.filled(lib.ew_vault_seal, capacity, *arguments)

    def open(self, table: int, id: int, sealed: Bytes) -> bytes:
        """Raises InputError if the row was altered, or is of another vault, table or id."""
        data, place = values.binary("sealed", sealed), _place(table, id)
        with self._gate:
            arguments = self._handle, *place, data, len(data)
            return values.filled(lib.ew_vault_open, len(data), *arguments)


class Lockout:
    """Slows password guessing. Make each attempt inside `with lockout:`.

    The attempt is recorded as a failure before it runs, and the count is reset if the block raises
    nothing. `store(failures, last)` must save both numbers durably. Pass them back to the
    constructor after a restart.
    """

    def __init__(
        self,
        store: Callable[[int, int], object],
        failures: int = 0,
        last: int = 0,
        *,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store, self._clock, self._gate = store, clock, Gate()
        self._attempts = ffi.new("ew_attempts *")
        self._attempts.failures = values.integer("failures", failures, 0, values.MAX_64)
        self._attempts.last = values.integer("last", last, 0, values.MAX_64)

    def __enter__(self) -> None:
        wait = ffi.new("uint32_t *")
        with self._gate:
            result = lib.ew_vault_attempt(self._attempts, int(self._clock()), wait)
            self._store(self._attempts.failures, self._attempts.last)
        if result < 0:
            error = error_for(result, f"wait {wait[0]} s")
            if isinstance(error, LockedOutError):
                error.wait = wait[0]
            raise error

    def __exit__(self, kind: object, *exception: object) -> None:
        if kind is None:
            with self._gate:
                self._attempts.failures = self._attempts.last = 0
                self._store(0, 0)
