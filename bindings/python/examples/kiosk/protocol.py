"""What a visitor and the kiosk say to each other inside the sealed exchange.

A message is a version byte, then a JSON object in zlib, then zeros. A request's values are all
text. An answer with `refused` is a refusal, and one with `next` has more `rows` to ask for.
"""

import json
import zlib
from typing import Any, TypeAlias
from uuid import UUID

import ewallet

from .messages import NotNow

# Choose your own two when you copy this.
APPLICATION = ewallet.APPLICATION_PRIVATE + 0x4B49
BEACON_UUID = UUID("7d1e6c52-0b7a-4c58-9f43-5a1c2e8b6d90")

# The slower profiles would take most of a minute over a table.
PROFILES = "counter", "tap"
MAX_BYTES = 8192
NEED_NO_PASS = "login", "logout"

_VERSION = b"\x01"
_PADDING = 32  # bytes: blurs the length of a password

Fields: TypeAlias = dict[str, str]
Answer: TypeAlias = dict[str, Any]


def to_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def pack(message: Answer) -> bytes:
    data = _VERSION + zlib.compress(to_json(message), 9)
    return data + bytes(-len(data) % _PADDING)


def unpack(data: bytes) -> Answer:
    if not data.startswith(_VERSION):
        raise NotNow("The kiosk and this program are of different versions.")
    try:
        message = json.loads(zlib.decompressobj().decompress(data[1:], MAX_BYTES))
        to_json(message)  # JSON can spell a lone surrogate, which is no character
    except (zlib.error, ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise NotNow("The message was not understood.")
    return message
