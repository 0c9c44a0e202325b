"""Reads and writes vaults as docs/vault.md describes them, with none of the library's code."""

import contextlib
import hashlib
import hmac
import os
import sqlite3
import struct
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

TABLES = {"settings": 1, "cards": 2, "issuers": 3, "accounts": 4, "payments": 5, "certificates": 6}
NOTE_TABLES = {"settings": 1, "contacts": 7, "notes": 8}
BEACON_TABLES = {"settings": 1, "beacons": 9}
APPLICATION_ID = 0x65577674
Fields = Mapping[str, bytes | str | int]


@cache
def _wrapping_key(password: str, clear: bytes) -> AESGCM:
    composed = unicodedata.normalize("NFC", password).encode()
    rounds = int.from_bytes(clear[1:5], "little")
    return AESGCM(hashlib.pbkdf2_hmac("sha256", composed, clear[5:], rounds))


def wrap(key: bytes, password: str, rounds: int) -> bytes:
    clear = struct.pack("<BI", 1, rounds) + os.urandom(16)
    block = clear + _wrapping_key(password, clear).encrypt(bytes(12), key, clear)
    return block + hashlib.sha256(block).digest()[:4]


def unwrap(block: bytes, password: str) -> bytes:
    assert (len(block), block[0]) == (73, 1)
    assert hashlib.sha256(block[:69]).digest()[:4] == block[69:]
    return _wrapping_key(password, block[:21]).decrypt(bytes(12), block[21:69], block[:21])


def encode(fields: Fields) -> bytes:
    row = b""
    for name, value in fields.items():
        data = _bytes(value)
        row += bytes([len(name)]) + name.encode() + struct.pack("<H", len(data)) + data
    return row + bytes(-len(row) % 256)


def decode(row: bytes) -> dict[str, bytes]:
    assert len(row) % 256 == 0
    fields = {}
    while row and row[0]:
        name, row = row[1 : 1 + row[0]], row[1 + row[0] :]
        end = 2 + int.from_bytes(row[:2], "little")
        fields[name.decode()], row = row[2:end], row[end:]
    assert not any(row)
    return fields


def payment(**changes: bytes | str | int) -> Fields:
    """An approved payment of 12.50 EUR. An underscore in a name stands for a space."""
    usual: Fields = {
        "time": 1_800_000_000_000,
        "status": "approved",
        "units": 1250,
        "currency": 978,
        "exponent": 2,
        "sale": "000017",
        "merchant": "Corner Cafe",
        "merchant id": "001234567890123",
        "terminal id": "00000042",
        "counter": 7,
        "brand": "Visa",
        "card": "411111******1111",
        "response": "00",
        "authorization": "012E34",
        "text": "Thank you",
    }
    return {**usual, **{name.replace("_", " "): value for name, value in changes.items()}}


class Vault:
    """It holds no connection between calls, so `ew` may use or replace the file meanwhile."""

    def __init__(self, path: Path, password: str) -> None:
        self.path = path
        assert self.sql("PRAGMA application_id") == [(APPLICATION_ID,)]
        assert self.sql("PRAGMA user_version") in ([(1,)], [(2,)])
        self.key = unwrap(self.key_block(), password)
        self.cipher = AESGCM(HKDFExpand(SHA256(), 32, b"eWallet rows").derive(self.key))
        self.nonce_key = HKDFExpand(SHA256(), 32, b"eWallet nonces").derive(self.key)

    @classmethod
    def create(cls, folder: Path | str, role: str, password: str, rounds: int = 1000) -> Self:
        """With so few rounds, unlocking takes no time to speak of."""
        path = Path(folder).absolute() / f"{role}.db"
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600, exist_ok=False)
        columns = (
            "id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, tag BLOB, "
            "sealed BLOB NOT NULL"
        )
        tables = {"note": NOTE_TABLES, "beacon": BEACON_TABLES}.get(role, TABLES)
        indexes = (
            "CREATE INDEX open_payments ON payments (id) WHERE open = 1;"
            "CREATE INDEX tagged_payments ON payments (tag) WHERE tag IS NOT NULL;"
        )
        with _connection(path) as file:
            file.executescript(
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1;"
                "CREATE TABLE vault (role TEXT NOT NULL, key_block BLOB NOT NULL);"
                + "".join(f"CREATE TABLE {table} ({columns});" for table in tables)
                + (indexes if "payments" in tables else "")
            )
            block = wrap(os.urandom(32), password, rounds)
            file.execute("INSERT INTO vault VALUES (?, ?)", (role, block))
        vault = cls(path, password)
        now = int(1000 * time.time())
        vault.add("settings", [{"secret": os.urandom(32), "counter": 0, "since": now}])
        return vault

    def sql(self, statement: str, *values: object) -> list[tuple[object, ...]]:
        with _connection(self.path) as file:
            return file.execute(statement, values).fetchall()

    def key_block(self) -> bytes:
        [(block,)] = self.sql("SELECT key_block FROM vault")
        assert isinstance(block, bytes)
        return block

    def last_id(self, table: str) -> int:
        [(last,)] = self.sql("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or [(0,)]
        assert isinstance(last, int)
        return last

    def tag(self, sale: bytes | str | int) -> bytes:
        place = struct.pack("<BIQ", 1, 0, 0)
        return hmac.digest(self.nonce_key, bytes(32) + place + _bytes(sale), "sha256")[:12]

    def add(self, table: str, rows: Iterable[Fields]) -> None:
        self.save(table, dict(enumerate(rows, self.last_id(table) + 1)))

    def save(self, table: str, rows: Mapping[int, Fields]) -> None:
        with _connection(self.path) as file:
            for number, fields in rows.items():
                nonce = os.urandom(12)
                body = self.cipher.encrypt(nonce, encode(fields), _place(table, number))
                is_open = fields.get("status") in ("pending", "unknown")
                tag = self.tag(fields["sale"]) if table == "payments" else None
                values = (number, is_open, tag, b"\x01" + nonce + body)
                file.execute(f"REPLACE INTO {table} VALUES (?, ?, ?, ?)", values)

    def rows(self, table: str) -> dict[int, dict[str, bytes]]:
        rows = {}
        with _connection(self.path) as file:
            for number, sealed in file.execute(f"SELECT id, sealed FROM {table} ORDER BY id"):
                assert sealed[0] == 1
                row = self.cipher.decrypt(sealed[1:13], sealed[13:], _place(table, number))
                rows[number] = decode(row)
        return rows


def _bytes(value: bytes | str | int) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()


def _place(table: str, number: int) -> bytes:
    return struct.pack("<BIQ", 1, (TABLES | NOTE_TABLES | BEACON_TABLES)[table], number)


@contextlib.contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    assert path.exists()
    with contextlib.closing(sqlite3.connect(path, timeout=20)) as file, file:
        file.execute("PRAGMA synchronous = OFF")
        yield file
